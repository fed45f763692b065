"""Readers for the languages that Claude Code's files are written in."""
