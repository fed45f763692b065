"""Path patterns in gitignore's syntax: `.gitignore` files, excludes and the paths of permission rules."""

import re
import warnings
from collections.abc import Iterable
from functools import lru_cache

# What pathspec makes of `**` at the start of a pattern, and further in.
_LEADING_FOLDERS, _INNER_FOLDERS = "(?:.+/)?", "(?:/.+)?"
_STAR = re.escape("[^/]*")
# A star and the characters up to the next star of the same name, in pathspec's regular expression.
_BETWEEN_STARS = rf"{_STAR}((?:\\.|\[\^?\]?(?:\\.|[^\]\\])*+\](?!\*)|[^\\\[/(])*+)(?={_STAR})"


class Globs:
    """A list of patterns in which the last match decides. A malformed pattern matches nothing.

    A `.gitignore` has hundreds, and most paths come near none. So each is indexed by the plain text that a path
    must hold, and is translated only when a path has that.
    """

    def __init__(self, patterns: Iterable[str], *, ignore_case: bool = False) -> None:
        self._patterns = [pattern for pattern in patterns if pattern.strip() and not pattern.startswith("#")]
        self._ignore_case = ignore_case
        self._plain = [_without_wildcards(each.lower() if ignore_case else each) for each in self._patterns]
        self._by_name: dict[str, list[int]] = {}
        """The patterns that need a folder or file of exactly this name."""
        self._by_part: dict[str, list[int]] = {}
        """The others, by their longest plain part."""
        for index, plain in enumerate(self._plain):
            if names := [name for name in plain.split("/") if name.strip(".") and "*" not in name]:
                self._by_name.setdefault(names[-1], []).append(index)
            else:
                self._by_part.setdefault(max(plain.replace("/", "*").split("*"), key=len), []).append(index)

    def verdict(self, path: str) -> bool | None:
        """True if the relative path matches, False if a `!` pattern takes it back, None if no pattern speaks of it.

        A folder's path ends in `/`. Ask about each folder on the way down: `a/*` matches `a/b/`, not `a/b/c`.
        """
        text = path.lower() if self._ignore_case else path
        near = [index for name in text.split("/") for index in self._by_name.get(name, ())]
        near += [index for part in filter(text.__contains__, self._by_part) for index in self._by_part[part]]
        for index in sorted(set(near), reverse=True):
            translated = _may_match(self._plain[index], text) and _translate(self._patterns[index], self._ignore_case)
            if translated and translated[0].match(path):
                return translated[1]
        return None


def _without_wildcards(pattern: str) -> str:
    """The pattern with a star for whatever may not stand for itself: a bracket, an escape or an outer blank."""
    body = pattern.removeprefix("!")
    if "[" in body and "\\" not in body:
        body = re.sub(r"(?<!\[)\[\w[\w-]*\]", "?", body)
    body = body.replace("\\*", "?")
    plain = body.partition("[")[0].partition("\\")[0].strip().replace("?", "*")
    return plain if len(plain) == len(body) else f"*{plain}*"


def _may_match(plain: str, path: str) -> bool:
    """Whether a path has all of a pattern's plain parts. An inner `/` ties the first part to the path's start."""
    first, *others = (part.strip("/") for part in plain.split("*"))
    is_anchored = "/" in plain.rstrip("/")
    if not (path.startswith(first) if is_anchored else first in path):
        return False
    # `logs/*` needs a name below the folder.
    is_only_the_folder = plain.rstrip("/").endswith("/*") and first != "" and path == f"{first}/"
    return not is_only_the_folder and all(part in path for part in others)


@lru_cache(maxsize=16384)
def _translate(pattern: str, ignore_case: bool) -> tuple[re.Pattern[str], bool] | None:
    """The regular expression, and whether a match includes the path or takes it back."""
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    try:
        regex, includes = GitIgnoreBasicPattern.pattern_to_regex(pattern)
        if regex is None:
            return None
        regex = _linear(regex) if regex.startswith("^") else f".*?{regex}"
        with warnings.catch_warnings(action="ignore"):  # `re` would print a warning about a user's `[[`.
            return re.compile(regex, re.DOTALL | (re.IGNORECASE if ignore_case else 0)), bool(includes)
    except (ValueError, re.error):
        return None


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
