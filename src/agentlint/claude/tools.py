"""Tool names, and the tools that an agent's `tools`, `disallowedTools` and `memory` add up to."""

import re
from enum import Enum, auto
from functools import cache, cached_property
from typing import NamedTuple

from agentlint.claude import facts
from agentlint.project.scope import Scope
from agentlint.source import Span
from agentlint.spelling import fold, near_miss, respelling
from agentlint.syntax.node import Node

_FACTS = facts.load("tools")
ALIASES: dict[str, str] = _FACTS["aliases"]
REPLACED_BY: dict[str, list[str]] = _FACTS["replaced_by"]
MAIN_ONLY = frozenset(_FACTS["main_only"])
CONDITIONAL = frozenset(_FACTS["conditional"])
SEARCH = frozenset(_FACTS["search"])
WRITING = frozenset(_FACTS["writing"])
RUNNING = frozenset(_FACTS["running"])
PROGRAMS = frozenset(_FACTS["programs"])
TOOLS = frozenset(_FACTS["inherited"]) | SEARCH | CONDITIONAL | MAIN_ONLY
"""Every tool that exists today, by its current name."""
RULE_NAMES = TOOLS | frozenset(ALIASES) | frozenset(_FACTS["rules_only"])
"""Every name, apart from those of MCP tools, that a permission rule can match."""

# Commas and spaces separate, except within parentheses, which do not nest.
_ENTRY = re.compile(r"(?:[^, (]|\([^)]*\)?)+")


class Standing(Enum):
    """What a name in a tool list is to Claude Code."""

    TOOL = auto()
    MCP = auto()
    STAR = auto()
    WILDCARD = auto()
    PUNCTUATED = auto()
    MALFORMED_MCP = auto()
    RETIRED = auto()
    MISSPELLED = auto()
    FOREIGN = auto()
    UNFAMILIAR = auto()


@cache
def judge(name: str) -> tuple[Standing, str | None]:
    """A name's standing, and the tool that it is or was probably meant to be."""
    if name in TOOLS or name in ALIASES:
        return Standing.TOOL, ALIASES.get(name, name)
    if name in REPLACED_BY:
        return Standing.RETIRED, next(iter(REPLACED_BY[name]), None)
    if "*" in name and not re.fullmatch(r"mcp__[\w-]+__\*", name):
        return (Standing.STAR if name == "*" else Standing.WILDCARD), None
    if re.fullmatch(r"mcp__[\w-]+(__\*)?", name, re.ASCII) and not name.endswith("__"):
        return Standing.MCP, name
    if re.match(r"(?i)mcp[_:.-]", name):
        return Standing.MALFORMED_MCP, None
    return _judge_unknown(name)


def _judge_unknown(name: str) -> tuple[Standing, str | None]:
    """A name that Claude Code has never had: a tool amid other text, a slip, another host's, or perhaps a new one."""
    words = re.findall(r"[\w-]+", name[:200])
    if words != [name] and any(word in TOOLS or word in ALIASES or word.startswith("mcp__") for word in words):
        return Standing.PUNCTUATED, None
    foreign = _foreign_names()
    is_foreign = len(words) > 1 or (fold(name) in foreign and not respelling(name, TOOLS))
    if not is_foreign and (meant := near_miss(name, [*TOOLS, *ALIASES, *REPLACED_BY])):
        return judge(meant) if meant in REPLACED_BY else (Standing.MISSPELLED, judge(meant)[1])
    known = (foreign[fold(word)] for word in reversed(words) if fold(word) in foreign)
    if ":" not in name and "mcp" not in name.lower() and (meant := next(known, None)):
        return Standing.FOREIGN, meant
    is_shaped_like_tool = re.fullmatch(r"[A-Z][A-Za-z0-9]+", name) and name.lower() not in ("all", "none", "inherit")
    return (Standing.UNFAMILIAR if is_shaped_like_tool else Standing.FOREIGN), None


@cache
def _foreign_names() -> dict[str, str]:
    named = {fold(name): tool for tool, names in _FACTS["foreign"].items() for name in (tool, *names)}
    return dict.fromkeys(PROGRAMS, "Bash") | named


def server_of(tool: str) -> str:
    """`mcp__notes` for `mcp__notes__search`."""
    return "__".join(tool.split("__")[:2])


class ToolEntry(NamedTuple):
    """One name in a list such as `tools`, with its pattern in parentheses if it has one."""

    text: str
    node: Node
    offset: int
    """Within the node's string."""

    @property
    def name(self) -> str:
        return self.text.partition("(")[0] if self.text.endswith(")") else self.text

    @property
    def pattern(self) -> str | None:
        return self.text.partition("(")[2][:-1] if self.text.endswith(")") and "(" in self.text else None

    @property
    def span(self) -> Span:
        return self.node.span_of(self.text, self.offset)


