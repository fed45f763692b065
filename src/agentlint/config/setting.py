"""A value in a TOML file, which can say on which line it is wrong."""

import os
import re
from collections.abc import Collection
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import tomli

from agentlint import UserError
from agentlint.finding import code, series
from agentlint.source import Source, Span
from agentlint.spelling import near_miss

_OCCURRENCES_TRIED = 100


class Setting(NamedTuple):
    """`value` is None where the key is absent. Each accessor raises UserError for a value of another type."""

    source: Source
    pointer: tuple[str | int, ...]
    value: Any

    @classmethod
    def parse(cls, source: Source) -> "Setting":
        try:
            return cls(source, (), tomli.loads(source.text))
        except (ValueError, RecursionError) as error:
            cause, _, place = str(error).partition(" (at ")
            line = found[0] if (found := re.search(r"\d+", place)) else source.position(len(source.text.rstrip()))[0]
            hint = "; text needs quotes, and a list needs `[` and `]`" if cause == "Invalid value" else ""
            raise UserError(
                f"{shown(source.path)}:{line}: this is not valid TOML: {cause[:1].lower()}{cause[1:]}{hint}"
            ) from error

    @property
    def key(self) -> str:
        return next((step for step in reversed(self.pointer) if isinstance(step, str)), "")

    def get(self, key: str) -> "Setting":
        return Setting(self.source, (*self.pointer, key), _follow(self.value, (key,)))

    def entries(self, keys: Collection[str] | None = None) -> list["Setting"]:
        """The values of a table, which may hold only the given keys."""
        entries = [self.get(key) for key in self._typed(dict, "a table") or ()]
        for entry in entries:
            if keys is not None and entry.key not in keys:
                raise entry.error(f"{code(entry.key)} is no setting here; {suggestion(entry.key, keys)}")
        return entries

    def items(self, expected: str) -> list["Setting"]:
        values = self._typed(list, expected) or ()
        return [Setting(self.source, (*self.pointer, index), value) for index, value in enumerate(values)]

    def strings(self) -> list["Setting"]:
        expected = 'a list of strings, such as `["a", "b"]`'
        items = self.items(expected)
        for item in items:
            item._typed(str, expected)
        return items

    def text(self) -> str:
        return str(self._typed(str, "a string") or "")

    def choice(self, choices: Collection[str], noun: str) -> str:
        if self.text() not in choices:
            raise self.error(f"{code(self.value)} is no {noun}; {suggestion(self.value, choices)}")
        return self.text()

    def error(self, message: str) -> UserError:
        from agentlint.credentials.sources import mask_about

        span = self.span
        return UserError(f"{shown(self.source.path)}:{span.line}: {mask_about(message, [span])}")

    def _typed(self, kind: type, expected: str) -> Any:
        if self.value is not None and type(self.value) is not kind:
            raise self.error(f"{code(self.key)} must be {expected}")
        return self.value

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def span(self) -> Span:
        """tomli gives no positions. The right occurrence of a word is the one without which the value changes."""
        part, pointer = self._table()
        if not pointer:
            return Span(self.source, part.start, part.start + len(part.text.splitlines()[0]), self.pointer)
        text, is_item = part.text, isinstance(pointer[-1], int) and isinstance(self.value, str)
        for word in filter(None, (self.value if is_item else "", self.key)):
            for match in islice(re.finditer(re.escape(word), text), _OCCURRENCES_TRIED):
                try:
                    changed = tomli.loads(f"{text[: match.start()]}_{text[match.start() :]}")
                except ValueError:
                    continue
                if _follow(changed, pointer) != self.value:
                    return Span(self.source, part.start + match.start(), part.start + match.end(), self.pointer)
        return self.source.line_at(part.start)

    def _table(self) -> tuple[Span, tuple[str | int, ...]]:
        """The `[[table]]` that holds the value, or else the whole file, and the way to the value within that."""
        depth = next((at for at, step in enumerate(self.pointer) if isinstance(step, int)), 0)
        starts = _headings(self.source).get(".".join(map(str, self.pointer[:depth])), []) if depth else []
        if depth and (index := int(self.pointer[depth])) < len(starts):
            end = starts[index + 1] if index + 1 < len(starts) else len(self.source.text)
            rest = self.pointer[depth + 1 :]
            return Span(self.source, starts[index], end), rest and (*self.pointer[:depth], 0, *rest)
        return Span(self.source, 0, len(self.source.text)), self.pointer


@lru_cache(maxsize=4)
def _headings(source: Source) -> dict[str, list[int]]:
    """Where each `[[name]]` starts. Strings of several lines are passed over, since they may hold anything."""
    found: dict[str, list[int]] = {}
    for match in re.finditer(r"""(?ms)(\"{3}|'{3}).*?\1|^[ \t]*+(\[\[([\w. -]++)\]\])""", source.text):
        if match[2]:
            found.setdefault(match[3].replace(" ", ""), []).append(match.start(2))
    return found


def _follow(value: Any, pointer: tuple[str | int, ...]) -> Any:
    try:
        for step in pointer:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def suggestion(name: str, known: Collection[str]) -> str:
    meant = near_miss(name, known)
    return f"did you mean {code(meant)}?" if meant else f"use {series(map(code, known), 'or', limit=10)}"


def shown(path: str) -> str:
    """From the working directory, if the file is within it."""
    return path.removeprefix(f"{os.getcwd().replace(os.sep, '/')}/")
