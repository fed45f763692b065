"""Parses each kind of file as Claude Code does."""

from agentlint import schemas
from agentlint.claude import kinds
from agentlint.project.document import Document
from agentlint.source import Source
from agentlint.syntax.header import Header
from agentlint.syntax.json import read_json, read_utf8_json
from agentlint.syntax.node import Tree

_SENT_AS_UTF8 = (kinds.INSTRUCTIONS, kinds.RULE, kinds.IMPORTED, kinds.OUTPUT_STYLE)


def read(document: Document, source: Source) -> Header | Tree:
    kind = document.kind
    if kind in _SENT_AS_UTF8 and not source.encoding.startswith("utf-8"):
        from agentlint.syntax.header_faults import not_found

        return Tree(source, fault=not_found(source, ()))
    if kind.has_header:
        from agentlint.claude.frontmatter.reading import Frontmatter

        return Frontmatter(source, schemas.load(str(kind.schema))["properties"])
    if kind.syntax == "text":
        return Tree(source)
    if kind is kinds.SETTINGS and not source.text.strip():
        return Tree(source, {}, is_json=True)
    if kind is kinds.SETTINGS and source.data.startswith(b"\xff\xfe"):  # UTF-16, as PowerShell writes it.
        return read_json(source)
    is_strict = kind in (kinds.HOOKS, kinds.MCP) and document.scope.is_plugin and document.is_native
    return read_utf8_json(source, takes_mark=not is_strict)
