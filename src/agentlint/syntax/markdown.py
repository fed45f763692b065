"""Searches a Markdown body, and tells its code from its prose. Bodies are long, so nothing is parsed ahead."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from agentlint.source import Span

MAX_MARKS = 5000
_LOOK_BACK = 400


class Markdown:
    def __init__(self, body: Span) -> None:
        self.source = body.source
        self.text = body.source.text
        self.start = body.start

    def search(self, lead: str, pattern: str) -> list[re.Match[str]]:
        """The first MAX_MARKS matches of a pattern that starts with `lead`, which is found far faster than by `re`."""
        text = self.text
        found: list[re.Match[str]] = []
        at = text.find(lead, self.start)
        if at >= 0:
            match_at = re.compile(pattern).match
            while at >= 0 and len(found) < MAX_MARKS:
                if match := match_at(text, at):
                    found.append(match)
                at = text.find(lead, match.end() if match else at + 1)
        return found

    def span(self, match: re.Match[str], group: int | str = 0) -> Span:
        return Span(self.source, *match.span(group))

    def before(self, offset: int) -> str:
        """The text from the start of the line, or its last few hundred characters."""
        return self.text[max(offset - _LOOK_BACK, 0) : offset].rpartition("\n")[2]

    def is_fenced(self, offset: int) -> bool:
        return bisect_right(self._fences, offset) % 2 == 1

    def is_code(self, offset: int) -> bool:
        """Whether an offset lies in a fence or between backticks."""
        return len(re.findall("`+", self.before(offset))) % 2 == 1 or self.is_fenced(offset)

    @cached_property
    def _fences(self) -> list[int]:
        return list(self._fence_edges())

    def _fence_edges(self) -> Iterator[int]:
        opener = ""
        marks = [*re.compile("```+(.*)").finditer(self.text, self.start), *self.search("~", "~~~+(.*)")]
        for mark in sorted(marks, key=re.Match.start):
            fence = self.text[mark.start() : mark.start(1)]
            if self.before(mark.start()).strip(" \t>-*.0123456789"):
                continue
            if not opener and "`" not in mark[1]:
                opener = fence
                yield mark.start()
            elif opener and fence.startswith(opener) and not mark[1].strip():
                opener = ""
                yield mark.end()
