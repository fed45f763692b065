"""Path patterns in gitignore's syntax: `.gitignore` files, excludes and the paths of permission rules."""

import re
from collections.abc import Iterable

# What pathspec makes of `**` at the start of a pattern, and further in.
_LEADING_FOLDERS, _INNER_FOLDERS = "(?:.+/)?", "(?:/.+)?"
_STAR = re.escape("[^/]*")
# A star and the characters up to the next star of the same name, in pathspec's regular expression.
_BETWEEN_STARS = rf"{_STAR}((?:\\.|\[\^?\]?(?:\\.|[^\]\\])*+\](?!\*)|[^\\\[/(])*+)(?={_STAR})"


class Globs:
    """A list of patterns in which the last match decides. A malformed pattern matches nothing."""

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
    if not pattern.strip() or pattern.startswith("#"):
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
    return (_linear(regex) if regex.startswith("^") else f".*?{regex}"), bool(includes)


def _linear(regex: str) -> str:
    """Between two wildcards, the first place that fits is as good as any. Not trying the others saves backtracking."""
    first, *others = re.sub(_BETWEEN_STARS, r"(?>[^/]*?\1)", regex).split(_INNER_FOLDERS)
    if not others:
        return first
    stretches = [first.replace(_LEADING_FOLDERS, "(?:.+?/)??"), *(f"(?:/.+?)??{inner}" for inner in others[:-1])]
    return "".join(f"(?>{stretch}(?=/))" for stretch in stretches) + _INNER_FOLDERS + others[-1]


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
