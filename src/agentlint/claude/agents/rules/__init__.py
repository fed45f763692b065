"""Agents: whether they load, their keys, their tools, their modes and their prompts."""

from collections.abc import Iterator

from agentlint.claude.agents.agent import agents
from agentlint.claude.agents.rules import (
    advice,
    fields,
    loading,
    main_agent,
    modes,
    preloads,
    prompt,
    tool_lists,
    tool_names,
)
from agentlint.project.document import Document

__all__ = [
    "advice",
    "fields",
    "loading",
    "main_agent",
    "modes",
    "preloads",
    "prompt",
    "subjects",
    "tool_lists",
    "tool_names",
]


def subjects(document: Document) -> Iterator[object]:
    yield from agents(document)
