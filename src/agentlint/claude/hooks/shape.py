"""Mistakes in how hooks are nested and spelled, and what each one costs."""

from collections.abc import Iterator
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from agentlint.claude import facts
from agentlint.claude.hooks.events import event, is_event
from agentlint.schemas.validation import Violation
from agentlint.syntax.node import Node


class Loss(IntEnum):
    """What Claude Code drops for a mistake, from the least to the most."""

    HANDLER = auto()
    GROUP = auto()
    EVENT = auto()
    ALL_HOOKS = auto()
    OWNER = auto()


class MistakeKind(Enum):
    MALFORMED = auto()
    FLAT = auto()  # A handler stands where a group belongs.
    UNKNOWN_EVENT = auto()
    OUTSIDE = auto()  # Hooks stand outside `hooks`.
    WRAPPED = auto()  # Hooks stand one level too deep.


class ShapeMistake(NamedTuple):
    kind: MistakeKind
    node: Node
    loss: Loss
    violation: Violation | None = None


def is_group(node: Node) -> bool:
    return node["hooks"].is_list and bool(node["hooks"].value)


def strays(node: Node) -> Iterator[tuple[Node, bool]]:
    """The hooks at or below an entry that is no place for them, and whether Claude Code takes each for a guard.

    It does so for any group that is not plainly under another event, and refuses the owner rather than lose a guard.
    """
    if is_event(node.key) and isinstance(node.pointer[-1], str):
        is_guard = event(node.key).is_in("guards")
        if node.value and (is_guard or any(item.is_map for item in node.one_or_many)):
            yield node, is_guard
    elif is_group(node):
        yield (node if isinstance(node.pointer[-1], str) else node.parent), True
    else:
        for child in node.entries or node.items:
            if child.is_map or child.is_list or is_event(child.key):
                yield from strays(child)


def outside(root: Node) -> ShapeMistake | None:
    """The worst of the hooks that stand beside `hooks`, or under another key. They are one mistake."""
    found: list[tuple[Node, bool]] = []
    for key, value in root.value.items() if root.is_map else ():
        # This runs on every definition, and nearly all hold only strings and lists of them.
        is_nested = type(value) is dict or (type(value) is list and any(type(item) is dict for item in value))
        if key != "hooks" and (is_nested or is_event(key)):
            below = [stray for stray in strays(root[key]) if stray[1] or is_event(key)]
            if below and key not in facts.load("hooks")["free_keys"]:
                found += below
    if not found:
        return None
    node, is_guard = max(found, key=lambda stray: stray[1])
    return ShapeMistake(MistakeKind.OUTSIDE, node, Loss.OWNER if is_guard else Loss.EVENT)


def unknown(entry: Node) -> ShapeMistake:
    """An entry of the event map whose key is no event."""
    inside = list(strays(entry)) if entry.is_map else []
    loss = Loss.OWNER if any(is_guard for _, is_guard in inside) else Loss.EVENT
    is_wrapper = any(node.pointer != entry.pointer for node, _ in inside)
    return ShapeMistake(MistakeKind.WRAPPED if is_wrapper else MistakeKind.UNKNOWN_EVENT, entry, loss)
