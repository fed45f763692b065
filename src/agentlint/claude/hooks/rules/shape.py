"""How hooks are nested and spelled."""

import re
from collections.abc import Iterator

from agentlint import schemas
from agentlint.claude import facts, kinds
from agentlint.claude.hooks.blocks import fatal
from agentlint.claude.hooks.events import event, is_event, meant_event
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.owner import HookOwner
from agentlint.claude.hooks.rules.declaring import rule
from agentlint.claude.hooks.section import MatcherGroup
from agentlint.claude.hooks.shape import Loss, MistakeKind, ShapeMistake
from agentlint.finding import Problem, code
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING
from agentlint.rules.violations import explain
from agentlint.schemas.validation import Breach, Violation, violations
from agentlint.spelling import near_miss


def _of(owner: HookOwner, *wanted: MistakeKind) -> Iterator[ShapeMistake]:
    return (each for each in owner.block.mistakes if each.kind in wanted)


@rule("malformed-hook", ERROR, fixable=True)
def malformed_hook(owner: HookOwner) -> Iterator[Problem]:
    """An event, a group or a handler has a value of the wrong type, or lacks a field.

    Under most events Claude Code skips that one entry. Under `PreToolUse`, `PermissionRequest` and
    `PreSkillShellCommand` it refuses the whole settings file, agent or plugin, deny rules included.
    """
    for each in _of(owner, MistakeKind.MALFORMED):
        is_blank_event = each.loss is Loss.EVENT and each.node.value is None
        if each.violation and not is_blank_event:
            yield explain(each.violation, owner.describe(each.loss))


@rule("hook-without-group", ERROR)
def hook_without_group(owner: HookOwner) -> Iterator[Problem]:
    """A handler stands directly under its event.

    An event lists groups, and each group has a `hooks` list of handlers, even where it needs no matcher.
    """
    for each in _of(owner, MistakeKind.FLAT):
        field = next(entry for entry in each.node.entries if entry.key in ("type", "command", "prompt", "url"))
        message = f"this handler is not inside a `hooks` list, so {owner.describe(each.loss)}"
        yield Problem(field.key_span, message, 'write `{"matcher": ..., "hooks": [{"type": ..., "command": ...}]}`')


@rule("misplaced-hooks", ERROR)
def misplaced_hooks(owner: HookOwner) -> Iterator[Problem]:
    """Events stand outside `hooks`, or one level too deep within it.

    Settings, frontmatter and hooks.json take one `hooks` key around the events. In plugin.json that key is the field
    itself, so the wrapper from hooks.json is one too many. A misplaced guard takes its whole owner down.
    """
    for each in _of(owner, MistakeKind.OUTSIDE, MistakeKind.WRAPPED):
        key, loss = code(each.node.key), owner.describe(each.loss)
        if each.kind is MistakeKind.WRAPPED:
            message, remedy = f"the events are wrapped in an extra {key}", "put them directly under `hooks`"
        elif is_event(each.node.key):
            message, remedy = f"{key} stands outside `hooks`", "put the events under a top-level `hooks` key"
        else:
            message, remedy = f"{key} is not under an event in `hooks`", 'write `"hooks": {"EVENT": [GROUP]}`'
        yield Problem(each.node.key_span, f"{message}, so {loss}", remedy)


def _is_surely_wrong(each: ShapeMistake) -> bool:
    """A note costs nothing, and a name in the style of the others may be a new event."""
    is_harmless = re.match(r"[_/#$]|(comment|description|note)s?$", each.node.key) or not each.node.value
    is_plausible = re.fullmatch(r"([A-Z][a-z]+)+", each.node.key[:80]) and not meant_event(each.node.key)
    return each.loss is Loss.OWNER or not (is_harmless or is_plausible or each.node.value is True)


