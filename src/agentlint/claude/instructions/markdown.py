"""Reads Markdown as Claude Code does to find imports and comments. The parser is slow to import, so ask it last."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_AT_SIGNS = 5000
MAX_PARSED = 500_000
"""Characters. The parser takes up to 300 bytes for each."""
WORD = r"(?:[^\s\\]|\\ ){1,1000}"
"""What follows the `@` of an import. No path is longer."""
# Tokens have no columns, so each `@` is replaced by a mark that holds its offset, and parses as an `@` does.
_MARK = "@\ue000([0-9]+)@"


class Markup(Enum):
    """What an `@` stands in."""

    TEXT = auto()
    CODE_SPAN = auto()
    FENCE = auto()
    INDENTED_CODE = auto()
    HTML_BLOCK = auto()


class AtSigns(NamedTuple):
    words: list[tuple[int, str]]
    """Each word that is taken for an import, with the offset of its `@`, in the order in which they are followed."""
    markups: dict[int, Markup]
    """By offset. An `@` that is escaped, or in a comment, a link's target or an image, has none."""


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # An escape ends a run of text, and an entity stays as it is written. `_inline` parses the paragraphs that matter.
    return MarkdownIt("commonmark").disable(["text_join", "entity", "inline"])


def at_signs(text: str, start: int, *, after_mark: bool = False) -> AtSigns:
    """The first MAX_AT_SIGNS from `start` on. A byte order mark before them counts as a space that is no indent."""
    head = text[start:MAX_PARSED]
    marked = re.sub("@", lambda match: f"@\ue000{start + match.start()}@", head, count=MAX_AT_SIGNS)
    found = AtSigns([], {})
    references: dict[str, Any] = {}
    blocks = _parser().parse(f"\u00a0{marked}" if after_mark else marked, references)
    for run, markup, is_searched in _runs(blocks, references):
        if markup:
            found.markups.update((int(offset), markup) for offset in re.findall(_MARK, run))
        for match in re.finditer(rf"(?<!\S){_MARK}({WORD})", run) if is_searched else ():
            found.words.append((int(match[1]), re.sub(_MARK, "@", match[2])))
    return found


def _runs(tokens: Sequence["Token"], references: dict[str, Any]) -> Iterator[tuple[str, Markup | None, bool]]:
    """Each stretch of text, what it stands in, and whether it is searched for imports."""
    containers: list[str] = []
    for token in tokens:
        if token.nesting > 0:
            containers.append(token.type)
        elif token.nesting < 0:
            containers.pop()
        elif token.type == "html_block" and _is_comment(token.content):
            yield _uncommented(token.content), Markup.TEXT, True
        elif token.type == "html_block":
            yield _uncommented(token.content), Markup.HTML_BLOCK, False
        elif token.type in ("fence", "code_block"):
            yield token.content, Markup.FENCE if token.type == "fence" else Markup.INDENTED_CODE, False
        elif token.type == "inline" and "@" in token.content:
            if containers[-2:] == ["list_item_open", "paragraph_open"]:
                yield token.content, None, True  # A list item's raw text is searched as well.
            yield from _inline_runs(_inline(token.content, references))


def _inline(paragraph: str, references: dict[str, Any]) -> Iterator["Token"]:
    """The parser's time can grow with the square of a paragraph, so a huge one is cut up, best at line ends."""
    for piece in re.findall(r"(?s).{1,4000}(?:\n|\Z)|.{4000}\S{0,1000}", paragraph):
        if "@" in piece:
            yield from _parser().inline.parse(piece, _parser(), references, [])


def _inline_runs(tokens: Iterable["Token"]) -> Iterator[tuple[str, Markup | None, bool]]:
    for is_text, group in groupby(tokens, _is_text):
        if is_text:
            yield "".join(token.content for token in group), Markup.TEXT, True
        else:
            yield from ((token.content, Markup.CODE_SPAN, False) for token in group if token.type == "code_inline")


def _is_text(token: "Token") -> bool:
    """A backslash that escapes nothing, as before a space, is text too."""
    return token.type == "text" or (token.type == "text_special" and token.content == token.markup)


def _is_comment(html: str) -> bool:
    return html.lstrip().startswith("<!--") and "-->" in html


def _uncommented(html: str) -> str:
    closed, end, rest = html.rpartition("-->")  # Each `<!--` after the last end would be searched to no avail.
    return re.sub(r"(?s)<!--.*?-->", "", closed + end) + rest


def without_comments(text: str) -> str:
    """The text less the comments that start a block at the top level. Removing one turns CRLF into LF."""
    head = text[:MAX_PARSED]
    if not re.search(r"(?m)^ {0,3}<!--", head):
        return text
    lines = re.sub(r"\r\n?", "\n", text).split("\n")
    lines = [*(f"{line}\n" for line in lines[:-1]), lines[-1]]
    blocks = [token for token in _parser().parse(head) if token.type == "html_block" and token.level == 0]
    comments = [token.map for token in blocks if token.map and _is_comment(token.content)]
    for first, end in comments:
        while end < len(lines) and lines[end] == "\n":
            end += 1
        beside = _uncommented("".join(lines[first:end]))
        lines[first:end] = [beside if beside.strip() else "", *[""] * (end - first - 1)]
    return "".join(lines) if comments else text
