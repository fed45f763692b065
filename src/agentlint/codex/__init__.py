"""Codex's plugins."""
