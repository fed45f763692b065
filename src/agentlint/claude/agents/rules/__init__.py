"""Agents: whether they load, their keys, their tools, their modes and their prompts."""

from agentlint.claude.agents.rules import advice, fields, loading, main_agent, modes, prompt, tool_lists, tool_names

__all__ = ["advice", "fields", "loading", "main_agent", "modes", "prompt", "tool_lists", "tool_names"]
