"""Copilot CLI's agents. VS Code and github.com read the same files with other code."""
