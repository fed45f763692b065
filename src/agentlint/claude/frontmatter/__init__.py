"""The header of an agent, a skill or a command, as Claude Code finds, parses and repairs it."""
