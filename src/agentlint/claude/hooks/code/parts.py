"""The steps of a hook's code, in any language. Offsets count characters."""

import re
from bisect import bisect
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from agentlint.source import Span
from agentlint.syntax.shell import Script

Block = tuple[int, ...]
"""The branches and functions around a step, outermost first. Each is known by where it starts."""


class Exit(NamedTuple):
    status: int | None
    """None where it is only known when the code runs."""
    start: int
    end: int
    block: Block
    message: str = ""
    """What the exit itself prints."""
    on_error: bool = False
    """Whether it handles an exception."""


class Print(NamedTuple):
    text: str
    start: int
    end: int
    block: Block
    to_stderr: bool
    data: dict[str, Any] | None = None
    """The JSON object that it prints. A value that is not written out is None."""


class Variable(NamedTuple):
    """A read of an environment variable that the code does not set itself."""

    name: str
    start: int
    end: int
    is_optional: bool


class Field(NamedTuple):
    """A read of the JSON on stdin, such as `tool_input.command`."""

    path: str
    start: int
    end: int


class Code:
    """An inline command or a script. `span` turns offsets into a place in its file."""

    def __init__(self, text: str, span: Callable[[int, int], Span]) -> None:
        self.text = text
        self.span = span
        self.exits: list[Exit] = []
        self.prints: list[Print] = []
        self.variables: list[Variable] = []
        self.fields: list[Field] = []
        self.reads_stdin = False
        self.second_read: tuple[int, int] | None = None
        self.shell: Script | None = None
        self.is_partial = False
        """Whether it does not parse, or hands its work to other code, which may block."""

    @cached_property
    def may_exit_2(self) -> bool:
        return any(each.status == 2 for each in self.exits) or bool(
            re.search(r"(?i)(\breturn |(exit|code|status|rc)\w* ?= ?)2\b|exit\w*\([^\n]{0,80}\b2\b", self.text)
        )

    @cached_property
    def is_open_ended(self) -> bool:
        """Whether it may end with a status that is not written out."""
        return self.is_partial or any(each.status is None for each in self.exits)

    @cached_property
    def may_deny(self) -> bool:
        """Whether it seems to hold a decision in JSON, well formed or not."""
        return bool(re.search(r"""[dD]ecision\b|\bcontinue\\?["']?\s*:\s*[fF]alse""", self.text))

    @property
    def may_refuse(self) -> bool:
        return self.may_exit_2 or self.may_deny

    @cached_property
    def prints_by_block(self) -> dict[Block, list[Print]]:
        found: dict[Block, list[Print]] = {}
        for each in self.prints:
            found.setdefault(each.block, []).append(each)
        return found

    def said_before(self, ending: Exit) -> str:
        """What the last few prints of an exit's own branch say."""
        prints = self.prints_by_block.get(ending.block, [])
        place = bisect(prints, ending.start, key=lambda each: each.start)
        return " ".join([*(each.text for each in prints[max(place - 12, 0) : place]), ending.message])
