"""The subjects of the differential tests, and how their inputs are shared out among sessions."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from conformance.differential import (
    agents,
    conditions,
    headers,
    hooks,
    listings,
    manifests,
    matchers,
    permissions,
    tool_lists,
    trees,
)
from conformance.outcome import Outcome, side_by_side


class Subject(NamedTuple):
    compare: Callable[[Path, Random, int], Iterator[Outcome]]
    """Generates so many inputs and judges them in one session."""
    per_session: int
    usual_count: int = 300


SUBJECTS = {
    "frontmatter": Subject(partial(agents.compare, headers.agent), 100),
    "tools": Subject(partial(agents.compare, tool_lists.agent), 100),
    "manifests": Subject(manifests.compare, 100),
    "matchers": Subject(matchers.compare, 150),
    "permissions": Subject(permissions.compare, 25),
    "conditions": Subject(conditions.compare, 25),
    "hooks": Subject(hooks.compare, 50, usual_count=500),
    "trees": Subject(trees.compare, 25, usual_count=500),
    "listings": Subject(listings.compare, 1, usual_count=12),
}


def run(claude: Path, name: str, seed: int, count: int | None = None) -> Iterator[Outcome]:
    compare, per_session, usual_count = SUBJECTS[name]
    total = count or usual_count

    def session(start: int) -> list[Outcome]:
        return list(compare(claude, Random(f"{name} {seed} {start}"), min(per_session, total - start)))

    for outcomes in side_by_side(session, range(0, total, per_session)):
        yield from outcomes
