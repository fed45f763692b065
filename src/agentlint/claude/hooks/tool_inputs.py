"""The fields of `tool_input` in the calls that a handler gets."""

import re
from typing import NamedTuple

from agentlint.claude import facts
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.tool_matching import matched


class ToolInput(NamedTuple):
    tool: str
    required: list[str]


def tool_inputs(handler: Handler) -> list[ToolInput]:
    """One for each tool that its matcher names. Empty if it may get a tool whose fields are not all known."""
    known = facts.load("payloads")["tools"]
    if handler.group.section.event.compared != "tool" or not re.fullmatch(r"[\w ,|()^$]+", handler.matcher):
        return []
    tools = sorted(matched(handler.matcher))
    if "mcp" in handler.matcher or not all(known.get(tool, {}).get("is_closed") for tool in tools):
        return []
    return [ToolInput(tool, [known[tool]["argument"], *known[tool].get("required", ())]) for tool in tools]
