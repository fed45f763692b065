"""Settings."""

from collections.abc import Iterator

from agentlint.project.document import Document


def subjects(document: Document) -> Iterator[object]:
    yield from ()
