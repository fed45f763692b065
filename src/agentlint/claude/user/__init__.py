"""What lies outside the repository: the user's folder, `~/.claude.json`, installed plugins and the managed files."""
