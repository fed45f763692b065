"""All the rules about hooks, and what they visit."""

from collections.abc import Iterator

from agentlint.claude.hooks.owner import owners
from agentlint.claude.hooks.rules import (
    commands,
    conditions,
    early_exits,
    excess,
    fields,
    hazards,
    inputs,
    loading,
    matcher_names,
    matchers,
    messages,
    outputs,
    placement,
    reasons,
    scripts,
    shape,
    statuses,
)
from agentlint.project.document import Document

__all__ = [
    "commands",
    "conditions",
    "early_exits",
    "excess",
    "fields",
    "hazards",
    "inputs",
    "loading",
    "matcher_names",
    "matchers",
    "messages",
    "outputs",
    "placement",
    "reasons",
    "scripts",
    "shape",
    "statuses",
    "subjects",
]


def subjects(document: Document) -> Iterator[object]:
    for owner in owners(document):
        yield owner
        for section in owner.sections:
            yield section
            for group in section.groups:
                yield group
                yield from group.handlers
