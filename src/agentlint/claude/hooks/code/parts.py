"""What is found in a hook's code, in any language. Offsets count characters."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from agentlint.claude.hooks.events import is_event
from agentlint.source import Span
from agentlint.syntax.shell import Script

Arms = tuple[int, ...]
"""The sides that a way through the code has taken at each open fork, outermost first."""


class Print:
    """One write to stdout or stderr. A function that is called twice makes two."""

    def __init__(self, text: str, start: int, end: int, *, to_stderr: bool) -> None:
        self.text = text
        """The words that are written out. Empty for a value that a library turns into JSON."""
        self.start = start
        self.end = end
        self.to_stderr = to_stderr
        self.data: dict[Any, Any] | None = None
        """The JSON object that it prints, with `...` for what only a run would tell."""
        self.not_json = ""
        """Why something that is meant as a JSON object is none."""
        self.program = ""
        """The program whose output it is, unless the code prints it itself."""
        self.arms: Arms = ()
        self.on_error = False
        self.in_other_mode = False
        """Whether it depends on an argument or a switch for debugging."""
        self.beside: list[Print] = []
        """What goes to stdout whenever this does."""
        self.statuses: set[int | None] = set()
        """Those with which the code may end after it."""

    @property
    def is_plain_text(self) -> bool:
        """Whether words are written out, and they are no JSON."""
        return self.data is None and bool(self.text.strip()) and not self.text.lstrip().startswith("{")

    def is_along_with(self, other: "Print") -> bool:
        """Whether the branch of one lies within that of the other."""
        return all(one == another for one, another in zip(self.arms, other.arms, strict=False))


class Exit(NamedTuple):
    """One way for the code to end."""

    statuses: frozenset[int | None]
    """None stands for one that only a run would tell."""
    start: int = 0
    end: int = 0
    """0 where the code merely runs out, or may end within code that was not read."""
    said: tuple[Print, ...] = ()
    """What its own branch prints."""
    message: str = ""
    """What the exit itself prints."""
    on_error: bool = False
    in_other_mode: bool = False
    possible: frozenset[Print] = frozenset()
    """What may have been printed on the way."""
    certain: frozenset[Print] = frozenset()
    has_unseen_stdout: bool = False
    """Whether other programs or modules may have printed too."""
    is_thrown: bool = False
    """Whether it is an exception that nothing catches."""

    @property
    def status(self) -> int | None:
        return next(iter(self.statuses)) if len(self.statuses) == 1 else None

    @property
    def words(self) -> str:
        """What it and the last few prints of its branch say."""
        return " ".join([*(each.text for each in self.said[-12:]), self.message])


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


class Comparison(NamedTuple):
    """A test of a field of the input against a text, or against the start of one."""

    path: str
    text: str
    start: int
    end: int


class Import(NamedTuple):
    """A module or file that the code loads. It is optional if the code may get by without it."""

    name: str
    start: int
    end: int
    statement: str
    """`import`, `require` or `source`."""
    is_optional: bool = False
    members: tuple[str, ...] = ()
    """The names that it takes from the module."""


class LoadFault(NamedTuple):
    """What the interpreter refuses, whichever files lie around the script."""

    start: int
    end: int
    reason: str
    remedy: str
    is_total: bool = True
    """False where the script runs until it gets there."""


class Code:
    """An inline command or a script."""

    span: Callable[[int, int], Span]
    """Turns offsets into a place in its file."""

    def __init__(self, text: str, language: str) -> None:
        self.text = text
        self.language = language
        self.is_posix = False
        """Whether it runs under `/bin/sh`."""
        self.is_line = False
        """Whether it is a handler's `command`."""
        self.steps: list[Any] = []
        self.endings: list[Exit] = []
        self.swallowed_exits: list[Exit] = []
        """Those that end only a subshell, or that the code catches."""
        self.prints: list[Print] = []
        self.programs: set[str] = set()
        """The other programs and modules that it hands work to."""
        self.variables: list[Variable] = []
        self.fields: list[Field] = []
        self.comparisons: list[Comparison] = []
        self.imports: list[Import] = []
        self.load_faults: list[LoadFault] = []
        self.reads_stdin = False
        self.second_read: tuple[int, int] | None = None
        self.shell: Script | None = None
        self.is_partial = False
        """Whether it does not parse, or hands its work to other code, which may block."""
        self.is_followed = False
        """Whether `prints` and `endings` hold every way through it."""
        self.is_too_large = False
        self.is_too_intricate = False

    @property
    def exits(self) -> list[Exit]:
        """The endings that are written out."""
        return [each for each in self.endings if each.end]

    @cached_property
    def may_exit_2(self) -> bool:
        """Where a status is not written out, a 2 anywhere near one counts."""
        if any(2 in each.statuses for each in self.endings):
            return True
        near_a_status = r"(?i)(\breturn |\bexit |(exit|code|status|rc)\w* ?= ?)2\b|exit\w*\([^\n]{0,80}\b2\b"
        return (self.is_open_ended or not self.is_followed) and any(self.find(near_a_status))

    @cached_property
    def is_open_ended(self) -> bool:
        """Whether it may end with a status that is not written out."""
        return self.is_partial or any(None in each.statuses for each in self.exits)

    @cached_property
    def may_deny(self) -> bool:
        """Whether it seems to hold a decision in JSON, well formed or not."""
        return bool(re.search(r"""[dD]ecision\b|\bcontinue\\?["']?\s*:\s*[fF]alse""", self.text))

    @property
    def may_refuse(self) -> bool:
        return self.may_exit_2 or self.may_deny

    @cached_property
    def events_told_apart(self) -> set[str]:
        """If it reads which event it runs for, those that it names."""
        words = re.findall(r"\b[A-Z][a-z]\w+", self.text) if "hook_event_name" in self.text else []
        return set(filter(is_event, set(words)))

    @cached_property
    def serves_other_hosts(self) -> bool:
        """Whether it looks which product runs it, and so may print in another's format."""
        return any(
            each.name.startswith(("CODEX_", "COPILOT_", "CURSOR_", "GEMINI_")) and "KEY" not in each.name
            for each in self.variables
        )

    def find(self, pattern: str) -> Iterator[tuple[re.Match[str], Span]]:
        """The matches that are not on a line of comment."""
        for match in re.finditer(pattern, self.text):
            before = self.text[max(match.start() - 500, 0) : match.start()].rpartition("\n")[2]
            if not re.match(r"\s*(#|//|/?\*)|.*\s(#|//) ", before):
                yield match, self.span(*match.span())
