"""Codex's plugins and marketplaces. Enact lays its plugins out in the same way."""
