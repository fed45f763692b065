"""The header of a Markdown file. Each host finds and parses it in its own way, and fills one of these."""

from collections.abc import Collection

from agentlint.source import Source, Span
from agentlint.syntax.node import Tree


class Header:
    source: Source
    fields: Collection[str]
    """The keys that this kind of file has."""
    header: Span
    """What lies between the fences. Empty if the host finds none."""
    text: str
    """The text of `header`."""
    body: Span
    tree: Tree
    """The fields, or the fault for which there are none."""
