"""The permission rules in `allowed-tools` and `disallowed-tools`."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from agentlint.claude.mcp.rules.agents import misnamed_tools
from agentlint.claude.permissions.grammar import Flaw, FlawKind, RulePlace, flaw_of
from agentlint.claude.skills.rules.variables import unfilled
from agentlint.claude.skills.skill import Skill
from agentlint.claude.tools import SEARCH, TOOLS, ToolEntry, judge
from agentlint.finding import Fix, Problem, code
from agentlint.keeping import kept
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.source import Edit

rule = RuleGroup("skills")
_READING = SEARCH | {"Read"}
_UNASKED = _READING | {"Agent", "TodoWrite"}


class DeadEntry(NamedTuple):
    """An entry of `allowed-tools` or `disallowed-tools` that matches no call."""

    entry: ToolEntry
    flaw: Flaw
    costs: bool
    """False where the tool is gone, unfamiliar, listed whole as well, or needs no approval."""


def _dead(skill: Skill, listed: list[ToolEntry], place: RulePlace) -> list[DeadEntry]:
    """Without what `pattern-split-off` reports, and without a comment that the repair pass joined to the list."""
    if all(entry.text in TOOLS for entry in listed):
        return []
    known, found = skill.document.scope.workspace.config.known.get("tools", ()), []
    split_off = {"Bash()", *(pattern.text for _, pattern in _split_off(listed))}
    whole = {entry.text for entry in listed if "(" not in entry.text}
    for entry in takewhile(lambda entry: not entry.text.startswith("#"), listed):
        if entry.text in TOOLS or entry.text in split_off:
            continue
        if flaw := _variable_flaw(skill, entry.text) or flaw_of(entry.text, place, known):
            tool = judge(entry.name)[1]
            is_unasked = place == "allowed-tools" and (tool in _UNASKED or flaw.kind is FlawKind.COMMAND_LINE)
            is_gone = flaw.kind in (FlawKind.RETIRED_TOOL, FlawKind.UNFAMILIAR_TOOL)
            found.append(DeadEntry(entry, flaw, costs=not (is_unasked or is_gone or tool in whole)))
    return found


def _variable_flaw(skill: Skill, text: str) -> Flaw | None:
    variable = re.search(r"\$\{CLAUDE_\w+\}|\$CLAUDE_\w+", text) if "$" in text else None
    if not variable or not (found := unfilled(skill, variable[0])):
        return None
    spellings = (text.replace(variable[0], found[1]),) if found[1] else ()
    return Flaw(FlawKind.VARIABLE, f"{code(variable[0])} {found[0]}", spellings, "write a path from the project's root")


@kept
def _dead_grants(skill: Skill) -> list[DeadEntry]:
    return _dead(skill, skill.allowed, "allowed-tools")


def _problem(found: list[DeadEntry], effect: str) -> Problem:
    """A list in the wrong form is one mistake, so its further entries are only counted."""
    entry, flaw, _ = found[0]
    others = f" (and {len(found) - 1} more)" if len(found) > 1 else ""
    is_whole_item = entry.node.parent.is_list and len(flaw.spellings) > 1
    fix = (
        edits.respell(entry.span, entry.text, ", ".join(flaw.spellings))
        if flaw.spellings and not is_whole_item
        else None
    )
    return Problem(entry.span, f"{code(entry.text)}{others} {effect}: {flaw.reason}", flaw.help, fix=fix)


@rule("skill-rule-approves-nothing", ERROR, fixable=True, when=Skill.has_tool_rules)
def skill_rule_approves_nothing(skill: Skill) -> Iterator[Problem]:
    """An entry of `allowed-tools` matches no call.

    Names are case-sensitive, `*` and `all` mean nothing, and parentheses hold one pattern. The calls still ask, and an
    injected command that needs the rule aborts the skill.
    """
    if found := [dead for dead in _dead_grants(skill) if dead.costs]:
        yield _problem(found, "approves nothing")


@rule("skill-rule-unneeded", WARNING, fixable=True, when=Skill.has_tool_rules)
def skill_rule_unneeded(skill: Skill) -> Iterator[Problem]:
    """An entry of `allowed-tools` matches no call, and is for a tool that is gone, unfamiliar or needs no approval."""
    found = _dead_grants(skill)
    if found and not any(one.costs for one in found):
        problem, (entry, flaw, _) = _problem(found, "approves nothing"), found[0]
        is_listed = flaw.spellings and {other.text for other in skill.allowed}.issuperset(flaw.spellings)
        yield problem._replace(help="remove it", fix=edits.remove_item(entry.span)) if is_listed else problem


@rule("skill-rule-denies-nothing", ERROR, fixable=True, when=Skill.has_tool_rules)
def skill_rule_denies_nothing(skill: Skill) -> Iterator[Problem]:
    """An entry of `disallowed-tools` matches no call.

    It fails open. Names are case-sensitive, and a path is denied with `Edit(PATH)` or `Read(PATH)`.
    """
    if found := [dead for dead in _dead(skill, skill.denied, "deny") if dead.costs]:
        yield _problem(found, "denies nothing")


def _split_off(listed: list[ToolEntry]) -> list[tuple[ToolEntry, ToolEntry]]:
    return [(tool, pattern) for tool, pattern in pairwise(listed) if pattern.text[0] == "(" and "(" not in tool.text]


@rule("pattern-split-off", ERROR, fixable=True, when=Skill.has_tool_rules)
def pattern_split_off(skill: Skill) -> Iterator[Problem]:
    """A space stands between a tool and its pattern, as in `Bash (git status *)`, or the parentheses are empty.

    The list is split at the space, which leaves a bare `Bash`. Every shell command is then approved.
    """
    for listed, verb in ((skill.allowed, "approved"), (skill.denied, "denied")):
        for tool, pattern in _split_off(listed):
            gap = Edit(tool.span.end, pattern.span.start, "")
            is_blank = gap.start < gap.end and not tool.span.source.text[gap.start : gap.end].strip(" ")
            fix = Fix("remove the space", (gap,), safe=verb == "approved") if is_blank else None
            message = f"the space splits {code(pattern.text)} off, so every {code(tool.text)} call is {verb}"
            yield Problem(tool.span, message, f"write {code(tool.text + pattern.text)}", fix=fix)
        for entry in listed:
            if entry.text == "Bash()":
                yield Problem(entry.span, f"the parentheses are empty, so every `Bash` call is {verb}", "add a pattern")


@rule("misnamed-server-rule", ERROR, fixable=True, when=Skill.has_tool_rules)
def misnamed_server_rule(skill: Skill) -> Iterator[Problem]:
    """An entry of `allowed-tools` or `disallowed-tools` nearly misses the name of a configured server.

    A plugin's server is `mcp__plugin_PLUGIN_SERVER`, even for the plugin's own skills.
    """
    yield from misnamed_tools(skill.document.scope, skill.allowed, "the entry approves nothing")
    yield from misnamed_tools(skill.document.scope, skill.denied, "nothing is denied")


@rule("allowed-tools-restricts-nothing", WARNING, when=Skill.has_tool_rules)
def allowed_tools_restricts_nothing(skill: Skill) -> Iterator[Problem]:
    """A skill that calls itself read-only relies on `allowed-tools` for that.

    The field only approves calls. The model keeps Write, Edit and Bash.
    """
    if skill.allowed and all(entry.text in _READING for entry in skill.allowed) and not (skill.denied or skill.forks):
        claim = r"read-only|(never|cannot|must not|without) (edit|modify|chang|writ)\w* (any )?files\b"
        if re.search(claim, skill.document.source.text[:2000].lower()):
            message = "`allowed-tools` takes no tool away, so the model can still change files"
            yield Problem(skill.root["allowed-tools"].key_span, message, "add `disallowed-tools: Write Edit Bash`")


def has_dead_grant(skill: Skill) -> bool:
    """Whether `skill-rule-approves-nothing` reports an entry that was meant for Bash."""
    found = (dead.entry.text.lower() for dead in _dead_grants(skill) if dead.costs)
    return any("bash" in text or text in ("*", "all") for text in found)
