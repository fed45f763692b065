"""The `hooks` of one file or entry as Claude Code validates them, before any of them has a meaning."""

from collections.abc import Iterator
from functools import cached_property

from agentlint.claude import kinds
from agentlint.claude.hooks import shape
from agentlint.claude.hooks.events import event, is_event, is_type
from agentlint.claude.hooks.shape import Loss, MistakeKind, ShapeMistake
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.schemas.validation import Breach, Violation, violations
from agentlint.syntax.node import Node, Pointer

_MANIFESTS = (kinds.PLUGIN, kinds.MARKETPLACE)
_WITH_HOOKS = (*_MANIFESTS, kinds.SETTINGS, kinds.HOOKS, kinds.AGENT, kinds.AGENTS_JSON, kinds.SKILL, kinds.COMMAND)


def is_flat(group: Node) -> bool:
    """Whether a handler stands where this group belongs."""
    return not group["hooks"] and any(group[key] for key in ("type", "command", "prompt", "url"))


def fatal(found: list[Violation]) -> list[Violation]:
    """The violations for which Claude Code drops a group or a handler."""
    return [each for each in found if each.breach is not Breach.UNKNOWN_KEY]


class HookBlock:
    """`root` is the map that holds, or should hold, the `hooks` key. `stray` is about hooks beside that key."""

    def __init__(self, document: Document, root: Node, stray: ShapeMistake | None = None) -> None:
        self.document = document
        self.root = root
        self.node = root["hooks"]
        self._stray = stray
        self._violations: dict[Pointer, list[Violation]] = {}

    @cached_property
    def _maps(self) -> list[Node]:
        """The maps of events. A manifest may list several, among paths."""
        nodes = self.node.one_or_many if self.document.kind in _MANIFESTS else [self.node]
        return [node for node in nodes if node.is_map]

    @cached_property
    def events(self) -> list[Node]:
        """The entries whose key is a known event."""
        return [entry for events in self._maps for entry in events.entries if is_event(entry.key)]

    def group_violations(self, group: Node) -> list[Violation]:
        return self._validated(group, "group", ["hooks"] if group["hooks"].is_list else [])

    def handler_violations(self, handler: Node) -> list[Violation]:
        handler_type = handler["type"].text
        return self._validated(handler, handler_type if handler_type and is_type(handler_type) else "handler", [])

    def _validated(self, node: Node, definition: str, skipped: list[str]) -> list[Violation]:
        if node.pointer not in self._violations:
            self._violations[node.pointer] = violations(node, f"hooks#/$defs/{definition}", skipped)
        return self._violations[node.pointer]

    @cached_property
    def mistakes(self) -> list[ShapeMistake]:
        found = list(self._around_events())
        for entry in self.events:
            is_guard = event(entry.key).is_in("guards") and entry.value is not None
            found += (each._replace(loss=Loss.OWNER) if is_guard else each for each in self._under_event(entry))
        # These two forms forgive nothing within `hooks`.
        if self.document.kind in (kinds.AGENTS_JSON, kinds.MARKETPLACE):
            found = [each._replace(loss=Loss.OWNER) for each in found]
        return [self._stray, *found] if self._stray else found

    @cached_property
    def is_void(self) -> bool:
        """Whether Claude Code drops the whole agent, settings file or plugin."""
        return any(each.loss is Loss.OWNER for each in self.mistakes)

    @cached_property
    def loses_all_hooks(self) -> bool:
        return any(each.loss >= Loss.ALL_HOOKS for each in self.mistakes)

    def _around_events(self) -> Iterator[ShapeMistake]:
        kind, node = self.document.kind, self.node
        if kind is kinds.HOOKS:
            yield from self._in_hooks_file()
        if not self._maps and kind not in _MANIFESTS and (loss := self._loss_if_no_map()):
            yield from (ShapeMistake(MistakeKind.MALFORMED, node, loss, each) for each in violations(node, "hooks"))
        for events in self._maps:
            if shape.is_group(events) and (events["matcher"] or node.is_list):
                yield ShapeMistake(MistakeKind.OUTSIDE, events["hooks"], Loss.OWNER)
            elif events["command"].text and not any(map(is_event, events.value)):
                yield ShapeMistake(MistakeKind.OUTSIDE, events["command"], Loss.HANDLER)
            else:
                for entry in events.entries:
                    if not is_event(entry.key) and not self.document.scope.knows("events", entry.key):
                        yield shape.unknown(entry)

    def _in_hooks_file(self) -> Iterator[ShapeMistake]:
        loss = Loss.OWNER if any(map(shape.is_group, self.root.items)) else Loss.ALL_HOOKS
        yield from _malformed(violations(self.root, "hooks#/$defs/file"), loss)
        if not (self.node or self._stray or self.root["modules"]):
            holders = (entry for entry in self.root.entries if entry.value and (entry.is_map or entry.is_list))
            if holder := next(holders, None):
                yield ShapeMistake(MistakeKind.OUTSIDE, holder, Loss.ALL_HOOKS)

    def _loss_if_no_map(self) -> Loss | None:
        """None where `hooks` is absent, or blank and harmless."""
        node, is_strict = self.node, self.document.kind in (kinds.AGENT, kinds.AGENTS_JSON, kinds.HOOKS)
        if not node or not (node.value or (is_strict and node.is_list) or self.document.kind is kinds.AGENTS_JSON):
            return None
        return Loss.OWNER if is_strict or any(item.is_map for item in node.items) else Loss.ALL_HOOKS

    def _under_event(self, entry: Node) -> Iterator[ShapeMistake]:
        if not entry.is_list:
            for violation in violations(entry, "hooks#/$defs/groups"):
                yield ShapeMistake(MistakeKind.MALFORMED, entry, Loss.EVENT, violation)
        for group in entry.items:
            if is_flat(group):
                yield ShapeMistake(MistakeKind.FLAT, group, Loss.GROUP)
            else:
                yield from _malformed(fatal(self.group_violations(group)), Loss.GROUP)
            for handler in group["hooks"].items:
                yield from _malformed(fatal(self.handler_violations(handler)), Loss.HANDLER)


def _malformed(found: list[Violation], loss: Loss) -> list[ShapeMistake]:
    return [ShapeMistake(MistakeKind.MALFORMED, each.node, loss, each) for each in found]


@kept
def hook_blocks(document: Document) -> list[HookBlock]:
    """Empty for a document without hooks. A plugin's agent has none, whatever it says."""
    kind, root = document.kind, document.root
    if kind not in _WITH_HOOKS or not document.is_native or (kind is kinds.AGENT and document.scope.is_plugin):
        return []
    if kind in (kinds.AGENTS_JSON, kinds.MARKETPLACE):
        roots = root.entries if kind is kinds.AGENTS_JSON else root["plugins"].items
        return [HookBlock(document, each) for each in roots if each["hooks"]]
    stray = shape.outside(root)
    return [HookBlock(document, root, stray)] if stray or root["hooks"] or (root and kind is kinds.HOOKS) else []


def voids_owner(document: Document) -> bool:
    """Whether the document's hooks are so malformed that Claude Code drops the agent, settings file or plugin."""
    return any(block.is_void for block in hook_blocks(document))
