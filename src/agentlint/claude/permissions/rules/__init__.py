"""The permission rules in a settings file."""

from agentlint.claude.permissions.rules import advice, dead, overlap, reach

__all__ = ["advice", "dead", "overlap", "reach"]
