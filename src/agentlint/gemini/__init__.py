"""Gemini CLI's agents."""
