"""MCP servers, wherever they stand."""

from collections.abc import Iterator

from agentlint.project.document import Document


def voids_owner(document: Document) -> bool:
    """Whether a manifest's inline servers are so malformed that Claude Code drops the plugin."""
    return False


def subjects(document: Document) -> Iterator[object]:
    yield from ()
