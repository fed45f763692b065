"""Entries of `tools` and `disallowedTools` that name no tool."""

import re
from collections.abc import Iterator

from agentlint.claude import facts
from agentlint.claude.agents.agent import Agent
from agentlint.claude.agents.dropped_tools import WHOLE_TOOL, dropped_tools
from agentlint.claude.tools import REPLACED_BY, Standing, ToolEntry, judge
from agentlint.finding import Fix, Problem, code, series
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, INFO, WARNING, RuleGroup

rule = RuleGroup("agents")
_WORD_REMEDIES = {
    "all": "for every tool, leave `tools` out",
    "inherit": "to inherit every tool, leave `tools` out",
    "none": "for no tools, write `tools: []`",
}
_REAL_NAMES = "use Claude Code's names, such as `Read`, `Grep`, `Edit`, `Bash` or `mcp__SERVER__TOOL`"


def _remedy(entry: ToolEntry) -> tuple[str, Fix | None]:
    standing, meant = judge(entry.name)
    if meant == "Bash" and entry.name in facts.load("agents")["programs"]:
        return (
            "remove it: a program runs only through `Bash`, which allows every other program too",
            None,
        )
    if meant and entry.pattern not in WHOLE_TOOL:
        return f"{code(meant)} takes no pattern here: a permission rule in the settings can limit it", None
    if meant:
        remedy = f"did you mean {code(meant)}?" if standing is Standing.MISSPELLED else f"write {code(meant)}"
        return remedy, edits.respell(entry.span, entry.name, meant)
    if standing is Standing.PUNCTUATED:
        is_cut = entry.text.count("(") != entry.text.count(")")
        return "quote the whole entry" if is_cut else "write bare names with commas between them, or a YAML list", None
    if standing is Standing.WILDCARD:
        return "a star works only alone or as `mcp__SERVER__*`: name each tool or server", None
    if standing is Standing.MALFORMED_MCP:
        return "write `mcp__SERVER` or `mcp__SERVER__TOOL`, with double underscores and `_` for a dot", None
    return _WORD_REMEDIES.get(entry.name.lower(), _REAL_NAMES), None


def _listing(entries: list[ToolEntry], conjunction: str = "and") -> str:
    return series((code(entry.text, 40) for entry in entries), conjunction, limit=4)


def _grants_nothing(entry: ToolEntry, why: str) -> Problem:
    remedy, fix = _remedy(entry)
    return Problem(entry.span, f"{code(entry.text)} {why}, so this entry grants nothing", remedy, fix=fix)


@rule("agent-cannot-start", ERROR, fixable=True, when=Agent.has_special_tool_entries)
def agent_cannot_start(agent: Agent) -> Iterator[Problem]:
    """No entry of `tools` is a tool that a subagent can have.

    The agent is offered to the model, and every attempt to start it is refused. It is common in files written for
    another product.
    """
    listed = agent.tools.listed
    if not agent.tools.can_start and not dropped_tools(agent).rests_on_unfamiliar_name and not agent.is_main:
        remedy, fix = _remedy(listed[0]) if len(listed) == 1 or not judge(listed[0].name)[1] else (_REAL_NAMES, None)
        message = f"a subagent has no tool {_listing(listed, 'or')}, so this agent will not start"
        yield Problem(listed[0].span, message, remedy, fix=fix)


@rule("unknown-tool", ERROR, fixable=True, when=Agent.has_special_tool_entries)
def unknown_tool(agent: Agent) -> Iterator[Problem]:
    """A tool's name is misspelled, or in the wrong case.

    Claude Code drops it without a message, and the agent works without the tool.
    """
    for entry in dropped_tools(agent).listed_as(Standing.MISSPELLED):
        yield _grants_nothing(entry, "is not a tool")


@rule("retired-tool", ERROR, fixable=True, when=Agent.has_special_tool_entries)
def retired_tool(agent: Agent) -> Iterator[Problem]:
    """A tool no longer exists, and the agent lacks the one that replaced it.

    `MultiEdit` is no alias of `Edit`, nor `SlashCommand` of `Skill`.
    """
    for entry in dropped_tools(agent).listed_as(Standing.RETIRED):
        yield _grants_nothing(entry, "no longer exists")


@rule("foreign-tool", ERROR, fixable=True, when=Agent.has_special_tool_entries)
def foreign_tool(agent: Agent) -> Iterator[Problem]:
    """`tools` names another product's tool, a program or a bare MCP server.

    Claude Code drops `read_file`, `git` and the like without a message.
    """
    entries = [] if agent.tools.inherits else dropped_tools(agent).listed_as(Standing.FOREIGN)
    if len(entries) == 1:
        yield _grants_nothing(entries[0], "is not a Claude Code tool")
    elif entries:
        yield Problem(
            entries[0].span, f"{_listing(entries)} are not Claude Code tools, so they grant nothing", _REAL_NAMES
        )


