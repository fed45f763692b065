"""A file's text, places in it and edits to it. The only code that turns offsets into lines and columns."""

import json
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from io import StringIO
from itertools import accumulate
from typing import NamedTuple


class Source:
    """The text of one file, without its byte order mark. Bytes that do not decode become U+FFFD."""

    may_be_quoted = True
    """If not, a report shows only the very words that a finding is about."""
    is_personal = False
    """Whether it lies in the user's own folder, where a key may stand in any argument or URL of a server."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        self.encoding = json.detect_encoding(data)
        self.text = data.decode(self.encoding, "replace")

    @cached_property
    def _line_starts(self) -> list[int]:
        # Editors and SARIF end lines at these three only; `str.splitlines` knows more.
        # The added character keeps a last line, even an empty one, whose end is no line's start.
        return [0, *accumulate(map(len, StringIO(f"{self.text}.", newline="")))][:-1]

    @property
    def newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    @property
    def first_line(self) -> "Span":
        """As `line(1)`, without the table of all lines."""
        return Span(self, 0, len(self.text.partition("\n")[0].partition("\r")[0]))

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line(self, number: int) -> "Span":
        """A line without its line end. Past the last line, the empty span at the end of the text."""
        starts = self._line_starts
        if number >= len(starts):
            return Span(self, starts[-1] if number == len(starts) else len(self.text), len(self.text))
        return Span(self, starts[number - 1], starts[number] - 1 - self.text.endswith("\r\n", 0, starts[number]))

    def line_at(self, offset: int) -> "Span":
        return self.line(self.position(offset)[0])


class Span(NamedTuple):
    """A stretch of a source. `pointer` is the key path that leads to it, which survives moved lines."""

    source: Source
    start: int
    end: int
    pointer: tuple[str | int, ...] = ()

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]

    def find(self, part: str) -> "Span":
        """The first `part` within the span, or the whole span where escapes hide it."""
        start = self.source.text.find(part, self.start, self.end) if part else -1
        return self if start < 0 else self._replace(start=start, end=start + len(part))

    def edited(self, edits: Iterable["Edit"]) -> str:
        """The span's text after edits that lie within it, in order, and do not overlap."""
        pieces, done = [], self.start
        for edit in edits:
            pieces += [self.source.text[done : edit.start], edit.text]
            done = edit.end
        return "".join(pieces) + self.source.text[done : self.end]


class Edit(NamedTuple):
    """Replaces `start:end` of a source's text."""

    start: int
    end: int
    text: str


def printable(text: str) -> str:
    """The text with controls, invisible characters and direction overrides spelled out, so that it stays text."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
