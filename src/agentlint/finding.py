"""What a rule yields (Problem), what a report shows (Finding), and the wording that messages share."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from agentlint.credentials import mask
from agentlint.source import Edit, Span


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


class Fix(NamedTuple):
    """Edits to the file that the problem is in. A safe fix has one possible meaning and grants nothing."""

    title: str
    edits: tuple[Edit, ...]
    safe: bool = False


class Label(NamedTuple):
    span: Span
    text: str


class Problem(NamedTuple):
    """The message says what is wrong and what Claude Code does about it. The remedy goes in `help`."""

    span: Span
    message: str
    help: str = ""
    related: Sequence[Label] = ()
    fix: Fix | None = None
    breaches: tuple[str, ...] = ()
    """Each thing in it that a policy forbids. A baseline accepts them one by one."""


class Place(NamedTuple):
    """A span within one line, detached from its source. `excerpt` is the masked line from `excerpt_column` on."""

    path: str
    line: int
    column: int
    end_column: int
    excerpt: str
    excerpt_column: int
    label: str = ""

    @property
    def text(self) -> str:
        return self.excerpt[self.column - self.excerpt_column : self.end_column - self.excerpt_column]


class Finding(NamedTuple):
    """A problem with its rule and severity. Secrets are masked in every text but `written` and the edits."""

    rule: str
    severity: Severity
    message: str
    help: str
    place: Place
    related: tuple[Place, ...]
    fix: Fix | None
    pointer: tuple[str | int, ...]
    digest: int | None = None
    """For a finding with a fix, the hash of the bytes that the fix was made for."""
    breaches: tuple[str, ...] = ()
    written: str = ""
    """Its line as the file has it, for fingerprints alone."""


def code(text: str, limit: int = 70) -> str:
    """A user's text as a message quotes it: in backticks, and cut short only after masking."""
    if len(text) > limit:
        text = mask(text[: limit + 600])[: limit - 1] + "…"
    return f"`{text}`"


def series(words: Iterable[str], conjunction: str = "and", limit: int = 8) -> str:
    """`a, b and c`, or `a, b and 7 more` past the limit."""
    items = list(words)
    if len(items) > limit:
        items[limit - 1 :] = [f"{len(items) - limit + 1} more"]
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
