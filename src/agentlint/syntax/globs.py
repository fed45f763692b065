"""Path patterns in gitignore's syntax: `.gitignore` files, excludes and the paths of permission rules."""

import re
from collections.abc import Iterable

MAX_STARS_IN_NAME = 3
MAX_STARS = 6


def is_bounded(pattern: str) -> bool:
    """Whether matching is sure to be quick. The regular expression backtracks once more for every star."""
    stars = [len(re.findall(r"\*+", name)) for name in pattern.split("/")]
    return max(stars) <= MAX_STARS_IN_NAME and sum(stars) <= MAX_STARS


class Globs:
    """A list of patterns in which the last match decides. Malformed and unbounded patterns match nothing."""

    def __init__(self, patterns: Iterable[str], *, ignore_case: bool = False) -> None:
        translated = [pair for pattern in patterns if (pair := _translate(pattern))]
        # One alternation, last pattern first, costs one call a path however long the list is.
        branches = (f"(?:{regex}){'' if includes else '()'}" for regex, includes in reversed(translated))
        self._match = re.compile("|".join(branches) or "(?!)", re.DOTALL | (re.IGNORECASE if ignore_case else 0)).match

    def verdict(self, path: str) -> bool | None:
        """True if the relative path matches, False if a `!` pattern takes it back, None if no pattern speaks of it.

        A folder's path ends in `/`. Ask about each folder on the way down: `a/*` matches `a/b/`, not `a/b/c`.
        """
        match = self._match(path)
        return match and match.lastindex is None


def _translate(pattern: str) -> tuple[str, bool] | None:
    if not pattern.strip() or pattern.startswith("#") or not is_bounded(pattern):
        return None
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    try:
        regex, includes = GitIgnoreBasicPattern.pattern_to_regex(pattern)
        if regex is not None and "[" in pattern:
            re.compile(regex)  # A range such as `[z-a]` must not spoil the whole list.
    except (ValueError, re.error):
        return None
    if regex is None:
        return None
    return (regex if regex.startswith("^") else f".*?{regex}"), bool(includes)


class Paths:
    """Patterns that count from a folder."""

    def __init__(self, folder: str, patterns: Iterable[str]) -> None:
        self._prefix = f"{folder}/"
        self._globs = Globs(patterns)

    def verdict(self, path: str) -> bool | None:
        """As `Globs.verdict`, for an absolute path."""
        relative = path.removeprefix(self._prefix)
        return self._globs.verdict(relative) if relative and relative != path else None

    def cover(self, path: str) -> bool:
        """Whether the path, or a folder above it, matches."""
        folders = (path[: slash + 1] for slash in range(len(self._prefix), len(path)) if path[slash] == "/")
        return bool(self.verdict(path)) or any(map(self.verdict, folders))
