"""The rules for OpenCode's agents."""

from agentlint.opencode.agent import agents_in
from agentlint.opencode.rules import definitions, limits

__all__ = ["definitions", "limits", "subjects"]

subjects = agents_in
