"""The permission rules in a settings file."""

from agentlint.rules.permissions import advice, dead, overlap, reach

__all__ = ["advice", "dead", "overlap", "reach"]
