"""Enact's plugins."""
