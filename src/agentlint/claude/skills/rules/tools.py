"""The permission rules in `allowed-tools` and `disallowed-tools`."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from agentlint.claude.mcp.rules.agents import misnamed_tools
from agentlint.claude.permissions.grammar import Flaw, FlawKind, RulePlace, flaw_of, parse
from agentlint.claude.permissions.grammar.commands import is_program
from agentlint.claude.permissions.policy import Effect, PermissionEntry
from agentlint.claude.permissions.remedies import Remedies, from_root, loses_nothing
from agentlint.claude.skills.rules.variables import remedy_for, unfilled
from agentlint.claude.skills.skill import Skill
from agentlint.claude.tools import SEARCH, TOOLS, ToolEntry, judge
from agentlint.finding import Fix, Label, Problem, Severity, code
from agentlint.keeping import kept
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, INFO, WARNING, RuleGroup
from agentlint.source import Edit

rule = RuleGroup("skills")
_READING = SEARCH | {"Read"}
_REMOVE = "remove it"


class DeadEntry(NamedTuple):
    """An entry of `allowed-tools` or `disallowed-tools` that matches no call."""

    entry: ToolEntry
    flaw: Flaw
    cost: Severity
    """A warning where the tool is gone or unfamiliar, and an info where nothing is lost."""


def _dead(skill: Skill, listed: list[ToolEntry], effect: Effect) -> list[DeadEntry]:
    """Without what `pattern-split-off` reports, and without a comment that the repair pass joined to the list."""
    if all(entry.text in TOOLS for entry in listed):
        return []
    place: RulePlace = "allowed-tools" if effect == "allow" else "deny"
    split_off = {"Bash()", *(pattern.text for _, pattern in _split_off(listed))}
    judged = [
        (entry, PermissionEntry(parse(entry.text), effect), _flaw(skill, entry.text, place))
        for entry in takewhile(lambda entry: not entry.text.startswith("#"), listed)
        if entry.text not in split_off
    ]
    if not any(flaw for _, _, flaw in judged):
        return []
    whole = {entry.text for entry in listed if "(" not in entry.text}
    remedies = Remedies([], [written for _, written, flaw in judged if not flaw])
    found = []
    for entry, written, flaw in judged:
        if not flaw:
            continue
        tool = judge(entry.name)[1]
        is_granting = effect == "allow"
        if tool in whole or remedies.stand_in(written, flaw) or loses_nothing(written, flaw):
            found.append(DeadEntry(entry, flaw._replace(spellings=(), advice=_REMOVE), INFO))
        elif is_granting and ((tool in _READING and not entry.pattern) or flaw.kind is FlawKind.COMMAND_LINE):
            found.append(DeadEntry(entry, flaw, INFO))
        elif flaw.kind is FlawKind.UNFAMILIAR_TOOL or (is_granting and flaw.kind is FlawKind.RETIRED_TOOL):
            found.append(DeadEntry(entry, flaw, WARNING))
        else:
            found.append(DeadEntry(entry, flaw, ERROR))
    return found


def _flaw(skill: Skill, text: str, place: RulePlace) -> Flaw | None:
    scope = skill.document.scope
    if flaw := _variable_flaw(skill, text) or flaw_of(text, place, scope.workspace.config.known.get("tools", ())):
        return flaw._replace(spellings=tuple(from_root(parse(meant), scope) or meant for meant in flaw.spellings))
    if meant := from_root(parse(text), scope):
        return Flaw(FlawKind.PATH, "one leading slash means the project, which has no such folder", (meant,))
    return None


def _variable_flaw(skill: Skill, text: str) -> Flaw | None:
    variable = re.search(r"\$\{CLAUDE_\w+\}|\$CLAUDE_\w+", text) if "$" in text else None
    if not variable or not (found := unfilled(skill, variable[0], text[variable.end() :])):
        return None
    spellings = (text.replace(variable[0], found[1]),) if found[1] else ()
    return Flaw(FlawKind.VARIABLE, f"{code(variable[0])} {found[0]}", spellings, remedy_for(None))


@kept
def _dead_grants(skill: Skill) -> list[DeadEntry]:
    return _dead(skill, skill.allowed, "allow")


def _problem(found: list[DeadEntry], effect: str) -> Problem:
    """A list in the wrong form is one mistake, so its further entries are only pointed out."""
    entry, flaw, _ = found[0]
    others = [Label(other.entry.span, f"{effect} either") for other in found[1:]]
    fix = None
    if flaw.help == _REMOVE:
        fix = edits.remove_item(entry.span)
    elif flaw.spellings and not flaw.excess and not (entry.node.parent.is_list and len(flaw.spellings) > 1):
        fix = edits.respell(entry.span, entry.text, ", ".join(flaw.spellings))
    return Problem(entry.span, f"{code(entry.text)} {effect}: {flaw.reason}", flaw.help, others, fix)


def _worst_grants(skill: Skill, cost: Severity) -> Iterator[Problem]:
    """A list draws one finding, for the entries that cost most."""
    found = _dead_grants(skill)
    worst = next((each for each in (ERROR, WARNING, INFO) if any(dead.cost is each for dead in found)), None)
    if worst is cost:
        yield _problem([dead for dead in found if dead.cost is cost], "approves nothing")


@rule("skill-rule-approves-nothing", ERROR, fixable=True, when=Skill.has_tool_rules)
def skill_rule_approves_nothing(skill: Skill) -> Iterator[Problem]:
    """An entry of `allowed-tools` matches no call.

    Names are case-sensitive, `*` and `all` mean nothing, and parentheses hold one pattern. The calls still ask, and an
    injected command that needs the rule aborts the skill.
    """
    return _worst_grants(skill, ERROR)


@rule("skill-rule-leftover", WARNING, fixable=True, when=Skill.has_tool_rules)
def skill_rule_leftover(skill: Skill) -> Iterator[Problem]:
    """An entry of `allowed-tools` names a tool that is gone or unfamiliar, and no other entry stands in for it.

    With `MultiEdit` and no `Edit`, every edit asks.
    """
    return _worst_grants(skill, WARNING)


@rule("skill-rule-unneeded", INFO, fixable=True, when=Skill.has_tool_rules)
def skill_rule_unneeded(skill: Skill) -> Iterator[Problem]:
    """An entry of `allowed-tools` matches no call, and nothing is lost by that.

    Its tool is gone for good or needs no approval, or another entry does its work.
    """
    return _worst_grants(skill, INFO)


@rule("skill-rule-denies-nothing", ERROR, fixable=True, when=Skill.has_tool_rules)
def skill_rule_denies_nothing(skill: Skill) -> Iterator[Problem]:
    """An entry of `disallowed-tools` matches no call.

    It fails open. Names are case-sensitive, and a path is denied with `Edit(PATH)` or `Read(PATH)`.
    """
    if found := [dead for dead in _dead(skill, skill.denied, "deny") if dead.cost is ERROR]:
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
            joined = tool.text + pattern.text
            flaw = flaw_of(joined, "allowed-tools" if verb == "approved" else "deny")
            is_pattern = re.search(r"[*/.:]", pattern.text) or is_program(pattern.text.strip("()").partition(" ")[0])
            remedy, fix = f"write {code(joined)}", None
            if flaw or not is_pattern:
                remedy = flaw.help if flaw and is_pattern else "remove the remark, or join a pattern to the tool's name"
            elif is_blank:
                fix = Fix("remove the space", (gap,), safe=verb == "approved")
            message = f"the space splits {code(pattern.text)} off, so every {code(tool.text)} call is {verb}"
            yield Problem(tool.span, message, remedy, fix=fix)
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
            remedy = "add `disallowed-tools: Write Edit`, with `Bash` too if it neither searches nor runs commands"
            yield Problem(skill.root["allowed-tools"].key_span, message, remedy)


def has_dead_grant(skill: Skill) -> bool:
    """Whether `skill-rule-approves-nothing` reports an entry that was meant for Bash."""
    found = (dead.entry.text.lower() for dead in _dead_grants(skill) if dead.cost is ERROR)
    return any("bash" in text or text in ("*", "all") for text in found)
