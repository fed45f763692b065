"""Codex's agents, plugins and marketplaces."""
