"""Hooks, wherever they stand. An Owner has a Section for each event, which has Groups, which have Handlers."""

from collections.abc import Iterator

from agentlint.claude.hooks.events import is_event
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.owner import Owner, owners
from agentlint.claude.hooks.section import Group, Section
from agentlint.project.document import Document

__all__ = ["Group", "Handler", "Owner", "Section", "handlers", "is_event", "subjects", "voids_owner"]


def voids_owner(document: Document) -> bool:
    """Whether the document's hooks are so malformed that Claude Code drops the agent, settings file or plugin."""
    return any(owner.is_void for owner in owners(document))


def handlers(document: Document) -> list[Handler]:
    """Every handler under a known event, live or not. `handler.owner.agent` tells the agents of one file apart."""
    return [subject for subject in subjects(document) if isinstance(subject, Handler)]


def subjects(document: Document) -> Iterator[object]:
    for owner in owners(document):
        yield owner
        for section in owner.sections:
            yield section
            for group in section.groups:
                yield group
                yield from group.handlers