@rule("unknown-hook-event", ERROR, fixable=True)
def unknown_hook_event(owner: HookOwner) -> Iterator[Problem]:
    """An event is misspelled, or belongs to another product.

    Names are case-sensitive. Claude Code skips the entry, and only the debug log says so.
    """
    for each in filter(_is_surely_wrong, _of(owner, MistakeKind.UNKNOWN_EVENT)):
        node, meant = each.node, meant_event(each.node.key)
        # A guess such as `PreCommit` also needs a matcher, so only a slip is mended.
        is_slip = meant and near_miss(node.key, [meant])
        remedy = f"did you mean `{meant}`?" if meant else "name an event, such as `PreToolUse` or `Stop`"
        if meant and not is_slip and event(meant).compared == "tool":
            remedy += " It fires for every call that its matcher and `if` let through"
        # Under a guard event, a malformed group would take the whole file down.
        is_sound = not fatal(violations(node, "hooks#/$defs/groups"))
        if meant and not is_sound:
            remedy += " Its groups are malformed too: mend them first"
        fix = edits.rename_key(node, meant) if meant and is_slip and is_sound else None
        yield Problem(
            node.key_span, f"{code(node.key)} is not an event, so {owner.describe(each.loss)}", remedy, fix=fix
        )


@rule("unfamiliar-hook-event", WARNING)
def unfamiliar_hook_event(owner: HookOwner) -> Iterator[Problem]:
    """An entry of `hooks` is no event that agentlint knows, or holds nothing.

    Claude Code skips it as an invalid setting, unless the event is newer than agentlint.
    """
    for each in _of(owner, MistakeKind.UNKNOWN_EVENT):
        if not _is_surely_wrong(each):
            message = f"{code(each.node.key)} is no event that agentlint knows, so Claude Code probably skips it"
            yield Problem(each.node.key_span, message, "remove it, or add it to `known.events` in the config")
    for section in owner.sections if owner.document.kind not in (kinds.AGENTS_JSON, kinds.MARKETPLACE) else ():
        if section.node.value is None:
            message = f"`{section.node.key}` holds nothing, so Claude Code skips it"
            yield Problem(section.node.key_span, message, "list its groups below it, or remove it")


def _unknown_keys(group: MatcherGroup) -> Iterator[tuple[Violation, bool]]:
    """Each ignored key of a group and its handlers, and whether the hook runs more widely for it."""
    holders: list[MatcherGroup | Handler] = [] if group.is_flat else [group, *group.handlers]
    for each in (violation for holder in holders if not holder.faults for violation in holder.violations):
        key, value = each.node.key, each.node.value
        asks_nothing = value in ("", "*", ".*", None) or (key, value) in (("enabled", True), ("disabled", False))
        if each.breach is Breach.UNKNOWN_KEY and not asks_nothing and not group.owner.scope.knows("keys", key):
            is_restated = key == "matcher" and value == group.matcher.text
            if not is_restated:
                yield each, key in facts.load("hooks")["narrowing_keys"] or each.meant == "matcher"


@rule("hook-filter-ignored", ERROR, fixable=True)
def hook_filter_ignored(group: MatcherGroup) -> Iterator[Problem]:
    """A key that should narrow a hook or switch it off is unknown, or stands at the wrong level.

    `matcher` belongs on the group and `if` on the handler, and there is no `enabled`. Claude Code ignores other keys,
    so the hook runs more widely than it says.
    """
    for violation, widens in _unknown_keys(group):
        node, remedy = violation.node, facts.load("hooks")["narrowing_keys"].get(violation.node.key)
        if widens:
            fix = edits.rename_key(node, "matcher") if not remedy and node.text else None
            message = f"{code(node.key)} is ignored here, so the hook runs regardless of it"
            yield Problem(node.key_span, message, remedy or "write `matcher`, with one string", fix=fix)


@rule("hook-key-ignored", WARNING, fixable=True)
def hook_key_ignored(group: MatcherGroup) -> Iterator[Problem]:
    """A group or a handler has a key that promises behaviour and does nothing, such as `env`, `cwd` or a misspelling.

    Labels such as `description` are left alone.
    """
    fields = schemas.load("hooks#/$defs/command")["properties"]
    for violation, widens in _unknown_keys(group):
        node = violation.node
        remedy = facts.load("hooks")["unsupported_keys"].get(node.key)
        if not remedy and node.key in fields:
            is_on_group = node.pointer[:-1] == group.node.pointer
            remedy = "move it into each handler" if is_on_group else "only a `command` handler takes it"
        if not widens and (remedy or violation.meant):
            problem = explain(violation, "it is ignored")
            yield problem._replace(help=remedy, fix=None) if remedy else problem
