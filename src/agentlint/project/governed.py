"""What a team's policy judges, as plain records that each host fills. Tools and modes go by Claude Code's names."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from agentlint.source import Span
from agentlint.syntax.node import Node


class HeldTool(NamedTuple):
    """A tool that an agent ends up with: `Bash`, `mcp__db__query`, a whole server's `mcp__db`, or `mcp__*`."""

    name: str
    span: Span
    how: str = "gets"
    """The verb in "this agent … `Bash`"."""
    remedy: str = "remove it from `tools`"
    written: str = ""
    """What its own host calls it, where that differs."""
    is_certain: bool = True
    """False for one that only some sessions have. Only a policy that names this very tool forbids it."""


class GovernedAgent(NamedTuple):
    """An agent that loads."""

    root: Node
    anchor: Span
    """Where a finding about an absent key goes."""
    tools: Sequence[HeldTool]
    keys: Mapping[str, str]
    """The host's key for each of Claude Code's fields that it has, such as `{"maxTurns": "steps"}`."""
    takes_effect: Callable[[str], bool]
    """Whether the agent has a value that counts under one of the host's keys."""
    denies: Callable[[str], object] = lambda tool: False
    """Whether the agent is kept from one of the tools for which a server's name or `mcp__*` stands."""
    model: str = "inherit"
    mode: str = "default"
    max_turns: int | None = None


class GovernedServer(NamedTuple):
    """An MCP server that a file defines or calls on."""

    name: str
    span: Span
    target: str = ""
    """Its URL or its command line. Empty where the file only names it."""


class GovernedMarketplace(NamedTuple):
    """A marketplace that a file adds or takes a plugin from."""

    name: str
    span: Span
    target: str = ""
    """Its `owner/repo`, URL, package or path. Empty where the file only names it."""


Governed = GovernedAgent | GovernedServer | GovernedMarketplace
