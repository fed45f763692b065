"""Agents and skills that a prompt calls by name."""
