"""Rules that Claude Code skips, or keeps and never matches. `grammar/` finds the cause."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto

from agentlint.claude.permissions import PermissionEntry
from agentlint.claude.permissions.grammar import Flaw, FlawKind, rejection
from agentlint.claude.permissions.remedies import Remedies, loses_nothing, mended, spells_out_command
from agentlint.claude.settings.merged import merged_settings
from agentlint.claude.settings.settings import Settings, settings_of
from agentlint.finding import Fix, Label, Problem
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, INFO, WARNING, RuleGroup
from agentlint.syntax.node import Node

rule = RuleGroup("permissions")
_LOSSES = {"allow": "allows nothing", "ask": "never prompts", "deny": "denies nothing"}


class _Mild(Enum):
    """In place of a flaw's kind, for a rule whose loss is small or none."""

    NEEDLESS = auto()
    LEFTOVER = auto()


def _is_safe(entry: PermissionEntry, flaw: Flaw) -> bool:
    """A stricter list is safe where the text has one reading. An exception, like an allow rule, grants something."""
    has_one_reading = (
        flaw.kind in (FlawKind.JOINED, FlawKind.VARIABLE, FlawKind.ASK_BY_NAME)
        or flaw.spellings[0].lower() == entry.rule.text.lower().strip()
    )
    may_grant = any(one.rule.pattern.startswith("!") or spells_out_command(one) for one in mended(entry, flaw))
    return has_one_reading and entry.effect != "allow" and not may_grant


def _from_working_folder(flaw: Flaw) -> Flaw:
    """In the user's own file `/` means `~/.claude`, so the project is the folder in which a session starts."""
    return flaw._replace(spellings=tuple(re.sub(r"\(/(?!/)", "(./", text, count=1) for text in flaw.spellings))


@kept
def _by_kind(document: Document) -> dict[FlawKind | _Mild, list[Problem]]:
    own = settings_of(document)
    problems: dict[FlawKind | _Mild, list[Problem]] = defaultdict(list)
    dead = [
        (entry, node, _from_working_folder(flaw) if own.layer == "user" and flaw.kind is FlawKind.VARIABLE else flaw)
        for entry, node, flaw in own.written
        if flaw
    ]
    if dead:
        shared = (other for other in merged_settings(document.scope).beside(document) if other.layer == "project")
        sound = [entry for file in (own, *shared) for entry in file.sound]
        remedies = Remedies([(entry, flaw) for entry, _, flaw in dead], sound)
        for entry, node, flaw in dead:
            kind, problem = _judge(entry, node, flaw, remedies)
            problems[kind].append(problem)
    return problems


def _judge(entry: PermissionEntry, node: Node, flaw: Flaw, remedies: Remedies) -> tuple[FlawKind | _Mild, Problem]:
    twin = remedies.stand_in(entry, flaw)
    if twin and twin.span:
        message = f"{entry} does nothing, but {twin} does its work: {flaw.reason}"
        fix = edits.remove_item(node.extent, safe=True)
        return _Mild.NEEDLESS, Problem(node.span, message, "remove it", [Label(twin.span, "this one counts")], fix)
    message = f"{entry} {_loss(entry, flaw)}: {flaw.reason}"
    if loses_nothing(entry, flaw):
        return _Mild.NEEDLESS, Problem(node.span, message, "remove it", fix=edits.remove_item(node.extent))
    flaw, fix = remedies.weighed(entry, flaw), None
    if flaw.spellings and not flaw.excess:
        fix = Fix(flaw.help, (edits.replace_item(node, flaw.spellings),), _is_safe(entry, flaw))
    is_leftover = flaw.kind is FlawKind.RETIRED_TOOL and entry.effect == "allow"
    return _Mild.LEFTOVER if is_leftover else flaw.kind, Problem(node.span, message, flaw.help, fix=fix)


def _loss(entry: PermissionEntry, flaw: Flaw) -> str:
    loss = _LOSSES[entry.effect]
    if rejection(entry.rule, entry.effect):
        return f"is skipped and {loss}"
    if flaw.kind is FlawKind.UNFAMILIAR_TOOL:
        return f"probably {loss}"
    return "matches less than it seems" if flaw.kind is FlawKind.COMMAND_LINE else loss


def _of(own: Settings, *kinds: FlawKind | _Mild) -> Iterator[Problem]:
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


@rule("command-never-matches", ERROR, fixable=True)
def command_never_matches(own: Settings) -> Iterator[Problem]:
    """A Bash rule cannot match the commands that it describes.

    A wildcard is compared with one command at a time, without its redirects, so `cd * && make *` and `echo * > *` miss
    the lines that they describe. So does a regular expression, and `curl *|sh` without spaces around the bar.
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


@rule("leftover-rule", WARNING, fixable=True)
def leftover_rule(own: Settings) -> Iterator[Problem]:
    """An allow rule names a tool that is gone, and none allows the tool that does its work today.

    With `MultiEdit` allowed and not `Edit`, every edit asks.
    """
    return _of(own, _Mild.LEFTOVER)


@rule("needless-dead-rule", INFO, fixable=True)
def needless_dead_rule(own: Settings) -> Iterator[Problem]:
    """A permission rule matches nothing, and nothing is lost by that.

    Another rule does its work, as `Edit(dist/**)` does for `Write(dist/**)`, its tool is gone, or what it would
    allow needs no rule.
    """
    return _of(own, _Mild.NEEDLESS)
