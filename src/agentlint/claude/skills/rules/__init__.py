"""Skills and commands: who can run them, their fields, their rules, their agents and their bodies."""

from agentlint.claude.skills.rules import agents, fields, injected, links, loading, placeholders, tools, variables
from agentlint.claude.skills.skill import subjects

__all__ = ["agents", "fields", "injected", "links", "loading", "placeholders", "subjects", "tools", "variables"]
