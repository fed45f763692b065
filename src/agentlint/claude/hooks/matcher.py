"""A hook's `matcher`: everything, a list of exact names, or an unanchored JavaScript regular expression."""

import math
import re
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise
from typing import Any

# regress backtracks and nothing can interrupt it, so a pattern is tried only within these bounds.
_MAX_LENGTH = 4000
_MAX_GROUPS = 100
_MAX_STEPS = 1_000_000
_PIECE = r"(?s)\\.|\[(?:\\.|[^\]\\])*+\]|\(\??|[*+?]\??|\{\d+,?\d*\}\??|."


class Form(Enum):
    EVERYTHING = auto()
    NAMES = auto()
    REGEX = auto()


class Matcher:
    """With `strict_list`, only `|` makes a list, and names have no hyphens."""

    def __init__(self, text: str, *, strict_list: bool = False) -> None:
        self.text = text
        is_list = re.fullmatch(r"[\w|]+" if strict_list else r"[\w ,|-]+", text, re.ASCII)
        if text in ("", "*"):
            self.form = Form.EVERYTHING
        else:
            self.form = Form.NAMES if is_list else Form.REGEX

    @cached_property
    def pieces(self) -> list[str]:
        """A regular expression's characters, escapes, classes and quantifiers. Empty past the length that is read."""
        return re.findall(_PIECE, self.text) if len(self.text) <= _MAX_LENGTH else []

    @cached_property
    def alternatives(self) -> list[str]:
        """The names in a list, or the branches of a regular expression."""
        if self.form is Form.REGEX:
            return self.branches
        return [name for part in re.split(r"[,|]", self.text) if (name := part.strip())]

    @property
    def anchored_names(self) -> str | None:
        """`Edit|Write` for `^(Edit|Write)$`, which is a list of names too."""
        found = re.fullmatch(r"\^\((?:\?:)?([\w|-]+)\)\$|\^([\w-]+)\$", self.text)
        return (found[1] or found[2]) if found else None

    @property
    def branches(self) -> list[str]:
        """The outermost branches, with the text read as a regular expression."""
        branches, depth = [""], 0
        for piece in self.pieces:
            depth += (piece[0] == "(") - (piece == ")")
            if piece == "|" and not depth:
                branches.append("")
            else:
                branches[-1] += piece
        return branches if self.pieces else []

    @property
    def is_invalid(self) -> bool:
        """Whether JavaScript refuses the pattern. It then matches nothing."""
        return self.form is Form.REGEX and self._regex is False

    def matches(self, value: str) -> bool | None:
        """None where the pattern is too costly to try."""
        if self.form is not Form.REGEX:
            return self.form is Form.EVERYTHING or value in self.alternatives
        if self.is_invalid:
            return False
        if self._regex is None or not value.isprintable() or self._steps(len(value) + 1) > _MAX_STEPS:
            return None
        return self._regex.find(value) is not None

    @cached_property
    def _regex(self) -> Any:
        """The compiled pattern. False if it is invalid, and None if it is beyond the bounds."""
        if not self.pieces or self.text.count("(") > _MAX_GROUPS or re.search(r"[\ud800-\udfff]|\{[\d,]{6}", self.text):
            return None
        # JavaScript refuses to repeat a word boundary, and regress does not.
        if any(one in ("\\b", "\\B") and re.match(r"[*+?]|\{\d", after) for one, after in pairwise(self.pieces)):
            return False
        import regress

        try:
            return regress.Regex(self.text)
        except regress.RegressError:
            return False

    def _steps(self, places: int) -> float:
        """An upper bound on the ways to try a valid pattern: branches add up, and the parts of a branch multiply."""
        outer: list[tuple[float, float]] = []
        branches, branch, last = 0.0, 1.0, 1.0
        for piece in self.pieces:
            if piece[0] == "?":
                last += 1
            elif piece[0] in "*+" or (piece[0] == "{" and len(piece) > 1):
                last = max([places, *map(int, re.findall(r"\d{1,9}", piece))]) if last == 1 else math.inf
            elif piece[0] == "(":
                outer.append((branches, branch * last))
                branches, branch, last = 0, 1, 1
            elif piece == ")" and outer:
                last = branches + branch * last
                branches, branch = outer.pop()
            elif piece == "|":
                branches, branch, last = branches + branch * last, 1, 1
            else:
                branch, last = branch * last, 1
        return (branches + branch * last) * places
