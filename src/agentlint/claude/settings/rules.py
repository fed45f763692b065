"""The keys and values of a settings file."""

import re
from collections.abc import Iterator

from agentlint import schemas
from agentlint.claude import facts, hooks, losses
from agentlint.claude.hooks.shape import outside
from agentlint.claude.session.session import session_of
from agentlint.claude.settings.settings import Settings, settings_of
from agentlint.finding import Problem, code
from agentlint.project.document import Document
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.rules.violations import explain, unknown_key
from agentlint.schemas.validation import Breach, violations
from agentlint.spelling import fold, respelling
from agentlint.syntax.node import Node

rule = RuleGroup("settings")
_PLACES = {
    "local": "`.claude/settings.local.json` or `~/.claude/settings.json`",
    "user": "`~/.claude/settings.json`",
    "flag": "`--settings`",
    "managed": "the organization's managed settings",
}


@rule("invalid-setting", ERROR, fixable=True)
def invalid_setting(settings: Settings) -> Iterator[Problem]:
    """A value makes Claude Code skip the whole settings file.

    One wrong type or unknown choice, such as `"cleanupPeriodDays": "30"` or a `defaultMode` of `delegate`, costs every
    setting in the file, deny rules and hooks included. Without a terminal, only the debug log says so.
    """
    fatal = [violation for violation in settings.violations if not violation.is_lenient]
    loss = losses.of_file(settings.document) if fatal else ""
    for violation in fatal:
        problem = explain(violation, loss)
        if violation.node.value is True and violation.schema.get("enum") == ["disable"]:
            problem = problem._replace(fix=edits.set_value(violation.node, "disable"))
        yield problem


@rule("ignored-setting-value", ERROR, fixable=True)
def ignored_setting_value(settings: Settings) -> Iterator[Problem]:
    """A key such as `teammateMode` or `effortLevel` has a value that Claude Code drops.

    The rest of the file stays in force.
    """
    for violation in settings.violations:
        node = violation.node
        if violation.is_lenient and violation.breach is not Breach.UNKNOWN_KEY and not settings.needed_layer(node):
            yield explain(violation, "it is ignored", safe=len(node.pointer) == 1)


def _unknown_keys(settings: Settings) -> Iterator[tuple[Node, str | None, str | None]]:
    """Each ignored key, with the key that it misspells or else where it belongs. Notes and hooks are left out."""
    stray = outside(settings.root) if settings.violations else None
    for violation in settings.violations:
        node = violation.node
        if violation.breach is not Breach.UNKNOWN_KEY or settings.document.scope.knows("keys", node.key):
            continue
        is_note = re.match(r"[/_#$]|(comment|description|note)s?$", node.key)
        holds_hooks = hooks.is_event(node.key) or (
            stray is not None and stray.node.pointer[: len(node.pointer)] == node.pointer
        )
        if not is_note and not holds_hooks:
            remedy = None if violation.meant and fold(violation.meant) == fold(node.key) else _home_of(node)
            yield node, None if remedy else violation.meant, remedy


def _home_of(node: Node) -> str | None:
    top = schemas.load("settings")["properties"]
    permissions, key = top["permissions"], node.key
    if node.pointer[:-1] == ("permissions",):
        return "move it out of `permissions`, to the top level" if key in top else None
    if len(node.pointer) > 1:
        return None
    outer, dot, inner = key.partition(".")
    if dot and outer in top:
        return f"write {code(inner)} inside the object {code(outer)}"
    if meant := respelling(key, permissions["properties"]) or permissions["x-meant"].get(key):
        return "move it into `permissions`" if meant == key else f"move it into `permissions`, as {code(meant)}"
    elsewhere = facts.load("settings")["elsewhere"]
    return str(elsewhere[known]) if (known := respelling(key, elsewhere)) else None


def _loss(node: Node) -> str:
    return "nothing is denied by it" if re.match(r"(?i)den[yi]|disallow|ignorePat", node.key) else "it is ignored"


@rule("misspelled-setting", ERROR, fixable=True)
def misspelled_setting(settings: Settings) -> Iterator[Problem]:
    """A key is a slip for a real one, such as `denied` for `deny`.

    Claude Code ignores keys that it does not know, without a message.
    """
    for node, meant, _ in _unknown_keys(settings):
        if meant and node.value not in ([], {}):
            problem = unknown_key(node, meant, _loss(node), safe=meant in ("deny", "ask") and node.is_list)
            yield problem if _would_be_valid(node, meant) else problem._replace(fix=None)


def _would_be_valid(node: Node, key: str) -> bool:
    """Under its real name, a value of the wrong shape would lose the whole file."""
    data = node.value
    for step in reversed((*node.pointer[:-1], key)):
        data = {step: data} if isinstance(step, str) else [data]
    return all(each.is_lenient for each in violations(Node(node.tree, (), data), "settings"))


@rule("misplaced-setting", ERROR)
def misplaced_setting(settings: Settings) -> Iterator[Problem]:
    """A key stands where Claude Code does not look for it.

    `deny` and `defaultMode` count only inside `permissions`, and `mcpServers` only in `.mcp.json`.
    """
    for node, _, remedy in _unknown_keys(settings):
        if remedy and node.value not in ([], {}):
            yield Problem(node.key_span, f"{code(node.key)} is not read here, so {_loss(node)}", remedy)


