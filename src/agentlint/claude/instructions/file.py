"""One file of instructions: what is sent of it, what it imports, and for which paths it waits."""

import re
from functools import cached_property
from typing import NamedTuple

from agentlint import paths
from agentlint.claude import facts
from agentlint.claude.instructions import markdown
from agentlint.claude.instructions.patterns import Pattern, patterns_in
from agentlint.project.document import Document
from agentlint.source import Span
from agentlint.syntax.header import Header

_MAX_NAME = 255


class ImportedPath(NamedTuple):
    """An `@` word that Claude Code takes for a path. Nothing need be there."""

    offset: int
    target: str


def length(text: str) -> int:
    """In UTF-16 units, as Claude Code counts characters."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def written_path(word: str) -> str | None:
    """The path in what follows an `@`. None if it does not start as one must."""
    path = re.split("#(?!/)", word, maxsplit=1)[0].replace("\\ ", " ")
    if not re.match(r"[A-Za-z0-9._-]|~/|/.", path):
        return None
    return re.sub(r"(?i)(?<=\.md)[.,;:!?)\]}]+\Z", "", path)


def extension_of(path: str) -> str:
    """Empty for `Makefile` and `.env`."""
    stem, _, extension = paths.name(path).rpartition(".")
    return extension.lower() if stem else ""


def can_be_imported(path: str) -> bool:
    extension = extension_of(path)
    return extension in ("", "md") or extension in facts.load("instructions")["extensions"].split()


class InstructionFile:
    """A `CLAUDE.md`, an `AGENTS.md`, a rule, or a file of any kind that one of them imports."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.path = document.path
        self.source = document.source
        self.folder = paths.parent(document.real_path)
        """What its imports count from."""
        self.is_noise = not self.source.encoding.startswith("utf-8")

    @cached_property
    def header(self) -> Header | None:
        """None if the file does not start like one that has a header."""
        if self.document.frontmatter or not self.source.text.startswith("---"):
            return self.document.frontmatter
        from agentlint.claude.frontmatter.reading import Frontmatter

        return Frontmatter(self.source, ["paths"])

    @property
    def body(self) -> Span:
        return self.header.body if self.header else Span(self.source, 0, len(self.source.text))

    @property
    def _keeps_mark(self) -> bool:
        """A byte order mark goes only with a header. Otherwise it keeps line 1 from opening a comment or a fence."""
        return self.source.encoding == "utf-8-sig" and not self.body.start

    @cached_property
    def content(self) -> str:
        """What the model gets on demand."""
        if self.is_noise:
            return self.source.data.decode(errors="replace")
        body = self.body.text.lstrip() if self.body.start else self.body.text
        return markdown.without_comments(f"\ufeff{body}" if self._keeps_mark else body)

    @property
    def text(self) -> str:
        """What it gets at the start."""
        return self.content.removeprefix("\ufeff").strip()

    @property
    def is_prose(self) -> bool:
        """If not, it is code or data, whose `@` words are not meant as imports."""
        return extension_of(self.path) in ("md", "txt", "")

    @property
    def is_empty(self) -> bool:
        body = self.body.text.strip()
        return not body or (body.startswith("<!--") and body.endswith("-->") and not self.text)

    @cached_property
    def patterns(self) -> list[Pattern]:
        """Empty if it waits for no file. They count only in a rule and in what a rule imports."""
        return patterns_in(self.header.tree.root["paths"]) if self.header else []

    @cached_property
    def at_offsets(self) -> list[int]:
        """Where each `@` stands, up to the limits."""
        text = self.source.text[: markdown.MAX_PARSED]
        found: list[int] = []
        offset = -1 if self.is_noise else text.find("@", self.body.start)
        while offset >= 0 and len(found) < markdown.MAX_AT_SIGNS:
            found.append(offset)
            offset = text.find("@", offset + 1)
        return found

    @cached_property
    def unread_import(self) -> Span | None:
        """The first word past the limits that looks like an import."""
        is_full = len(self.at_offsets) == markdown.MAX_AT_SIGNS
        limit = self.at_offsets[-1] + 1 if is_full else markdown.MAX_PARSED
        if len(self.source.text) <= limit or not self.is_prose:
            return None
        match = re.compile(r"(?<!\S)@[\w~-]*+[./][\w./]").search(self.source.text, limit)
        return match and Span(self.source, match.start(), match.start() + 1)

    @cached_property
    def at_signs(self) -> markdown.AtSigns:
        return markdown.at_signs(self.source.text, self.body.start, after_mark=self._keeps_mark)

    @cached_property
    def imports(self) -> list[ImportedPath]:
        """In order. Those that cannot name anything may be missing, since most files are spared the parser."""
        words = [(offset, word) for offset in self.at_offsets if (word := self._promising_word(offset))]
        if not all(self._is_plain(offset) for offset, _ in words):
            words = self.at_signs.words
        return [ImportedPath(offset, self.locate(path)) for offset, word in words if (path := written_path(word))]

    def locate(self, path: str) -> str:
        if path.startswith("~/"):
            return paths.join(self.document.scope.workspace.home, path[2:])
        return paths.join("", path.lstrip("/")) if path.startswith("/") else paths.join(self.folder, path)

    def _promising_word(self, offset: int) -> str | None:
        """The word after an `@`, if some start of it may name a file."""
        match = re.compile(markdown.WORD).match(self.source.text, offset + 1)
        if not match or match[0].startswith((".", "~/")):
            return match and match[0]
        word, files = match[0][:_MAX_NAME].replace("\\ ", " "), self.document.scope.files
        if word.startswith("/"):
            word, names = word[1:], files.entries("")
        else:
            names = files.entries(self.folder)
        return match[0] if any(word[:end] in names for end in range(1, len(word) + 1)) else None

    def _is_plain(self, offset: int) -> bool:
        """Whether an import fills its line, below nothing that could open code, HTML or a link. It needs no parser."""
        line = re.compile(r"(?m)^@[A-Za-z0-9./-]+\r?$").match(self.source.text, offset)
        return bool(line) and offset < self._first_markup

    @cached_property
    def _first_markup(self) -> int:
        found = re.compile(r"[`<\[]|~~~|\Z").search(self.source.text, self.body.start)
        return found.start() if found else 0
