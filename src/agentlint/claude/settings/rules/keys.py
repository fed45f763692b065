"""Keys that a settings file ignores: unknown ones, and known ones in the wrong place."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agentlint import schemas
from agentlint.claude import facts, hooks
from agentlint.claude.hooks.shape import outside
from agentlint.claude.mcp.servers import tool_part
from agentlint.claude.session.session import session_of
from agentlint.claude.settings.merged import merged_settings
from agentlint.claude.settings.settings import Settings
from agentlint.finding import Problem, code
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.rules.violations import unknown_key, violations_as
from agentlint.schemas.validation import Breach, Violation
from agentlint.spelling import fold, respelling
from agentlint.syntax.node import Node, Pointer

rule = RuleGroup("settings")
_PLACES = {
    "local": "`.claude/settings.local.json` or `~/.claude/settings.json`",
    "user": "`~/.claude/settings.json`",
    "flag": "`--settings`",
    "managed": "the organization's managed settings",
}


class IgnoredKey(NamedTuple):
    """With neither `meant` nor `remedy`, nothing is known of it."""

    node: Node
    meant: Pointer | None
    """The key of this file that it stands for."""
    remedy: str | None
    """For a key that is spelled well enough, where it belongs."""


def _ignored_keys(settings: Settings) -> Iterator[IgnoredKey]:
    """Notes and hooks are left out."""
    stray = outside(settings.root) if settings.violations else None
    for violation in settings.violations:
        node = violation.node
        if violation.breach is not Breach.UNKNOWN_KEY or settings.document.scope.knows("keys", node.key):
            continue
        is_note = re.match(r"[/_#$]|(comment|description|note)s?$", node.key)
        holds_hooks = hooks.is_event(node.key) or (
            stray is not None and stray.node.pointer[: len(node.pointer)] == node.pointer
        )
        if is_note or holds_hooks:
            continue
        is_respelled = violation.meant and fold(violation.meant) == fold(node.key)
        if not is_respelled and (misplaced := _misplaced(settings, node)):
            yield misplaced
        elif violation.meant and (is_respelled or not _is_another_thing(violation)):
            yield IgnoredKey(node, (*node.pointer[:-1], violation.meant), None)
        else:
            yield IgnoredKey(node, None, None)


def _is_another_thing(violation: Violation) -> bool:
    """Whether a key only looks like a known one: it holds a map where that holds a number, or the like."""
    node, meant = violation.node, str(violation.meant)
    if node.key in violation.schema.get("x-meant", ()):
        return False
    types = violation.schema["properties"].get(meant, {}).get("type", "")
    holds_several = "object" in types or "array" in types
    return bool(types) and not holds_several and (node.is_map or node.is_list)


def _misplaced(settings: Settings, node: Node) -> IgnoredKey | None:
    top = schemas.load("settings")["properties"]
    permissions, key = top["permissions"], node.key
    if node.pointer[:-1] == ("permissions",) and key in top:
        return IgnoredKey(node, (key,), "move it out of `permissions`, to the top level")
    if node.pointer == ("permissions", "rules") and (node.is_list or node.is_map):
        return IgnoredKey(node, None, "write each as a string, such as `Bash(rm *)`, under `allow`, `ask` or `deny`")
    if len(node.pointer) > 1:
        return None
    outer, dot, inner = key.partition(".")
    if dot and outer in top:
        return IgnoredKey(node, tuple(key.split(".")), f"write {code(inner)} inside the object {code(outer)}")
    if meant := respelling(key, permissions["properties"]) or permissions["x-meant"].get(key):
        remedy = "move it into `permissions`" if meant == key else f"move it into `permissions`, as {code(meant)}"
        return IgnoredKey(node, ("permissions", meant), remedy)
    known = facts.load("settings")
    elsewhere = known["elsewhere"] | (known["elsewhere_for_user"] if settings.layer == "user" else {})
    return IgnoredKey(node, None, elsewhere[name]) if (name := respelling(key, elsewhere)) else None


def _snag(settings: Settings, node: Node, meant: Pointer) -> str:
    """Why renaming or moving a key is not enough, as a clause to follow the remedy."""
    if layer := settings.needed_layer(Node(node.tree, meant, node.value)):
        return f", but it counts only in {_PLACES[layer]}"
    if any(not violation.is_lenient for violation in violations_as(node, meant, "settings")):
        return ", and mend its value too, or the whole file is skipped"
    return ""


def _is_restated(settings: Settings, key: IgnoredKey) -> bool:
    """Whether all that an ignored key says is also said where it counts."""
    value, scope = key.node.value, settings.document.scope
    if key.node.key == "mcpServers" and key.node.is_map:
        return all(tool_part(name) in session_of(scope).servers for name in value)
    if not key.meant:
        return False
    in_force = merged_settings(scope).values(*map(str, key.meant))
    if key.node.is_list:
        return {repr(item) for item in value} <= {repr(item.value) for node in in_force for item in node.items}
    return any(node.value == value for node in in_force[:1])


def _losing_keys(settings: Settings) -> Iterator[IgnoredKey]:
    keys = (key for key in _ignored_keys(settings) if key.meant or key.remedy)
    return (key for key in keys if key.node.value not in ([], {}) and not _is_restated(settings, key))


def _loss(node: Node) -> str:
    return "nothing is denied by it" if re.match(r"(?i)den[yi]|disallow|ignorePat", node.key) else "it is ignored"


@rule("misspelled-setting", ERROR, fixable=True)
def misspelled_setting(settings: Settings) -> Iterator[Problem]:
    """A key is a slip for a real one, such as `denied` for `deny`.

    Claude Code ignores keys that it does not know, without a message.
    """
    for node, meant, remedy in _losing_keys(settings):
        if meant and not remedy:
            name = str(meant[-1])
            problem = unknown_key(node, name, _loss(node), safe=name in ("deny", "ask") and node.is_list)
            if snag := _snag(settings, node, meant):
                problem = problem._replace(help=f"write {code(name)}{snag}", fix=None)
            yield problem


@rule("misplaced-setting", ERROR)
def misplaced_setting(settings: Settings) -> Iterator[Problem]:
    """A key stands where Claude Code does not look for it.

    `deny` and `defaultMode` count only inside `permissions`, and `mcpServers` only in `.mcp.json`.
    """
    for node, meant, remedy in _losing_keys(settings):
        if remedy:
            snag = _snag(settings, node, meant) if meant else ""
            yield Problem(node.key_span, f"{code(node.key)} is not read here, so {_loss(node)}", remedy + snag)


@rule("unknown-setting", WARNING)
def unknown_setting(settings: Settings) -> Iterator[Problem]:
    """A key is none that Claude Code is known to read.

    It is ignored without a message. If it is newer than agentlint, or another tool's, add it to `known.keys` in the
    config. Keys that start with `//` or `_` pass as notes.
    """
    for node, meant, remedy in _ignored_keys(settings):
        if not meant and not remedy:
            message = f"{code(node.key)} is no known setting, so it is probably ignored"
            yield Problem(node.key_span, message, "remove it, or add it to `known.keys` in the config")


@rule("setting-ignored-here", ERROR)
def setting_ignored_here(settings: Settings) -> Iterator[Problem]:
    """A project's settings hold what only a user or an organization may set.

    A repository cannot put a session into `bypassPermissions` or `auto`, or set policy such as `deniedModels`. Under
    `env` it cannot turn on telemetry, or move folders such as `HOME` and `TMPDIR`. If the folder is a copy of
    someone's `~/.claude`, name it as `user-folder` in the config.
    """
    root = settings.root
    for node in (*root.entries, *root["permissions"].entries, *root["env"].entries):
        is_off = not node.value or (node.parent.key == "env" and str(node.value).lower() in ("0", "false", "none"))
        if is_off or not (layer := settings.needed_layer(node)):
            continue
        if node.key == "defaultMode":
            message = f"the mode {code(node.value)} is ignored in {settings.layer} settings"
            yield Problem(node.span, message, "remove it, and pass `--permission-mode` to the sessions that need it")
        else:
            remedy = f"remove it, or set it for every project in {_PLACES[layer]}"
            if layer == "local" or node.parent.key == "env":
                remedy = (
                    f"set it in {_PLACES[layer]}" if layer == "local" else "set it in the shell that starts Claude Code"
                )
            yield Problem(node.key_span, f"{code(node.key)} is ignored in {settings.layer} settings", remedy)
