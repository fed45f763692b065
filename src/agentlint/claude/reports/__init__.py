"""The output of the commands that describe Claude Code's session."""
