"""Styled lines for a person. rich costs as much to import as the rest of a small run, so plain output does without."""

import os
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TextIO

from agentlint.source import printable

Line = Sequence[tuple[str, str]]
"""Pieces of text, each with a rich style such as `bold red`, or with none."""


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


class Terminal:
    """`colour` is `auto`, `always` or `never`. Without a stream, it stands for a file."""

    def __init__(self, stream: TextIO | None = None, colour: str = "auto") -> None:
        is_terminal = stream is not None and stream.isatty()
        self.width = os.get_terminal_size(stream.fileno()).columns or None if stream and is_terminal else None
        """None where lines are not wrapped."""
        is_forced = stream is not None and os.environ.get("FORCE_COLOR", "") not in ("", "0")
        is_wanted = (is_forced or (is_terminal and os.environ.get("TERM") != "dumb")) and not os.environ.get("NO_COLOR")
        self.has_colour = is_wanted if colour == "auto" else colour == "always"

    def render(self, lines: Iterable[Line]) -> str:
        paint = _paint if self.has_colour else lambda text, style: text
        rows = ["".join([paint(printable(text), style) for text, style in line]) + "\n" for line in lines]
        return inert("".join(rows))

    def wrap(self, lead: Line, text: str, style: str = "", indent: int | None = None) -> list[Line]:
        """The text after a lead, broken at spaces to fit. Later lines are indented, by default as far as the lead."""
        text, used = printable(text), sum(width_of(piece) for piece, _ in lead)
        if self.width is None or used + width_of(text) <= self.width:
            return [[*lead, (text, style)]]
        indent = used if indent is None else indent
        rows: list[list[str]] = [[]]
        for word in text.split(" "):
            if used + width_of(word) > self.width and used > indent:
                rows.append([])
                used = indent
            rows[-1].append(word)
            used += width_of(word) + 1
        return [
            [*(lead if not number else [(" " * indent, "")]), (" ".join(row), style)] for number, row in enumerate(rows)
        ]


def inert(text: str) -> str:
    """A CI runner obeys `##[` anywhere in a line of its log."""
    return text.replace("##[", "##\\[")


def _paint(text: str, style: str) -> str:
    return _codes(style)[0] + text + _codes(style)[1] if style and text else text


@cache
def _codes(style: str) -> list[str]:
    from rich.style import Style

    return Style.parse(style).render("\0").split("\0")


def show(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()
