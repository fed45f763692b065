"""Workflow scripts that do not load."""

import re
from collections.abc import Iterator

from agentlint.claude.instructions.workflows import DECLARATION, meta_of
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
    source = document.source
    declared = re.search(DECLARATION, source.text)
    if document.subfolders or not document.name.endswith(".js"):
        if declared:
            message = "only the `.js` files directly in `workflows/` are read, so this workflow will not load"
            yield Problem(source.line_at(declared.start()), message, "move or rename it")
    elif (meta := meta_of(document)).fault and not document.fault and (declared or not document.scope.is_plugin):
        remedy = 'start the file with `export const meta = { name: "...", description: "..." }`'
        yield Problem(source.line_at(meta.offset), f"{meta.fault}, so this workflow will not load", remedy)
