"""Rules that Claude Code skips, or keeps and never matches. `syntax/permission` finds the cause."""

import json
from collections import defaultdict
from collections.abc import Iterator

from agentlint.claude.permissions import EFFECTS, PermissionEntry
from agentlint.claude.permissions.coverage import Coverage
from agentlint.claude.permissions.grammar import Flaw, FlawKind, parse, rejection
from agentlint.claude.settings.merged import merged_settings
from agentlint.claude.settings.settings import Settings, WrittenRule, settings_of
from agentlint.finding import Fix, Label, Problem
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.source import Edit

rule = RuleGroup("permissions")
_LOSSES = {"allow": "allows nothing", "ask": "never prompts", "deny": "denies nothing"}
_HARMLESS = None
"""In place of a kind, for a rule whose work another does."""


def _stand_in(written: WrittenRule, flaw: Flaw, coverage: Coverage) -> PermissionEntry | None:
    """The sound rule that does what a dead one was meant to do."""
    effect = written.entry.effect
    enough = EFFECTS[: EFFECTS.index(effect) + 1] if effect != "allow" else (effect,)
    meant = [PermissionEntry(parse(text), effect) for text in flaw.spellings or (written.entry.rule.text,)]
    found = [next((wide for wide in coverage.covering(one) if wide.effect in enough), None) for one in meant]
    return found[0] if all(found) else None


def _fix(written: WrittenRule, flaw: Flaw) -> Fix | None:
    if not flaw.spellings:
        return None
    # A stricter list is safe where the text has one reading. A new exception or allow rule grants something.
    is_certain = (
        flaw.kind in (FlawKind.JOINED, FlawKind.VARIABLE, FlawKind.ASK_BY_NAME)
        or flaw.spellings[0].lower() == written.entry.rule.text.lower().strip()
    )
    safe = is_certain and written.entry.effect != "allow" and not any("(!" in text for text in flaw.spellings)
    extent = written.node.extent
    lead = extent.source.text[max(extent.source.line_at(extent.start).start, extent.start - 99) : extent.start]
    separator = f",{extent.source.newline}{lead}" if lead.isspace() and len(flaw.spellings) > 1 else ", "
    text = separator.join(json.dumps(spelling, ensure_ascii=False) for spelling in flaw.spellings)
    return Fix(flaw.help, (Edit(extent.start, extent.end, text),), safe)


@kept
def _by_kind(document: Document) -> dict[FlawKind | None, list[Problem]]:
    own = settings_of(document)
    problems: dict[FlawKind | None, list[Problem]] = defaultdict(list)
    if flawed := [(written, written.flaw) for written in own.written if written.flaw]:
        shared = [
            entry
            for other in merged_settings(own.document.scope).beside(own.document)
            if other.layer == "project"
            for entry in other.sound
        ]
        coverage = Coverage([*own.sound, *shared])
        for written, flaw in flawed:
            kind, problem = _judge(written, flaw, _stand_in(written, flaw, coverage))
            problems[kind].append(problem)
    return problems


def _judge(written: WrittenRule, flaw: Flaw, twin: PermissionEntry | None) -> tuple[FlawKind | None, Problem]:
    entry, node = written.entry, written.node
    if twin and twin.span:
        message = f"{entry} does nothing, but {twin} does its work: {flaw.reason}"
        fix = edits.remove_item(node.extent, safe=True)
        return _HARMLESS, Problem(node.span, message, "remove it", [Label(twin.span, "this one counts")], fix)
    loss = _LOSSES[entry.effect]
    if rejection(entry.rule, entry.effect):
        loss = f"is skipped and {loss}"
    elif flaw.kind is FlawKind.UNFAMILIAR_TOOL:
        loss = f"probably {loss}"
    elif flaw.kind is FlawKind.COMMAND_LINE:
        loss = "matches less than it seems"
    problem = Problem(node.span, f"{entry} {loss}: {flaw.reason}", flaw.help, fix=_fix(written, flaw))
    return _HARMLESS if _is_needless(entry, flaw) else flaw.kind, problem


def _is_needless(entry: PermissionEntry, flaw: Flaw) -> bool:
    """Whether nothing is lost: the tool is gone, or it only looks at the project, which needs no rule."""
    if flaw.kind is FlawKind.RETIRED_TOOL:
        return entry.effect == "allow" or not flaw.spellings
    is_inside = not entry.rule.pattern.startswith(("~", "/", "..", "$"))
    only_looks = entry.rule.tool in ("Glob", "Grep") or (
        entry.rule.tool == "Read" and entry.rule.pattern in (".", "./")
    )
    return entry.effect == "allow" and only_looks and is_inside


def _of(own: Settings, *kinds: FlawKind | None) -> Iterator[Problem]:
    problems = _by_kind(own.document)
    return (problem for kind in kinds for problem in problems.get(kind, ()))


@rule("malformed-rule", ERROR, fixable=True)
def malformed_rule(own: Settings) -> Iterator[Problem]:
    """A permission rule is not of the form `Tool` or `Tool(content)`.

    An unclosed or empty pair of parentheses, or anything after the closing one, makes Claude Code skip the rule.
    """
    return _of(own, FlawKind.MALFORMED)


