"""The places in `facts/layout.toml`, which people mistake for those that are read."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from agentlint.claude import facts
from agentlint.project.document import Stray
from agentlint.project.scope import Scope, is_readme


def strays(scope: Scope, table: str) -> Iterator[Stray]:
    """The scope's files that lie in the places of one table."""
    for first, rows in _near_misses(table).items():
        if first in scope.files.entries(scope.root):
            for relative, row in rows:
                why = f"{scope.host.title} does not read `{relative}`"
                for path in scope.below(f"{scope.root}/{relative}".rstrip("/")):
                    if not relative.endswith("/") or (path.endswith((".md", ".json")) and not is_readme(path)):
                        yield Stray(path, scope, row["meant"], why, row["remedy"], row.get("holds", ""))


@cache
def _near_misses(table: str) -> dict[str, list[tuple[str, dict[str, Any]]]]:
    """The rows by the first name of each path, since nearly all of those are absent."""
    rows: dict[str, list[tuple[str, dict[str, Any]]]] = {}
    for row in facts.load("layout").get(table, ()):
        for relative in row["paths"]:
            rows.setdefault(relative.partition("/")[0], []).append((relative, row))
    return rows
