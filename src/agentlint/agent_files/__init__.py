"""What the agent files of Codex, OpenCode, Copilot CLI and Gemini CLI have in common."""
