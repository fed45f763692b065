"""What it costs when a file, or a file's header, gives Claude Code nothing."""

import re

from agentlint.claude import kinds
from agentlint.finding import count
from agentlint.project.document import Document
from agentlint.syntax.node import Cause


def of_file(document: Document) -> str:
    if not document.is_native and document.kind not in (kinds.HOOKS, kinds.MCP):
        return "the plugin's host cannot use it"
    if document.kind is not kinds.SETTINGS:
        return document.kind.loss
    # The file may not parse, so the rules are counted in its text.
    listed = re.search(r'"deny"\s*:\s*\[((?:"(?:[^"\\\n]++|\\.)*+"|[^\]"])*+)', document.source.text)
    denials = len(re.findall(r'"(?:[^"\\\n]++|\\.)*+"', listed[1])) if listed else 0
    return document.kind.loss + (f", with its {count(denials, 'deny rule')}" if denials else "")


def of_fault(document: Document) -> str:
    """What the document's own fault costs. Most definitions still load without their header, and that fails open."""
    if not document.frontmatter or (document.fault and document.fault.cause is Cause.TOO_LARGE):
        return of_file(document)
    if document.kind is kinds.AGENT:
        return "this agent loads with every tool and no description" if document.scope.is_plugin else of_file(document)
    if "\ndisable-model-invocation:" in document.source.text:
        return "every field is lost, and the model may run this by itself"
    return "every field is lost" + (", and the model never sees this" if document.scope.is_plugin else "")
