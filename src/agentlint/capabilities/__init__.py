"""What a set-up allows, and what a change to its files does to that, whichever host reads them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from agentlint.project.document import Document

if TYPE_CHECKING:
    from agentlint.capabilities.change import Change


def changes(before: Sequence[Document], after: Sequence[Document]) -> "list[Change]":
    """By holder, with what widens first."""
    from agentlint.capabilities.change import in_order
    from agentlint.capabilities.comparison import changes_between
    from agentlint.capabilities.pairing import pairs
    from agentlint.capabilities.snapshot import snapshot

    return in_order(list(changes_between(*pair)) for pair in pairs(snapshot(before), snapshot(after)))
