"""What it costs when a file, or a file's header, gives Claude Code nothing."""

import re
from typing import NamedTuple

from agentlint.finding import count
from agentlint.project.document import Document, Kind
from agentlint.syntax.node import Cause, Fault


class Unparsed(NamedTuple):
    """A document that gives no data."""

    document: Document
    fault: Fault


class Repeats(NamedTuple):
    """A document in which a later key replaces an earlier one."""

    document: Document


_LOSSES = {
    Kind.AGENT: "this agent will not load",
    Kind.AGENTS_JSON: "Claude Code will refuse `--agents` and exit",
    Kind.SKILL: "this skill will not load",
    Kind.COMMAND: "this command will not load",
    Kind.PLUGIN: "the whole plugin will not load",
    Kind.MARKETPLACE: "the marketplace cannot be added",
    Kind.HOOKS: "none of these hooks will run",
    Kind.MCP: "none of these servers will start",
    Kind.LSP: "none of these language servers will start",
    Kind.MONITORS: "none of these monitors will start",
}


def of_file(document: Document) -> str:
    if not document.scope.is_claude and document.kind not in (Kind.HOOKS, Kind.MCP):
        return "the plugin's host cannot use it"
    if document.kind is not Kind.SETTINGS:
        return _LOSSES.get(document.kind, "it is not read")
    # The file may not parse, so the rules are counted in its text.
    listed = re.search(r'"deny"\s*:\s*\[((?:"(?:[^"\\\n]++|\\.)*+"|[^\]"])*+)', document.source.text)
    denials = len(re.findall(r'"(?:[^"\\\n]++|\\.)*+"', listed[1])) if listed else 0
    return "the whole file is skipped" + (f", with its {count(denials, 'deny rule')}" if denials else "")


def of_fault(document: Document) -> str:
    """What the document's own fault costs. Most definitions still load without their header, and that fails open."""
    if not document.frontmatter or (document.fault and document.fault.cause is Cause.TOO_LARGE):
        return of_file(document)
    if document.kind is Kind.AGENT:
        return "this agent loads with every tool and no description" if document.scope.is_plugin else of_file(document)
    if "\ndisable-model-invocation:" in document.source.text:
        return "every field is lost, and the model may run this by itself"
    return "every field is lost" + (", and the model never sees this" if document.scope.is_plugin else "")
