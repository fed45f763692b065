"""MCP servers: their entries, what they run, their variables, and how agents name them."""

from agentlint.claude.mcp.rules import agents, commands, entries, variables
from agentlint.claude.mcp.servers import subjects

__all__ = ["agents", "commands", "entries", "subjects", "variables"]
