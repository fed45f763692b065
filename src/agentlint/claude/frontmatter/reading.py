"""Finds and reads a Markdown file's header as Claude Code does: its fence rule, then YAML, then the repair pass."""

import re
from bisect import bisect_right
from collections.abc import Collection
from functools import cached_property
from typing import Any, NamedTuple

from agentlint.claude.frontmatter import repair
from agentlint.project.document import Document
from agentlint.source import Edit, Source, Span
from agentlint.syntax import yaml
from agentlint.syntax.header import Header
from agentlint.syntax.node import Cause, Fault, Layout, Offsets, Tree

MAX_HEADER = 64 * 1024
_OPENER = re.compile(r"---\s*\n")


class Cut(NamedTuple):
    """A `---` that ends the header early, and the keys after it that become part of the body."""

    fence: Span
    lost_keys: list[str]


class Frontmatter(Header):
    """A header as Claude Code reads it, with what its repair pass did."""

    def __init__(self, source: Source, fields: Collection[str]) -> None:
        self.source = source
        self.fields = fields
        self.repaired_at: Span | None = None
        """Where strict YAML fails, if the repair pass ran."""
        self.repairs: list[Edit] = []
        self.text = ""
        opener = _OPENER.match(source.text) if source.encoding.startswith("utf-8") else None
        end = source.text.find("---", opener.end()) if opener else -1
        if opener and end >= 0:
            self.header = Span(source, opener.end(), end)
            self.text = self.header.text
            self.body = Span(source, end + 3, len(source.text))
            self.tree = self._read()
        else:
            from agentlint.syntax.header_faults import not_found

            self.header = Span(source, 0, 0)
            self.body = Span(source, 0, len(source.text))
            self.tree = Tree(source, fault=not_found(source, fields))

    @cached_property
    def cut(self) -> Cut | None:
        """The closing fence, if the text after it shows that the author meant the header to go on."""
        text, end = self.source.text, self.header.end
        if not end or text.startswith(("\n---\n\n", "\n---\r\n\r\n", "\n---\n#"), end - 1):
            return None
        rest = re.compile(r".*\n((?:(?:[ \t#].*|- .*|[\w-]+:.*|\r?)\n){0,200}?)---[ \t]*\r?$", re.M).match(text, end)
        if not rest:
            return None
        lost = [key for key in re.findall(r"(?m)^([\w-]+):", rest[1]) if key in self.fields]
        before = text[text.rfind("\n", 0, end) + 1 : end]
        cuts_value = bool(before) and not before.lstrip().startswith("#") and bool(before.strip() or rest[1].strip())
        return Cut(Span(self.source, end, end + 3), lost) if lost or cuts_value else None

    def _read(self) -> Tree:
        source, header, text = self.source, self.header, self.text
        if len(text) > MAX_HEADER // 4 and len(text.encode()) > MAX_HEADER:
            too_large = "the frontmatter is over Claude Code's limit of 64 KB"
            return Tree(source, fault=Fault(Cause.TOO_LARGE, source.line(1), too_large, "move long text into the body"))
        try:
            data, layout = self._parse(text)
        except yaml.YamlLimitError as limit:
            return Tree(source, fault=Fault(Cause.LIMIT, source.line(1), str(limit)))
        except yaml.YamlError as error:
            if self.cut:
                from agentlint.syntax.header_faults import cut_short

                return Tree(source, fault=cut_short(self.cut.fence))
            first = self.repaired_at.start if self.repaired_at else header.start
            return self._not_yaml(first, self._original(error.offset))
        if data is not None and not isinstance(data, dict):
            return self._not_yaml(header.start, header.start)
        return Tree(source, data or {}, lambda: self._place(layout), has_repeats=bool(layout.repeats))

    def _not_yaml(self, first: int, last: int) -> Tree:
        from agentlint.syntax.yaml_faults import not_yaml

        return Tree(self.source, fault=not_yaml(self.header, first, last, self.fields))

    def _parse(self, text: str) -> tuple[Any, Layout]:
        try:
            return yaml.parse(text)
        except yaml.YamlError as error:
            offset = self.header.start + min(error.offset, len(text.rstrip()))
            self.repaired_at = Span(self.source, offset, offset + 1)
            failure = error
        for edits in repair.attempts(self.header):
            self.repairs = edits
            try:
                return yaml.parse(self.header.edited(edits))
            except yaml.YamlError as error:
                failure = error
        raise failure

    @cached_property
    def _anchors(self) -> list[tuple[int, int, int]]:
        """For each stretch of the parsed text: where it starts there, and where it starts and ends in the file."""
        anchors, parsed, done = [], 0, self.header.start
        for edit in self.repairs:
            anchors += [(parsed, done, edit.start), (parsed + edit.start - done, edit.start, edit.end)]
            parsed, done = parsed + edit.start - done + len(edit.text), edit.end
        return [*anchors, (parsed, done, self.header.end)]

    def _original(self, offset: int) -> int:
        parsed, start, end = self._anchors[bisect_right(self._anchors, offset, key=lambda anchor: anchor[0]) - 1]
        return min(start + offset - parsed, end)

    def _place(self, layout: Layout) -> Layout:
        def moved(offsets: Offsets) -> Offsets:
            key_start, key_end, start, end = map(self._original, offsets)
            return key_start, key_end, start, end

        offsets = {pointer: moved(offsets) for pointer, offsets in layout.offsets.items()}
        repeats = [(pointer, moved(offsets)) for pointer, offsets in layout.repeats]
        return Layout(offsets | {(): (0, 3, *offsets.get((), (0, 0, 0, 0))[2:])}, repeats)


def frontmatter_of(document: Document) -> Frontmatter | None:
    """A document's header, with what only Claude Code's reading has."""
    return document.frontmatter if isinstance(document.frontmatter, Frontmatter) else None
