"""`# agentlint: ignore[rule-id]` comments in a Markdown file's header."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from agentlint.source import Span
from agentlint.syntax.header import Header

_COMMENT = r"(?i)(?<!\S)#[ \t]*agentlint(?:[ \t]*:|[ \t-]+(?:ignore|disable))[^\r\n]*"
_WELL_FORMED = r"#[ \t]*agentlint:[ \t]*ignore\[([^\]]*)\]"


class Comment(NamedTuple):
    span: Span
    stands_alone: bool
    names: list[Span]
    """The rule ids. None at all if the comment is malformed."""
    lines: range
    """Those of the next key and its value."""


def comments(frontmatter: Header) -> list[Comment]:
    if "agentlint" not in frontmatter.text:
        return []
    header, source = frontmatter.header, frontmatter.source
    texts, rows, found = _texts(frontmatter), list(_rows(header)), []
    extent = cache(lambda index: _extent(rows, index))
    for match in re.compile(_COMMENT).finditer(source.text, header.start, header.end):
        before = bisect_right(texts, (match.start(), 0))
        if before and match.start() < texts[before - 1][1]:
            continue
        span = Span(source, *match.span())
        stands_alone = not source.text[source.line(span.line).start : span.start].strip()
        lines = extent(bisect_right(rows, span.line, key=lambda row: row.number))
        found.append(Comment(span, stands_alone, list(_names(span)), lines))
    return found


def _texts(frontmatter: Header) -> list[tuple[int, int]]:
    """The quoted and block strings, in which a `#` starts no comment."""
    extents = (node.extent for node in frontmatter.tree.root.strings)
    return sorted((extent.start, extent.end) for extent in extents if extent.text.startswith(("'", '"', "|", ">")))


def _names(comment: Span) -> Iterator[Span]:
    if match := re.compile(_WELL_FORMED).match(comment.source.text, comment.start, comment.end):
        for name in re.compile(r"[^\s,]+").finditer(comment.source.text, *match.span(1)):
            yield Span(comment.source, *name.span())


class _Row(NamedTuple):
    """A line that is neither blank nor a comment."""

    number: int
    indent: int
    is_item: bool


def _rows(header: Span) -> Iterator[_Row]:
    for number in range(header.line, header.source.position(header.end)[0] + 1):
        line = header.source.line(number)
        if line.start < header.end and (content := line.text.lstrip()) and not content.startswith("#"):
            yield _Row(number, len(line.text) - len(content), content.startswith("- "))


def _extent(rows: list[_Row], index: int) -> range:
    """A row's line, and those that are indented under it. A key's list need not be indented."""
    if index == len(rows):
        return range(0)
    first = last = rows[index]
    for row in rows[index + 1 :]:
        if row.indent < first.indent or (row.indent == first.indent and (first.is_item or not row.is_item)):
            break
        last = row
    return range(first.number, last.number + 1)
