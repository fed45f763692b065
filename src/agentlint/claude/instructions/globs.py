"""Matches a whole path against a pattern, name by name. Rules' `paths` and `claudeMdExcludes` are built on this."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

_SPECIAL = frozenset("*?[\\")
_MAX_EXPANSIONS = 1000
LONGEST_PATTERN = 1000
"""A longer one is not studied, and is taken to match nothing."""


@lru_cache(maxsize=4096)
def expand_braces(pattern: str) -> list[str]:
    """`a.{b,c}` gives `a.b` and `a.c`. Past _MAX_EXPANSIONS the other braces stay as they are."""
    done: list[str] = []
    pending = [pattern] if len(pattern) <= LONGEST_PATTERN else []
    for _ in range(_MAX_EXPANSIONS):
        if not pending:
            break
        text = pending.pop()
        if group := re.search(r"\{([^{}]+)\}", text):
            pending += (
                text[: group.start()] + each.strip() + text[group.end() :] for each in group[1].split(",")[::-1]
            )
        else:
            done.append(text)
    return list(dict.fromkeys(done + pending[::-1]))


def matches(pattern: Sequence[str], names: Sequence[str]) -> bool:
    """Both are split at `/`. `**` stands for any number of names, and as the last part for one at least."""
    reached = {0}
    for index, part in enumerate(pattern):
        if part == "**":
            reached = set(range(min(reached) + (index == len(pattern) - 1), len(names) + 1))
        elif _SPECIAL.isdisjoint(part):
            reached = {at + 1 for at in reached if at < len(names) and names[at] == part}
        else:
            plain = re.sub(r"\\(.)", lambda escape: f"[{escape[1]}]" if escape[1] in "[*?" else escape[1], part)
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], plain)}
        if not reached:
            return False
    return len(names) in reached
