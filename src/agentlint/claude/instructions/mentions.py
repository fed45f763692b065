"""The `@` words that import nothing, and those of them that are plainly meant for a file which is not at hand."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agentlint import paths
from agentlint.claude.instructions import markdown
from agentlint.claude.instructions.file import InstructionFile, can_be_imported, extension_of, written_path
from agentlint.claude.instructions.library import Library
from agentlint.claude.instructions.markdown import Markup
from agentlint.project.files import FILE
from agentlint.source import Span

_REACH = 300
_BULLET = r"[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?"
_LABEL = r"(?:[^:\uff1a.!?@]{1,60}[:\uff1a][*_]*\s*)?"
_PLACEHOLDER = r"[<{*$\[]|path/to/|\.\.\."
# Bundlers' path aliases start with `@` too.
_ALIASED = ("js", "jsx", "ts", "tsx", "mjs", "vue", "svelte", "css", "scss")


class Mention(NamedTuple):
    """An `@` with the rest of its line."""

    file: InstructionFile
    offset: int
    before: str
    after: str

    @property
    def word(self) -> str:
        """What Claude Code would take after the `@`, were it plain text."""
        match = re.match(markdown.WORD, self.after)
        return match[0] if match else ""

    @property
    def markup(self) -> Markup | None:
        return self.file.at_signs.markups.get(self.offset)

    @property
    def starts_import(self) -> bool:
        """Whether Claude Code takes the word for a path."""
        return any(offset == self.offset for offset, _ in self.file.at_signs.words)

    @property
    def is_link_target(self) -> bool:
        return self.markup is None and self.before.endswith("](") and "<!--" not in self.before

    def span(self, length: int) -> Span:
        """The `@` and so many characters."""
        return Span(self.file.source, self.offset, self.offset + 1 + length)

    def fills_line(self, length: int) -> bool:
        """Whether nothing but a bullet and punctuation stands beside it, so that it can only be meant as an import."""
        return bool(re.fullmatch(rf"{_BULLET}\W{{0,3}}", self.before)) and not re.search(r"\w", self.after[length:])

    def heads_line(self) -> bool:
        """Whether at most a bullet and a label stand before it."""
        return bool(re.fullmatch(rf"{_BULLET}{_LABEL}\W{{0,3}}", self.before))


def idle_mentions(file: InstructionFile, library: Library) -> Iterator[Mention]:
    """Each `@` that does not lead to a file which can be imported."""
    text, files = file.source.text, library.files
    targets = (each for each in file.imports if library.find(each.target))
    working = {each.offset for each in targets if files.kind(each.target) == FILE and can_be_imported(each.target)}
    for offset in file.at_offsets:
        if offset not in working:
            line = file.source.line_at(offset)
            before, after = (
                text[max(offset - _REACH, line.start) : offset],
                text[offset + 1 : min(offset + _REACH, line.end)],
            )
            yield Mention(file, offset, before, after.rstrip())


def lost_target(mention: Mention, library: Library) -> tuple[Span, str] | None:
    """The word and its path, if it is plainly an import of a file that is not there or lies outside the repository."""
    path = written_path(mention.word.rstrip("*_"))
    if not path or re.search(_PLACEHOLDER, path) or not _is_file_name(path, mention, library):
        return None
    target = mention.file.locate(path)
    if library.find(target) or not mention.starts_import:
        return None
    return mention.span(len(path.replace(" ", "\\ "))), target


def _is_file_name(path: str, mention: Mention, library: Library) -> bool:
    first, slash, _ = path.partition("/")
    is_anchored = bool(slash and first) and (
        first in (".", "..", "~") or bool(library.find(mention.file.locate(first)))
    )
    extension = extension_of(path)
    if extension == "md":
        may_be_a_packages = path.count("/") == 2 and paths.name(path)[:-3].isupper()  # As `@scope/package/README.md`.
        return is_anchored or not may_be_a_packages or mention.heads_line()
    if extension in _ALIASED and not mention.fills_line(len(path)):
        return False
    if not slash and extension not in _ALIASED and not mention.before.strip() and mention.after == path:
        is_anchored = True  # A line that holds nothing else.
    return is_anchored and (bool(extension) or first in (".", "..")) and can_be_imported(path)
