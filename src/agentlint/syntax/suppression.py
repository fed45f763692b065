"""`# agentlint: ignore[rule-id]` comments in a Markdown file's header."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from agentlint.source import Span
from agentlint.syntax.frontmatter import Frontmatter

_COMMENT = r"(?i)(?<!\S)#[ \t]*agentlint(?:[ \t]*:|[ \t-]+(?:ignore|disable))[^\r\n]*"
_WELL_FORMED = r"#[ \t]*agentlint:[ \t]*ignore\[([^\]]*)\]"


class Comment(NamedTuple):
    span: Span
    stands_alone: bool
    names: list[Span]
    """The rule ids. None at all if the comment is malformed."""
    lines: range
    """Those of the next key and its value."""


def comments(frontmatter: Frontmatter) -> list[Comment]:
    header = frontmatter.header
    source = header.source
    if "agentlint" not in header.text:
        return []
    texts, found = _texts(frontmatter), []
    for match in re.compile(_COMMENT).finditer(source.text, header.start, header.end):
        before = bisect_right(texts, (match.start(), 0))
        if before and match.start() < texts[before - 1][1]:
            continue
        span = Span(source, *match.span())
        stands_alone = not source.text[source.line(span.line).start : span.start].strip()
        found.append(Comment(span, stands_alone, list(_names(span)), _lines_after(span.line, header)))
    return found


def _texts(frontmatter: Frontmatter) -> list[tuple[int, int]]:
    """The quoted and block strings, in which a `#` starts no comment."""
    extents = (node.extent for node in frontmatter.tree.root.strings)
    return sorted((extent.start, extent.end) for extent in extents if extent.text.startswith(("'", '"', "|", ">")))


def _names(comment: Span) -> Iterator[Span]:
    if match := re.compile(_WELL_FORMED).match(comment.source.text, comment.start, comment.end):
        for name in re.compile(r"[^\s,]+").finditer(comment.source.text, *match.span(1)):
            yield Span(comment.source, *name.span())


def _lines_after(comment_line: int, header: Span) -> range:
    """The next line with content, and those that are indented under it. A key's list need not be indented."""
    first, indent, is_key, number = None, 0, False, comment_line + 1
    while (line := header.source.line(number)).start < header.end:
        content = line.text.lstrip()
        depth, is_item = len(line.text) - len(content), content.startswith("- ")
        if content and not content.startswith("#"):
            if first is None:
                first, indent, is_key = number, depth, not is_item
            elif depth < indent or (depth == indent and not (is_key and is_item)):
                break
        number += 1
    return range(first or number, number)
