"""Parses each kind of file as Codex does."""

from agentlint import schemas
from agentlint.agent_files.encoding import unless_utf8
from agentlint.codex import kinds
from agentlint.project.document import Document
from agentlint.source import Source
from agentlint.syntax.json import read_utf8_json
from agentlint.syntax.node import Pointer, Tree


def read(document: Document, source: Source) -> Tree:
    if document.kind.syntax == "toml":
        from agentlint.syntax.toml import read_toml

        return unless_utf8(source) or read_toml(source)
    tree = read_utf8_json(source, takes_mark=document.kind is kinds.APPS)
    if tree.has_repeats and refused_repeats(tree, str(document.kind.schema)):
        tree.has_repeats = False  # The last value does not win, so Codex's own rule words it.
    return tree


def refused_repeats(tree: Tree, schema: str) -> list[Pointer]:
    """The fields that are given twice. Codex passes over a repeated key only if it does not know it."""

    def is_field(pointer: Pointer) -> bool:
        here = schemas.load(schema)
        for step in pointer:
            here = here.get("items", {}) if isinstance(step, int) else here.get("properties", {}).get(step, {})
        return bool(here)

    return [pointer for pointer in dict(tree.layout.repeats) if is_field(pointer)]
