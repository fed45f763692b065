"""Workflow scripts that do not load."""

import re
from collections.abc import Iterator

from agentlint.claude.instructions.workflows import DECLARATION, MISPLACED, meta_of
from agentlint.finding import Problem
from agentlint.project.document import Document
from agentlint.rules.registry import WARNING, RuleGroup

rule = RuleGroup("instructions")


@rule("workflow-not-loaded", WARNING)
def workflow_not_loaded(document: Document) -> Iterator[Problem]:
    """A script in `workflows/` is skipped.

    It must be a `.js` file directly in that folder, and start with `export const meta = {...}`: a pure literal with a
    `name` and a `description`. A plugin's script that has no `meta` at all is taken for a helper.
    """
    source, meta = document.source, meta_of(document)
    may_be_helper = meta.fault == MISPLACED or document.scope.is_plugin
    if meta.fault and source.text.strip() and (not may_be_helper or re.search(DECLARATION, source.text)):
        remedy = 'start the file with `export const meta = { name: "...", description: "..." }`'
        message = f"{meta.fault}, so this workflow will not load"
        yield Problem(source.line_at(meta.offset), message, "move or rename it" if meta.fault == MISPLACED else remedy)
