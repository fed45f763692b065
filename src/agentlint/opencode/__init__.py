"""OpenCode's agents."""
