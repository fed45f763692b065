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
        if not (folder := scope.locate(first)) or not scope.files.entry(folder.rstrip("/")):
            continue
        for place, row in rows:
            if not (top := scope.locate(place)) or (scope.is_home and not place.startswith(".claude/")):
                continue
            why = f"{scope.host.title} does not read `{top.removeprefix(f'{scope.root}/')}`"
            remedy = row.get("user_remedy", row["remedy"]) if scope.is_home else row["remedy"]
            for path in scope.below(top.rstrip("/")):
                if not place.endswith("/") or (path.endswith((".md", ".json")) and not is_readme(path)):
                    yield Stray(path, scope, row["meant"], why, remedy, row.get("holds", ""))


@cache
def _near_misses(table: str) -> dict[str, list[tuple[str, dict[str, Any]]]]:
    """The rows by the first name of each path, since nearly all of those are absent."""
    rows: dict[str, list[tuple[str, dict[str, Any]]]] = {}
    for row in facts.load("layout").get(table, ()):
        for relative in row["paths"]:
            first, slash, _ = relative.partition("/")
            rows.setdefault(first + slash, []).append((relative, row))
    return rows
