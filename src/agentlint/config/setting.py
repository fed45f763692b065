"""A value in a TOML file, which can say on which line it is wrong."""

import os
from collections.abc import Collection
from typing import Any, NamedTuple

from agentlint import UserError
from agentlint.finding import code, series
from agentlint.source import Source, Span
from agentlint.spelling import near_miss
from agentlint.syntax.node import Node
from agentlint.syntax.toml import read_toml


class Setting(NamedTuple):
    """`value` is None where the key is absent. Each accessor raises UserError for a value of another type."""

    node: Node

    @classmethod
    def parse(cls, source: Source) -> "Setting":
        tree = read_toml(source)
        if fault := tree.fault:
            cause = "; ".join(filter(None, (fault.text, fault.help)))
            raise UserError(f"{shown(source.path)}:{fault.span.line}: {cause}")
        return cls(tree.root)

    @property
    def source(self) -> Source:
        return self.node.tree.source

    @property
    def key(self) -> str:
        return self.node.key

    @property
    def value(self) -> Any:
        return self.node.value if self.node else None

    def get(self, key: str) -> "Setting":
        return Setting(self.node[key])

    def entries(self, keys: Collection[str] | None = None) -> list["Setting"]:
        """The values of a table, which may hold only the given keys."""
        entries = [self.get(key) for key in self._typed(dict, "a table") or ()]
        for entry in entries:
            if keys is not None and entry.key not in keys:
                raise entry.error(f"{code(entry.key)} is no setting here; {suggestion(entry.key, keys)}")
        return entries

    def items(self, expected: str) -> list["Setting"]:
        self._typed(list, expected)
        return [Setting(item) for item in self.node.items]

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
        """That of an item, or else of the key. An absent value has that of the table which lacks it."""
        if not self.node:
            return Setting(self.node.parent).span
        return self.node.span if self.node.parent.is_list else self.node.key_span


def suggestion(name: str, known: Collection[str]) -> str:
    meant = near_miss(name, known)
    return f"did you mean {code(meant)}?" if meant else f"use {series(map(code, known), 'or', limit=10)}"


def shown(path: str) -> str:
    """From the working directory, if the file is within it."""
    return path.removeprefix(f"{os.getcwd().replace(os.sep, '/')}/")
