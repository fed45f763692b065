"""Asks Codex, OpenCode, Copilot CLI and Gemini CLI whether what agentlint says of them is true."""
