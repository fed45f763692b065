"""Hooks, wherever they stand: their shape, their place, their matchers, their commands and their code."""

from collections.abc import Iterator

from agentlint.claude.hooks import hook_blocks
from agentlint.project.document import Document

LATE_RULES = ("agentlint.claude.hooks.rules.everything",)


def subjects(document: Document) -> Iterator[object]:
    """Most files have no hooks, and are spared the import of the model and the rules."""
    if hook_blocks(document):
        from agentlint.claude.hooks.rules import everything

        yield from everything.subjects(document)