def entries(field: Node) -> list[ToolEntry]:
    """The names in a string or a list of strings, split as Claude Code splits them."""
    return [
        ToolEntry(text, node, match.start())
        for node in field.one_or_many
        for match in _ENTRY.finditer(node.text or "")
        if (text := match[0].strip())
    ]


class Grant(NamedTuple):
    """Why an agent has a tool: `listed`, `inherited` or `memory`. `entry` is the listing, or the `*`."""

    reason: str
    entry: ToolEntry | None = None


class Toolset:
    """The tools of a subagent that runs in the foreground."""

    def __init__(self, root: Node, scope: Scope, *, has_memory: bool, plans: bool) -> None:
        self.listed = entries(root["tools"])
        self.denied = entries(root["disallowedTools"])
        self.star = next((entry for entry in self.listed if entry.text == "*"), None)
        self.inherits = not root["tools"] or self.star is not None
        """Whether the agent gets every tool, those of the session's MCP servers included."""
        self.has_memory = has_memory
        self._scope = scope
        self._from_mode = ["ExitPlanMode"] if plans else []

    @property
    def is_plain(self) -> bool:
        """Whether every entry is the bare name of a tool that a subagent can have."""
        return all(entry.text in TOOLS and entry.text not in MAIN_ONLY for entry in (*self.listed, *self.denied))

    def judge(self, entry: ToolEntry) -> tuple[Standing, str | None]:
        name = entry.name
        return judge(name) if name in TOOLS or not self._scope.knows("tools", name) else (Standing.TOOL, name)

    def tool_of(self, entry: ToolEntry) -> str | None:
        """The tool, or the MCP server's tools, that an entry names. None if Claude Code drops it."""
        standing, tool = self.judge(entry)
        return tool if standing in (Standing.TOOL, Standing.MCP) else None

    def is_withheld(self, entry: ToolEntry) -> bool:
        return (tool := self.tool_of(entry)) in MAIN_ONLY and tool not in self._from_mode

    @cached_property
    def _denials(self) -> dict[str, ToolEntry]:
        if any(entry.text == "*" for entry in self.denied):  # It voids the rest of the list too.
            return {}
        return {(self.tool_of(entry) or "").removesuffix("__*") or entry.name: entry for entry in self.denied[::-1]}

    def denial_of(self, tool: str) -> ToolEntry | None:
        """The entry of `disallowedTools` that removes a tool."""
        if not self.denied:
            return None
        covering = [tool, "Bash"] if tool == "Monitor" else [tool]
        if tool.startswith("mcp__"):
            covering += [server_of(tool), "mcp__*"]
        return next((self._denials[name] for name in covering if name in self._denials), None)

    @cached_property
    def granted(self) -> dict[str, Grant]:
        """What the agent may use. It includes the tools that only some sessions have, and Grep and Glob beside Bash."""
        if self.inherits:
            grants = dict.fromkeys(_FACTS["inherited"] + self._from_mode, Grant("inherited", self.star))
        else:
            named = ((self.tool_of(entry), entry) for entry in self.listed)
            grants = {tool: Grant("listed", entry) for tool, entry in named if tool and not self.is_withheld(entry)}
        for tool in _FACTS["from_memory"] if self.has_memory else ():
            grants.setdefault(tool, Grant("memory"))
        return {tool: grant for tool, grant in grants.items() if not self.denial_of(tool)} if self.denied else grants

    @property
    def sent(self) -> list[str]:
        """The tools that the model is sure to be offered. With Bash to search with, it gets no Grep or Glob."""
        unsent = CONDITIONAL | SEARCH if "Bash" in self.granted else CONDITIONAL
        if not any(tool in _FACTS["deferred"] or tool.startswith("mcp__") for tool in self.granted):
            unsent |= {"ToolSearch"}
        return sorted(tool for tool in self.granted if tool not in unsent)

    @property
    def can_change_things(self) -> bool:
        return not (WRITING | RUNNING).isdisjoint(self.granted)

    def covers(self, tool: str) -> bool:
        """Whether the agent can do a tool's work, with it or through Bash."""
        return tool in self.granted or ("Bash" in self.granted and tool in SEARCH)

    @cached_property
    def can_start(self) -> bool:
        """Claude Code refuses a list in which no name resolves. An empty list is fine.

        Where denials take every tool away it may refuse too, but then the denials are the fault.
        """
        if self.inherits or self.has_memory or not self.listed:
            return True
        return any(self.tool_of(entry) and not self.is_withheld(entry) for entry in self.listed)
