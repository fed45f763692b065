"""An agent's tools as a record."""

from collections.abc import Iterable

from agentlint.capabilities.records import Tools
from agentlint.claude import facts
from agentlint.claude.agents.agent import Agent
from agentlint.claude.mcp.servers import tool_part
from agentlint.claude.tools import MAIN_ONLY, RUNNING, SEARCH, WRITING, Standing, ToolEntry, server_of

_ANY_MCP = "mcp__*"


def by_power(tools: Iterable[str]) -> list[str]:
    """Those that run commands, then those that write, then those that reach outside, then the rest."""
    outward = facts.load("capabilities")["outward"]
    return sorted(tools, key=lambda tool: (tool not in RUNNING, tool not in WRITING, tool not in outward, tool))


def denials(agent: Agent) -> dict[str, ToolEntry]:
    """The entries of `disallowedTools` that work, by what they name."""
    tools = agent.tools
    named = ((tools.tool_of(entry) or entry.name, entry) for entry in tools.denied)
    return {
        tool: entry for tool, entry in named if (tools.tool_of(entry) or tool == _ANY_MCP) and tools.denial_of(tool)
    }


def tools_of(agent: Agent) -> Tools:
    tools = agent.tools
    own_servers = [
        item.text or entry.key for item in agent.field("mcpServers").items for entry in item.entries or [item]
    ]
    # A name that is merely unfamiliar may be a tool that is newer than agentlint.
    entries = [entry for entry in (*tools.listed, *tools.denied) if tools.judge(entry)[0] is Standing.UNFAMILIAR]
    named = {*tools.granted, *denials(agent), *(entry.name for entry in entries)}
    named |= {f"mcp__{tool_part(name)}" for name in own_servers}
    decided = {tool: not tools.denial_of(tool) for tool in named}
    if tools.inherits:
        decided |= {tool: not tools.denial_of(tool) for tool in ("Monitor", _ANY_MCP)}
    decided |= {tool: False for tool in MAIN_ONLY if tools.inherits or tool in decided}
    decided |= {tool: tools.covers(tool) for tool in SEARCH if tools.inherits or tools.covers(tool)}
    ordered = {_as_pattern(tool): decided[tool] for tool in by_power(decided)}
    if tools.inherits:
        ordered["*"] = True
    return Tools(ordered, by_power(tools.sent), _powers(agent), by_power(denials(agent)))


def tools_of_built_in(name: str) -> Tools:
    """For any other name, every tool."""
    lacks = facts.load("capabilities")["built_in_lacks"].get(name, ())
    named = by_power([*facts.load("tools")["inherited"], _ANY_MCP])
    return Tools({tool: tool not in lacks for tool in named} | {"*": True})


def _as_pattern(tool: str) -> str:
    """A server's name stands for all its tools."""
    return f"{tool}__*" if tool.startswith("mcp__") and tool != _ANY_MCP and tool == server_of(tool) else tool


def _powers(agent: Agent) -> list[str]:
    granted = agent.tools.granted
    has_servers = agent.tools.inherits or agent.field("mcpServers").items
    powers = {
        "run": not RUNNING.isdisjoint(granted),
        "write": not WRITING.isdisjoint(granted),
        "delegate": "Agent" in granted,
        "mcp": has_servers or any(tool.startswith("mcp__") for tool in granted),
        "read": granted,
    }
    return [power for power, has in powers.items() if has]
