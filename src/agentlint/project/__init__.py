"""Finds the files that Claude Code would load, and the projects, plugins and marketplaces that they belong to."""
