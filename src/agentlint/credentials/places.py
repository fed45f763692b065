"""How a text is searched for one kind of place. It may be a shell's, JSON, YAML or a message."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from agentlint.credentials.values import Stretch, hidden_in

SECRET = "secret"
"""The name for a value whose place leaves no doubt."""
QUOTES = ('"', "'")


class Value(NamedTuple):
    name: str
    stretch: Stretch
    is_secret: bool = True
    """False for one that was read, and turned out to be in no secret's place."""


def search(text: str, pattern: str, read: Callable[[re.Match[str]], Value | None]) -> Iterator[Stretch]:
    """A place may lie within another's value, but no deeper, so that no part of the text is read many times."""
    outer_end = inner_end = 0
    for match in re.finditer(pattern, text):
        if match.end() >= inner_end and (value := read(match)):
            if match.end() < outer_end:
                inner_end = value.stretch[1]
            outer_end = max(outer_end, value.stretch[1])
            if value.is_secret:
                yield from hidden_in(text, value.stretch, value.name)


def before(match: re.Match[str], length: int = 1) -> str:
    return match.string[max(match.start() - length, 0) : match.start()]


def rest_of_value(text: str, start: int) -> Stretch:
    """A header's value, or a plain one in YAML: up to a quote or the line's end."""
    match = re.compile(r"""(?:[^"'`\\\r\n]|\\[^"])*+""").match(text, start)
    return start, start + len(match[0].rstrip() if match else "")
