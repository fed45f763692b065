"""The `paths` of a rule: which files bring it in."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from agentlint.claude.instructions.globs import expand_braces, matches
from agentlint.source import Span
from agentlint.syntax.node import Node


class Pattern(NamedTuple):
    """One of the patterns in a string, as it is written."""

    text: str
    node: Node
    offset: int

    @property
    def span(self) -> Span:
        return self.node.span_of(self.text, self.offset)

    @property
    def is_negation(self) -> bool:
        return self.text.startswith("!")

    @property
    def lines(self) -> list[str]:
        """What it adds to a list that is read like a `.gitignore`."""
        return [line for each in expand_braces(self.text) if (line := each.removesuffix("/**"))]


def patterns_in(field: Node) -> list[Pattern]:
    """Empty where the field narrows nothing, so that its file is always sent."""
    found = list(_written(field))
    return [] if all(line == "**" for pattern in found for line in pattern.lines) else found


def _written(field: Node) -> Iterator[Pattern]:
    for item in field.items:
        yield from _written(item)
    depth = start = 0
    for mark in re.finditer(r"[{},]|\Z", field.text or ""):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if not mark[0] or (mark[0] == "," and depth == 0):
            if text := mark.string[start : mark.start()].strip():
                yield Pattern(text, field, start)
            start = mark.end()


def cover(patterns: Sequence[Pattern], relative: str) -> bool:
    """Whether a file matches. As in git, no negation reaches below a folder that has matched."""
    lines = [line for pattern in patterns for line in pattern.lines]
    names = relative.split("/")
    for depth in range(1, len(names) + 1):
        fitting = (line for line in reversed(lines) if fits(line, names[:depth], is_folder=depth < len(names)))
        if not next(fitting, "!").startswith("!"):
            return True
    return False


def fits(line: str, names: Sequence[str], *, is_folder: bool) -> bool:
    """Whether a line, negated or not, speaks of this very file or folder."""
    return (is_folder or not line.endswith("/")) and matches(_parts(line), [name.lower() for name in names])


@lru_cache(maxsize=4096)
def _parts(line: str) -> list[str]:
    """Empty for a comment and for a class that is never closed, which match nothing."""
    if line.startswith("#") or re.search(r"(?<!\\)\[[^\]]*\Z", line):
        return []
    # A class cannot be negated: `!` is one of its characters.
    text = re.sub(r"(?<!\\)\[!([^\]]*)\]", r"[\1!]", line.removeprefix("!").removesuffix("/").lower())
    return text.removeprefix("/").split("/") if "/" in text else ["**", text]
