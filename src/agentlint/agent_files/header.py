"""A Markdown header in standard YAML, between two lines of `---`."""

import re
from collections.abc import Collection
from typing import Any

from agentlint.finding import Fix, code
from agentlint.source import Edit, Source, Span
from agentlint.syntax import yaml
from agentlint.syntax.header import Header
from agentlint.syntax.node import Cause, Fault, Layout, Tree

MAX_HEADER = 256 * 1024
_CONTROL = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f]"
_BARE_STAR = r"""\s*(?:- +|tools: +\[?|permission: +\{)?(\*[^:,\]"\\]*?)\s*(?::(?: |$)|[,\]]|$)"""


class StandardHeader(Header):
    """A host that reads it otherwise overrides the fences or `parse`."""

    opener = r"---[ \t]*\r?\n"
    closer = r"(?m)^---[ \t]*\r?$"

    def __init__(self, source: Source, fields: Collection[str]) -> None:
        self.source = source
        self.fields = fields
        opener = re.match(self.opener, source.text) if source.encoding.startswith("utf-8") else None
        closer = opener and re.compile(self.closer).search(source.text, opener.end())
        if opener and closer:
            self.header = Span(source, opener.end(), closer.start())
            self.body = Span(source, closer.end(), len(source.text))
        else:
            self.header = Span(source, 0, 0)
            self.body = Span(source, 0, len(source.text))
        self.text = self.header.text
        self.tree = self.read() if closer else self._not_found()

    def parse(self) -> tuple[Any, Layout]:
        return yaml.parse_standard(self.text)

    def read(self) -> Tree:
        source, header = self.source, self.header
        try:
            if len(self.text) > MAX_HEADER:
                raise yaml.YamlLimitError("the frontmatter is over agentlint's limit of 256 KB")
            data, layout = self.parse()
        except yaml.YamlLimitError as limit:
            return Tree(source, fault=Fault(Cause.LIMIT, source.first_line, str(limit)))
        except yaml.YamlError as error:
            return self._not_yaml(header.start + error.offset)
        if not self.is_shaped_well(data):
            return self._not_yaml(header.start)
        if layout.repeats:
            return self._repeated(layout)
        return Tree(source, data or {}, lambda: self._placed(layout))

    def is_shaped_well(self, data: object) -> bool:
        return data is None or isinstance(data, dict)

    def _not_found(self) -> Tree:
        from agentlint.syntax.header_faults import not_found

        return Tree(self.source, fault=not_found(self.source, self.fields))

    def _not_yaml(self, offset: int) -> Tree:
        from agentlint.syntax.yaml_faults import not_yaml

        is_unclosed = self.header.end == len(self.source.text)
        if is_unclosed:
            return self._not_found()
        fault = self._control_character() or self._bare_star(offset)
        return Tree(self.source, fault=fault or not_yaml(self.header, offset, offset, self.fields))

    def _control_character(self) -> Fault | None:
        found = re.compile(_CONTROL).search(self.source.text, self.header.start, self.header.end)
        if not found:
            return None
        cause = f"the control character U+{ord(found[0]):04X} is not valid YAML"
        return Fault(Cause.YAML, Span(self.source, *found.span()), cause, "remove it")

    def _bare_star(self, offset: int) -> Fault | None:
        """A key or a value that starts with `*` is an alias in YAML, and patterns often do."""
        line = self.source.line_at(min(offset, self.header.end))
        star = re.match(_BARE_STAR, line.text[:500])
        if not star:
            return None
        span = Span(self.source, line.start + star.start(1), line.start + star.end(1))
        fix = Fix("put it in quotes", (Edit(span.start, span.end, f'"{star[1]}"'),))
        return Fault(Cause.YAML, span, f"the unquoted {code(star[1])} is not valid YAML", fix.title, fix)

    def _repeated(self, layout: Layout) -> Tree:
        pointer, _ = layout.repeats[0]
        key = Span(self.source, *self._placed(layout).offsets[pointer][:2], pointer)
        cause = f"{code(str(pointer[-1]))} is given twice, which is not valid YAML"
        return Tree(self.source, fault=Fault(Cause.YAML, key, cause, "merge the two"))

    def _placed(self, layout: Layout) -> Layout:
        """The offsets in the header's text, as offsets in the file. The whole is pointed at by its opening fence."""
        shift = self.header.start
        offsets = {
            pointer: (key_start + shift, key_end + shift, start + shift, end + shift)
            for pointer, (key_start, key_end, start, end) in layout.offsets.items()
        }
        return Layout(offsets | {(): (0, 3, shift, self.header.end)}, [])
