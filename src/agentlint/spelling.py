"""Tells a slip of the pen from a name that is merely unfamiliar."""

import re
from collections.abc import Collection, Iterable, Sized
from functools import lru_cache

_MAX_CANDIDATES = 1000
"""Among more names than this, some are always close, and the search would make a run quadratic."""
_OPPOSITES = ({"en", "dis"}, {"", "dis"}, {"", "un"}, {"", "no"}, {"", "non"}, {"", "not"}, {"in", "ex"}, {"in", "ax"})
"""A name that differs by one of these is no slip: it means the reverse, as `enableAllHooks` does."""


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The name without case and separators: `max_turns` and `maxTurns` fold alike."""
    return name.lower().replace("-", "").replace("_", "").replace(" ", "")


def respelling(name: str, known: Iterable[str]) -> str | None:
    """The known name that differs only in case and separators, so that nothing else can be meant."""
    folded = fold(name)
    return next((other for other in known if fold(other) == folded), None)


def near_miss(name: str, known: Iterable[str]) -> str | None:
    """A respelling, or else the known name that is one slip away. It is a hint, never a safe fix."""
    if isinstance(known, Sized) and len(known) > _MAX_CANDIDATES:
        return None
    candidates, folded = _by_edge(frozenset(known)), fold(name)
    # One slip leaves the first or the last letter as it is.
    close = sorted({*candidates.get(folded[:1], ()), *candidates.get(folded[-1:], ())})
    return respelling(name, close) or next((other for other in close if _slip(folded, fold(other))), None)


@lru_cache(maxsize=128)
def _by_edge(known: frozenset[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in known:
        for letter in (fold(name)[:1], fold(name)[-1:]):
            found.setdefault(letter, []).append(name)
    return found


def _slip(one: str, other: str) -> bool:
    """Whether the two differ in one short stretch. Longer names may differ more; `LS` is no slip for `LSP`."""
    shorter, longer = sorted((len(one), len(other)))
    allowed = 3 if shorter >= 14 else 2 if shorter >= 9 else 1
    if longer < 4 or longer - shorter > allowed:
        return False
    start = next((index for index in range(shorter) if one[index] != other[index]), shorter)
    end = next((index for index in range(shorter - start) if one[-1 - index] != other[-1 - index]), shorter - start)
    left, right = one[start : len(one) - end], other[start : len(other) - end]
    if {left, right} in _OPPOSITES:
        return False
    return max(len(left), len(right)) <= allowed or (len(left) == 2 and left == right[::-1])


def slip_for(name: str, known: Collection[str]) -> str | None:
    """The known name that was meant. `db2` beside `db1` is a sibling, and no slip."""
    meant = None if name in known else near_miss(name, known)
    is_sibling = meant and re.sub(r"\d", "", name) == re.sub(r"\d", "", meant)
    return None if is_sibling else meant