@rule("tool-list-syntax", ERROR, when=Agent.has_special_tool_entries)
def tool_list_syntax(agent: Agent) -> Iterator[Problem]:
    """Punctuation has become part of a tool's name.

    Only commas and spaces separate names. `;`, `|`, line breaks, quotes and brackets do not, and in a YAML `[...]` list
    an unquoted `Agent(a, b)` is cut in two. There is no negation: beside `*`, `!Bash` takes nothing away.
    """
    entries = dropped_tools(agent).listed_as(Standing.PUNCTUATED)
    negated = next((entry for entry in entries if re.match(r"[!^~-]\w", entry.text)), None)
    if negated and agent.tools.inherits:
        message = f"`tools` has no negation, so this agent gets every tool, {code(negated.text[1:])} included"
        yield Problem(negated.span, message, f"write `disallowedTools: {negated.text[1:40]}`")
    elif entries:
        yield _grants_nothing(entries[0], "is read as one name")


@rule("tool-wildcard", ERROR, when=Agent.has_special_tool_entries)
def tool_wildcard(agent: Agent) -> Iterator[Problem]:
    """A star in `tools` matches nothing.

    It works alone, or after a whole server as in `mcp__tracker__*`. `mcp__*`, `Web*` and `mcp__tracker__get_*` grant
    nothing.
    """
    for entry in [] if agent.tools.inherits else dropped_tools(agent).listed_as(Standing.WILDCARD):
        yield _grants_nothing(entry, "is not a pattern that `tools` takes")


@rule("malformed-mcp-tool", ERROR, when=Agent.has_special_tool_entries)
def malformed_mcp_tool(agent: Agent) -> Iterator[Problem]:
    """An MCP tool's name is not of the form `mcp__SERVER__TOOL`."""
    for entry in dropped_tools(agent).listed_as(Standing.MALFORMED_MCP):
        yield _grants_nothing(entry, "is not the name of an MCP tool")


@rule("deny-matches-nothing", ERROR, fixable=True, when=Agent.has_special_tool_entries)
def deny_matches_nothing(agent: Agent) -> Iterator[Problem]:
    """An entry of `disallowedTools` names no tool.

    It fails open: nothing is denied and nothing is logged. Names are case-sensitive, and the only stars that work are
    `mcp__*` and `mcp__SERVER__*`.
    """
    for entry in dropped_tools(agent).denied:
        (standing, meant), (remedy, fix) = judge(entry.name), _remedy(entry)
        keeps = f"this agent keeps {meant}" if meant else "nothing is denied"
        is_safe = standing is Standing.MISSPELLED and entry.name.lower() == str(meant).lower() and entry.pattern is None
        if standing is Standing.STAR:
            remedy = "for no tools, write `tools: []`"
        elif meant == "Bash" and entry.name in facts.load("agents")["programs"]:
            remedy = f"put `Bash({entry.name} *)` under `permissions.deny` in the settings, or deny all of `Bash` here"
        yield Problem(
            entry.span,
            f"{code(entry.text)} matches no tool, so {keeps}",
            remedy,
            fix=fix and fix._replace(safe=is_safe),
        )


@rule("unfamiliar-tool", WARNING, when=Agent.has_special_tool_entries)
def unfamiliar_tool(agent: Agent) -> Iterator[Problem]:
    """A name is shaped like a tool's, but is none that agentlint knows.

    Claude Code drops names that it does not know. If a newer release added this one, put it in `known.tools` in the
    config.
    """
    is_only_entry = dropped_tools(agent).rests_on_unfamiliar_name
    if entries := agent.tools.listed if is_only_entry else dropped_tools(agent).listed_as(Standing.UNFAMILIAR):
        effect = "this agent will not start" if is_only_entry else "Claude Code drops what it does not know"
        yield Problem(
            entries[0].span,
            f"agentlint knows no tool {_listing(entries, 'or')}, and {effect}",
            "if the tool is new, add it to `known.tools` in the config",
        )


@rule("leftover-tool", INFO, fixable=True, when=Agent.has_special_tool_entries)
def leftover_tool(agent: Agent) -> Iterator[Problem]:
    """A name that is no tool is listed beside the tool that does its work.

    Claude Code drops `MultiEdit` beside `Edit`, or `git` beside `Bash`, and nothing is lost.
    """
    if entries := dropped_tools(agent).leftover:
        message = f"there is no tool {_listing(entries, 'or')}, though nothing is lost by that"
        is_retired = entries[0].name in REPLACED_BY
        yield Problem(
            entries[0].span,
            message,
            f"remove {'it' if len(entries) == 1 else 'them'}",
            fix=edits.remove_item(entries[0].span, safe=is_retired),
        )
