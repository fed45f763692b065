"""What Claude Code's files allow, as the records of `agentlint.capabilities`."""
