"""Hooks, wherever they stand. A HookOwner has a Section for each event, then MatcherGroups, then Handlers."""

from collections.abc import Iterator

from agentlint.claude.hooks.events import is_event
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.owner import HookOwner, owners
from agentlint.claude.hooks.section import MatcherGroup, Section
from agentlint.project.document import Document

__all__ = ["Handler", "HookOwner", "MatcherGroup", "Section", "handlers", "is_event", "subjects", "voids_owner"]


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
