"""The result of a check, and the tally that ends a run."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

SESSIONS_AT_ONCE = 2


class Outcome(NamedTuple):
    name: str
    failure: str | None


def compared(name: str, ours: object, theirs: object) -> Outcome:
    return Outcome(name, None if ours == theirs else f"\n  agentlint:   {ours}\n  Claude Code: {theirs}")


def side_by_side(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    with ThreadPoolExecutor(SESSIONS_AT_ONCE) as pool:
        yield from pool.map(work, jobs)


def tally(parts: Mapping[str, Iterable[Outcome]]) -> int:
    """Prints each failure as it comes, a line for each part and the total. Returns the number of failures."""
    passed = failed = 0
    for title, outcomes in parts.items():
        good = bad = 0
        for name, failure in outcomes:
            if failure:
                print(f"FAILED {name}: {failure}", flush=True)
            good, bad = good + (not failure), bad + bool(failure)
        print(f"{title}: {good} of {good + bad}", flush=True)
        passed, failed = passed + good, failed + bad
    print(f"{passed} passed, {failed} failed")
    return failed