@rule("unknown-setting", WARNING)
def unknown_setting(settings: Settings) -> Iterator[Problem]:
    """A key is none that Claude Code is known to read.

    It is ignored without a message. If it is newer than agentlint, or another tool's, add it to `known.keys` in the
    config. Keys that start with `//` or `_` pass as notes.
    """
    for node, meant, remedy in _unknown_keys(settings):
        if not meant and not remedy:
            message = f"{code(node.key)} is no known setting, so it is probably ignored"
            yield Problem(node.key_span, message, "remove it, or add it to `known.keys` in the config")


@rule("setting-ignored-here", ERROR)
def setting_ignored_here(settings: Settings) -> Iterator[Problem]:
    """A project's settings hold what only a user or an organization may set.

    A repository cannot put a session into `bypassPermissions` or `auto`, or set policy such as `deniedModels`.
    """
    for node in (*settings.root.entries, *settings.root["permissions"].entries):
        if node.value and (layer := settings.needed_layer(node)):
            what, span = (
                (f"the mode {code(node.value)}", node.span)
                if node.key == "defaultMode"
                else (code(node.key), node.key_span)
            )
            yield Problem(span, f"{what} is ignored in {settings.layer} settings", f"set it in {_PLACES[layer]}")


def _environment(settings: Settings) -> Iterator[tuple[Node, str]]:
    for node in settings.root["env"].entries:
        if node.text and not re.search(facts.load("settings")["env"]["evaluated"], node.key):
            yield node, node.text


@rule("env-not-expanded", ERROR)
def env_not_expanded(settings: Settings) -> Iterator[Problem]:
    """A value in `env` names a variable.

    Values are set as they are written. With `"PATH": "./bin:$PATH"`, not even `ls` is found.
    """
    for node, text in _environment(settings):
        if found := re.search(r"\$\{[A-Za-z_][\w:-]{0,99}\}|(?<![^:= ])\$[A-Z_][A-Z\d_]++(?![^/:; ])", text):
            effect = (
                "commands are no longer found" if node.key == "PATH" and "PATH" in text else "it stays literal text"
            )
            message = f"{code(found[0])} is not expanded in `env`, so {effect}"
            yield Problem(node.span.find(found[0]), message, "write the value out, or set the variable in your shell")


@rule("env-value-literal", WARNING)
def env_value_literal(settings: Settings) -> Iterator[Problem]:
    """A value in `env` starts with `~`, or is a list, a map or `null`.

    The variable gets the text as it is: `~/x`, `a,b`, `[object Object]` or `null`. Few programs make sense of that.
    """
    for node, text in _environment(settings):
        if re.search(r"(^|:)~(/|$)", text) and "$" not in text:
            yield Problem(
                node.span,
                f"`~` is not expanded in `env`, so {code(node.key)} holds a literal `~`",
                "write the full path",
            )
    for node in settings.root["env"].entries:
        if node.is_map or node.is_list or node.value is None:
            text = (
                "`[object Object]`"
                if node.is_map
                else "its items joined by commas"
                if node.is_list
                else "the text `null`"
            )
            yield Problem(node.span, f"{code(node.key)} is not a string, so it is set to {text}", "write a string")


@rule("directory-not-added", ERROR, fixable=True)
def directory_not_added(settings: Settings) -> Iterator[Problem]:
    """An item of `additionalDirectories` has a variable, a glob or a leading `//`.

    It takes plain paths: `~/x`, `../x` or `/x`. Anything else adds no folder.
    """
    for node in settings.root["permissions"]["additionalDirectories"].items:
        if found := re.search(r"^//|^\$\{?\w+\}?|\*", node.text or ""):
            meant = re.sub(r"^\$\{?HOME\b\}?", "~", re.sub(r"^/(?=/)|(/\*\*?){1,2}$", "", str(node.text)))
            fix = None if re.search(r"[$*]|^$", meant) else edits.set_value(node, meant)
            message = f"{code(found[0])} has no special meaning here, so this adds no working directory"
            yield Problem(node.span, message, fix.title if fix else "write a plain path", fix=fix)


@rule("main-agent-misspelled", ERROR, fixable=True)
def main_agent_misspelled(settings: Settings) -> Iterator[Problem]:
    """The `agent` setting is a near miss of one of the project's agents.

    The session starts without that agent's prompt and tool limits, and says nothing.
    """
    node = settings.root["agent"]
    if node.text and (meant := session_of(settings.document.scope).meant_agent(node.text)):
        message = f"no agent is called {code(node.text)}, so the session runs without it, with every tool"
        yield Problem(node.span, message, f"did you mean {code(meant)}?", fix=edits.set_value(node, meant))


@rule("local-settings-committed", WARNING)
def local_settings_committed(settings: Settings) -> Iterator[Problem]:
    """`.claude/settings.local.json` is tracked by git.

    Claude Code writes each "don't ask again" there, so one person's approvals become everyone's.
    """
    if settings.layer == "local" and settings.document.is_committed:
        remedy = "run `git rm --cached` on it, and move what the team shares to `.claude/settings.json`"
        yield Problem(
            settings.document.source.line(1),
            "these personal settings are tracked by git, so everyone gets them",
            remedy,
        )


def subjects(document: Document) -> Iterator[object]:
    yield settings_of(document)
