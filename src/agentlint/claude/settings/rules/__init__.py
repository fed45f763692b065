"""The keys and values of a settings file."""

from collections.abc import Iterator

from agentlint.claude.settings.rules import environment, keys, marketplaces, values
from agentlint.claude.settings.settings import settings_of
from agentlint.project.document import Document

__all__ = ["environment", "keys", "marketplaces", "subjects", "values"]


def subjects(document: Document) -> Iterator[object]:
    yield settings_of(document)
