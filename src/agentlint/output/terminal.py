"""Styled lines for a person. rich costs as much to import as the rest of a small run, so plain output does without."""

import os
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TextIO

from agentlint.credentials import mask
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
        """Secrets are masked, and whatever a terminal or a CI runner would obey is spelled out."""
        return without_commands("".join([f"{self._row(line)}\n" for line in lines]))

    def _row(self, line: Line) -> str:
        whole = mask("".join([text for text, _ in line]))  # A secret's place may be in one piece, and it in the next.
        if not self.has_colour:
            return printable(whole)
        pieces, done = [], 0
        for text, style in line:
            pieces.append(_paint(printable(whole[done : done + len(text)]), style))
            done += len(text)
        return "".join(pieces)

    def wrap(self, lead: Line, text: str, style: str = "", indent: int | None = None) -> list[Line]:
        """The text after a lead, broken at spaces to fit. Later lines are indented, by default as far as the lead."""
        text, used = printable(mask(text)), sum(width_of(piece) for piece, _ in lead)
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
    """Text that goes out without a Terminal, such as an error or Markdown."""
    return without_commands(mask(text))


def without_commands(text: str) -> str:
    """A CI runner obeys `##[` anywhere in a line of its log."""
    return text.replace("##[", "##\\[")


def _paint(text: str, style: str) -> str:
    return _codes(style)[0] + text + _codes(style)[1] if style and text else text


@cache
def _codes(style: str) -> list[str]:
    from rich.style import Style

    return Style.parse(style).render("\0").split("\0")


def show(text: str | bytes) -> None:
    """Bytes are for a patch, whose line ends and encoding are its files'."""
    if isinstance(text, bytes):
        sys.stdout.buffer.write(text)
    else:
        sys.stdout.write(text)
    sys.stdout.flush()
