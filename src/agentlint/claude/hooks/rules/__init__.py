"""Hooks, wherever they stand: their shape, their place, their matchers, their commands and their code."""

from agentlint.claude.hooks import subjects
from agentlint.claude.hooks.rules import commands, guards, matchers, placement, shape

__all__ = ["commands", "guards", "matchers", "placement", "shape", "subjects"]
