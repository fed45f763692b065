"""Sound rules that do not reach what they were plainly aimed at."""

import re
from collections.abc import Iterator

from agentlint.claude import facts
from agentlint.claude.permissions import PermissionEntry
from agentlint.claude.permissions.coverage import ANY, samples
from agentlint.claude.permissions.paths import protected_part
from agentlint.claude.permissions.remedies import from_root
from agentlint.claude.session.session import session_of
from agentlint.claude.settings.merged import merged_settings
from agentlint.claude.settings.settings import Settings
from agentlint.finding import Fix, Problem, code
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.spelling import slip_for
from agentlint.syntax.node import Node

rule = RuleGroup("permissions")


def rules_on(own: Settings, *tools: str) -> Iterator[tuple[PermissionEntry, Node]]:
    return ((entry, node) for entry, node, flaw in own.written if not flaw and entry.rule.tool in tools)


def _sound_rules(own: Settings) -> list[PermissionEntry]:
    """Those of the file and of the others that load."""
    return [entry for file in (own, *merged_settings(own.document.scope).beside(own.document)) for entry in file.sound]


@rule("edit-denied-write-open", ERROR, fixable=True)
def edit_denied_write_open(own: Settings) -> Iterator[Problem]:
    """Edit is denied as a tool, and Write is not.

    `Edit` and `Edit(*)` bind that one tool, so Write can still replace any file. `Edit(**)` stops both, and redirects.
    """
    for entry, node in rules_on(own, "Edit"):
        if entry.effect == "deny" and entry.rule.is_whole_tool:
            if not any(map(_speaks_for_write, _sound_rules(own))):
                message = f"{entry} removes only the Edit tool, so Write can still replace any file"
                fix = Fix("deny `Write` too", (edits.replace_item(node, [entry.rule.text, "Write"]),))
                yield Problem(node.span, message, fix.title, fix=fix)
            return


def _speaks_for_write(entry: PermissionEntry) -> bool:
    """Whether a rule holds Write back, or allows it on purpose."""
    if entry.effect == "allow":
        return entry.rule.tool == "Write"
    return bool(re.fullmatch(r"\*|(Write|Read)(\(\*\))?|Edit\((\.?/|//)?\*\*(/\*)?\)", entry.rule.text))


@rule("path-starts-in-project", ERROR, fixable=True)
def path_starts_in_project(own: Settings) -> Iterator[Problem]:
    """A path rule has one leading slash before a folder such as `home` or `etc`.

    One slash means the project's root, or `~/.claude` in the user's settings. The file system's root is `//`.
    """
    for entry, node in rules_on(own, "Read", "Edit"):
        if meant := from_root(entry.rule, own.document.scope):
            anchor, top = "`~/.claude`" if own.layer == "user" else "the project", entry.rule.pattern.split("/")[1]
            message = f"{entry} misses `/{top}`: one leading slash means {anchor}, which has no such folder"
            yield Problem(node.span, message, f"write {code(meant)}", fix=edits.set_value(node, meant))


@rule("protected-path-allowed", ERROR)
def protected_path_allowed(own: Settings) -> Iterator[Problem]:
    """An allow rule names a protected path, such as `.claude/`, `.git/` or `.vscode/`.

    Writes there ask whatever the allow rules say.
    """
    protected = facts.load("permissions")["protected"]
    for entry, node in rules_on(own, "Edit"):
        pattern = entry.rule.pattern
        if entry.effect == "allow" and "." in pattern and not pattern.startswith("!"):
            is_open = any(folder in pattern for folder in (protected["worktrees"], *protected["memory"]))
            # Claude Code keeps its own plans and notes under `~/.claude`, and an Edit rule also grants reading there.
            if (
                not is_open
                and not pattern.startswith(("~/.claude", "//"))
                and (name := protected_part(f"/{samples(entry)[0]}", ANY))
            ):
                message = f"{entry} spares no prompt: {code(name)} is protected, so writes there always ask"
                yield Problem(node.span, message, "keep those files elsewhere, or drop the rule")


@rule("exact-rule-escaped", WARNING, fixable=True)
def exact_rule_escaped(own: Settings) -> Iterator[Problem]:
    """A deny or ask rule for a command such as `rm -rf` or `git push` has no wildcard.

    It matches that exact text, so any argument gets past it. Beside an allow rule for the same command with more
    arguments, that is taken to be the aim.
    """
    commands = [(entry, node) for entry, node in rules_on(own, "Bash") if entry.effect != "allow"]
    widened = {entry.rule.pattern.rstrip(" :*") for entry, _ in commands if entry.rule.pattern.endswith("*")}
    escaped = {entry.rule.pattern for entry, _ in commands} & set(facts.load("settings")["rules"]["need_arguments"])
    escaped = {one for one in escaped if widened.isdisjoint({"", one, one.split()[0]}) and not _is_extended(own, one)}
    for entry, node in commands:
        if entry.rule.pattern in escaped:
            meant = f"Bash({entry.rule.pattern} *)"
            message = f"{entry} matches only that exact command, so any argument gets past it"
            yield Problem(node.span, message, f"write {code(meant)}", fix=edits.set_value(node, meant))


def _is_extended(own: Settings, command: str) -> bool:
    """Whether a rule allows the command with more arguments."""
    allowed = (entry.rule for entry in _sound_rules(own) if entry.effect == "allow")
    return any(one.tool == "Bash" and one.pattern.startswith((f"{command} ", f"{command}:*")) for one in allowed)


@rule("agents-not-limited", WARNING)
def agents_not_limited(own: Settings) -> Iterator[Problem]:
    """An allow rule lists agents, as older guides advise to limit them.

    Every agent starts unasked unless a rule denies it.
    """
    for entry, node in rules_on(own, "Agent"):
        if entry.effect == "allow" and "," in entry.rule.pattern:
            message = f"{entry} limits nothing: every agent starts unless it is denied"
            yield Problem(node.span, message, "deny each unwanted agent as `Agent(NAME)`")


@rule("rule-target-misspelled", ERROR, fixable=True)
def rule_target_misspelled(own: Settings) -> Iterator[Problem]:
    """A permission rule names a near miss of one of the project's agents, skills or MCP servers.

    Names are compared exactly: case, hyphens and underscores all count.
    """
    for entry, node, flaw in own.written:
        target = not flaw and re.fullmatch(
            r"mcp__([\w-]+?)(?:__.+)?|(?:Agent|Task)\(([\w-]+)\)|Skill\(/?([\w-]+)\)", entry.rule.text
        )
        if not target or (target[2] and entry.effect == "allow"):
            continue
        name, kind = next(
            (name, kind) for name, kind in zip(target.groups(), ("server", "agent", "skill"), strict=True) if name
        )
        session = session_of(own.document.scope)
        if kind == "agent":
            meant = session.meant_agent(name)
        else:
            meant = slip_for(name, session.skills if kind == "skill" else session.servers)
        if meant:
            message = f"{entry} misses the {kind} {code(meant)}: names are compared exactly"
            span = node.span_of(name, target.start(target.lastindex or 0))
            yield Problem(span, message, f"did you mean {code(meant)}?", fix=edits.respell(span, name, meant))
