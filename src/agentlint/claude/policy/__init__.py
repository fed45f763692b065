"""A team's own demands on Claude Code's files."""
