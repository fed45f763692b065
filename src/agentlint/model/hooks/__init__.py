"""Hooks, wherever they stand."""

from collections.abc import Iterator

from agentlint.project.document import Document


def voids_owner(document: Document) -> bool:
    """Whether the document's hooks are so malformed that Claude Code drops the agent, settings file or plugin."""
    return False


def subjects(document: Document) -> Iterator[object]:
    yield from ()
