"""Codex and Copilot CLI refuse a file with even one byte that is not UTF-8."""

from agentlint.source import Source, Span
from agentlint.syntax.node import Cause, Fault, Tree


def unless_utf8(source: Source) -> Tree | None:
    """The tree without data that such a file gives. None for a file that is UTF-8."""
    try:
        source.data.decode()
    except UnicodeDecodeError:
        at = max(source.text.find("\ufffd"), 0)
        fault = Fault(Cause.ENCODING, Span(source, at, at + 1), "the file is not valid UTF-8", "save it as UTF-8")
        return Tree(source, fault=fault)
    return None
