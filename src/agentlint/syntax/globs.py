"""Path patterns in gitignore's syntax: `.gitignore` files, excludes and the paths of permission rules."""

import re
from collections.abc import Iterable

MAX_DOUBLE_STARS = 4
_STAR = re.escape("[^/]*")
# A star and the characters up to the next star of the same name, in pathspec's regular expression.
_BETWEEN_STARS = rf"{_STAR}((?:\\.|\[\^?\]?(?:\\.|[^\]\\])*+\](?!\*)|[^\\\[/(])*+)(?={_STAR})"


def is_bounded(pattern: str) -> bool:
    """Whether matching is sure to be quick. The regular expression backtracks once more for every `**`."""
    return pattern.split("/").count("**") <= MAX_DOUBLE_STARS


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
    # The first place that fits is as good as any, and not trying the others keeps `*a*a*a*b` linear.
    regex = re.sub(_BETWEEN_STARS, r"(?>[^/]*?\1)", regex)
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
