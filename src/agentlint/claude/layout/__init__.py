"""Where Claude Code looks for its files, and the places that people mistake for those."""
