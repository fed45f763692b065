"""Agents: whether they load, and what they end up with."""