@rule("joined-rules", ERROR, fixable=True)
def joined_rules(own: Settings) -> Iterator[Problem]:
    """One string lists several tools, commands, paths or agents.

    Claude Code reads it as one rule, which matches none of them.
    """
    return _of(own, FlawKind.JOINED)


@rule("rule-for-no-tool", ERROR, fixable=True)
def rule_for_no_tool(own: Settings) -> Iterator[Problem]:
    """A permission rule names a misspelled, retired or foreign tool.

    Names are case-sensitive and not trimmed, so `read(.env)` and `Bash (git push *)` match nothing.
    """
    return _of(own, FlawKind.WRONG_TOOL, FlawKind.RETIRED_TOOL)


@rule("rule-for-unfamiliar-tool", WARNING)
def rule_for_unfamiliar_tool(own: Settings) -> Iterator[Problem]:
    """A permission rule names a tool that agentlint does not know.

    If the tool is real, add it to `known.tools` in the config.
    """
    return _of(own, FlawKind.UNFAMILIAR_TOOL)


@rule("wildcard-tool-allowed", ERROR)
def wildcard_tool_allowed(own: Settings) -> Iterator[Problem]:
    """An allow rule has a `*` in the tool's name.

    `*` and `mcp__*` work in deny and ask. In allow they are skipped: only `mcp__SERVER__*` counts there.
    """
    return _of(own, FlawKind.TOOL_WILDCARD)


@rule("rule-never-consulted", ERROR, fixable=True)
def rule_never_consulted(own: Settings) -> Iterator[Problem]:
    """A rule holds something that its tool's rules are never compared with, such as a path on `Write`.

    Paths count only in `Read` and `Edit` rules. `Edit(path)` covers Write and NotebookEdit too.
    """
    return _of(own, FlawKind.CONTENT_IGNORED)


@rule("misused-colon-star", ERROR, fixable=True)
def misused_colon_star(own: Settings) -> Iterator[Problem]:
    """`:*` stands where it does not mean "and any arguments".

    It has that meaning only at the very end of a Bash rule, and it makes every other `*` in the rule literal.
    """
    return _of(own, FlawKind.COLON_STAR)


@rule("command-never-matches", ERROR)
def command_never_matches(own: Settings) -> Iterator[Problem]:
    """A Bash rule cannot match the commands that it describes.

    A wildcard is compared with one command at a time, without its redirects, so `cd * && make *` and `echo * > *` miss
    the lines that they describe. So does a regular expression.
    """
    return _of(own, FlawKind.COMMAND)


@rule("rule-spans-commands", WARNING)
def rule_spans_commands(own: Settings) -> Iterator[Problem]:
    """A Bash rule spells out a whole command line, with a pipe, a glob or a final `:*`.

    Each part of a command line is judged on its own. `cd web && npm test:*` matches that exact line and no longer one.
    """
    return _of(own, FlawKind.COMMAND_LINE)


@rule("variable-in-rule", ERROR, fixable=True)
def variable_in_rule(own: Settings) -> Iterator[Problem]:
    """A permission rule starts with a variable, such as `$HOME` or `$CLAUDE_PROJECT_DIR`.

    Nothing is expanded. Start a path with `~/` for the home directory, or with `/` for the project's root.
    """
    return _of(own, FlawKind.VARIABLE)


@rule("path-never-matches", ERROR, fixable=True)
def path_never_matches(own: Settings) -> Iterator[Problem]:
    """A path rule uses what `.gitignore` patterns lack.

    Braces, `..`, quotes, backslashes between folders and regular expressions all match nothing.
    """
    return _of(own, FlawKind.PATH)


@rule("invalid-domain-rule", ERROR, fixable=True)
def invalid_domain_rule(own: Settings) -> Iterator[Problem]:
    """A WebFetch rule is not `domain:` and one host name.

    A URL makes Claude Code skip the rule. With a path or a port it loads and never matches.
    """
    return _of(own, FlawKind.DOMAIN)


@rule("invalid-mcp-rule", ERROR, fixable=True)
def invalid_mcp_rule(own: Settings) -> Iterator[Problem]:
    """A rule for an MCP tool is not `mcp__SERVER`, `mcp__SERVER__TOOL` or one of these with a `*`."""
    return _of(own, FlawKind.MCP)


@rule("name-never-matches", ERROR, fixable=True)
def name_never_matches(own: Settings) -> Iterator[Problem]:
    """An Agent or Skill rule has a glob or arguments in place of one name."""
    return _of(own, FlawKind.NAME)


@rule("ask-never-fires", ERROR, fixable=True)
def ask_never_fires(own: Settings) -> Iterator[Problem]:
    """An ask rule names an agent or a skill directly.

    `Agent(deployer)` and `Skill(deploy)` work in deny, but in ask they never prompt. The parameter form does.
    """
    return _of(own, FlawKind.ASK_BY_NAME)


@rule("needless-dead-rule", WARNING, fixable=True)
def needless_dead_rule(own: Settings) -> Iterator[Problem]:
    """A permission rule matches nothing, and nothing is lost by that.

    Another rule does its work, as `Edit(dist/**)` does for `Write(dist/**)`, or its tool is gone.
    """
    return _of(own, _HARMLESS)
