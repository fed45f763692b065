"""One file that Claude Code or another host would read. It is opened and parsed only when asked."""

import errno
import re
from collections.abc import Callable
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeVar

from agentlint import paths, schemas
from agentlint.claude.frontmatter.reading import Frontmatter
from agentlint.project import git
from agentlint.project.files import FILE, FOLDER, LINK
from agentlint.source import Source, Span
from agentlint.syntax.json import read_json
from agentlint.syntax.node import Cause, Fault, Node, Tree

if TYPE_CHECKING:
    from agentlint.project.scope import Scope

T = TypeVar("T")


class Kind(StrEnum):
    AGENT = "agent"
    AGENTS_JSON = "agents-json"
    SKILL = "skill"
    COMMAND = "command"
    PLUGIN = "plugin"
    ENACT = "enact"
    CODEX = "codex"
    APPS = "apps"
    MARKETPLACE = "marketplace"
    SETTINGS = "settings"
    HOOKS = "hooks"
    MCP = "mcp"
    LSP = "lsp"
    MONITORS = "monitors"
    MEMORY = "memory"
    STRAY = "stray"


HEADER_SCHEMAS = {Kind.AGENT: "agent", Kind.SKILL: "skill", Kind.COMMAND: "skill"}
# Claude Code skips a larger file.
_MAX_BYTES = {Kind.AGENT: 1_048_576, Kind.SKILL: 1_000_000}


class Derives:
    """Lets the model keep what it works out about a document or a scope, so that all rules share one answer."""

    def __init__(self) -> None:
        self._derived: dict[object, Any] = {}

    def derive(self, work_out: Callable[[Self], T]) -> T:
        if work_out not in self._derived:
            self._derived[work_out] = work_out(self)
        result: T = self._derived[work_out]
        return result


class Document(Derives):
    """`base` is the folder in which the search found it, such as `agents/`. Sub-folders count from there."""

    def __init__(self, kind: Kind, path: str, scope: "Scope", base: str | None = None) -> None:
        super().__init__()
        self.kind = kind
        self.path = path
        self.scope = scope
        self.base = paths.parent(path) if base is None else base
        self.real_path = scope.files.real(path)

    def forget(self) -> None:
        """Lets go of the text and all that came from it. It is read again if it is asked for."""
        self._derived = {}
        for name in ("_opened", "frontmatter", "tree"):
            self.__dict__.pop(name, None)

    @property
    def counts(self) -> bool:
        """Whether the file is what its place suggests. Only a guess has to look inside."""
        return True

    @property
    def name(self) -> str:
        return paths.name(self.path)

    @property
    def subfolders(self) -> list[str]:
        return paths.relative(self.path, self.base).split("/")[:-1]

    @property
    def is_committed(self) -> bool:
        """Whether git tracks the file. It costs a process, so ask only of rare files."""
        return git.is_tracked(self.path)

    @property
    def source(self) -> Source:
        """Empty if the file cannot be read."""
        return self._opened[0]

    @cached_property
    def frontmatter(self) -> Frontmatter | None:
        """None for a file that is not Markdown or cannot be read."""
        source, fault = self._opened
        if fault or self.kind not in HEADER_SCHEMAS:
            return None
        return Frontmatter(source, schemas.load(HEADER_SCHEMAS[self.kind])["properties"])

    @cached_property
    def tree(self) -> Tree:
        source, fault = self._opened
        if self.frontmatter:
            return self.frontmatter.tree
        if fault or self.kind in (Kind.MEMORY, Kind.STRAY):
            return Tree(source, fault=fault)
        if self.kind is Kind.SETTINGS and not source.text.strip():
            return Tree(source, {}, is_json=True)
        if fault := self._encoding_fault():
            return Tree(source, is_json=True, fault=fault)
        return read_json(source)

    @property
    def root(self) -> Node:
        """The fields of the header, or the JSON. A false node if there is a fault."""
        return self.tree.root

    @property
    def fault(self) -> Fault | None:
        return self.tree.fault

    @cached_property
    def _opened(self) -> tuple[Source, Fault | None]:
        def refuse(cause: Cause, text: str, remedy: str = "") -> tuple[Source, Fault]:
            source = Source(self.path, b"")
            return source, Fault(cause, Span(source, 0, 0), text, remedy)

        files = self.scope.files
        kind = files.entry(self.real_path)
        if kind in (None, LINK):
            return refuse(Cause.DANGLING_LINK, "the link leads nowhere", "restore its target, or remove it")
        if not self.scope.may_read(self.real_path):
            return refuse(Cause.LINK_LEAVES, "the link leaves the repository", "move its target in, or exclude it")
        if kind != FILE:
            return refuse(Cause.UNREADABLE, f"this is {'a folder' if kind == FOLDER else 'not a regular file'}")
        try:
            data = files.read(self.real_path)
        except OSError as error:
            if error.errno == errno.EFBIG:
                return refuse(Cause.LIMIT, str(error.strerror))
            return refuse(Cause.UNREADABLE, f"the file cannot be read ({error.strerror})")
        if len(data) > (limit := _MAX_BYTES.get(self.kind, len(data))) and self.scope.is_claude:
            return refuse(Cause.TOO_LARGE, f"the file is over Claude Code's limit of {limit:,} bytes", "split it up")
        return Source(self.path, data), None

    def _encoding_fault(self) -> Fault | None:
        """Settings may be UTF-16 as PowerShell writes it. A plugin's hooks and servers may not even have a BOM."""
        source = self.source
        if source.encoding == "utf-8" or (self.kind is Kind.SETTINGS and source.data.startswith(b"\xff\xfe")):
            return None
        if source.encoding != "utf-8-sig":
            cause = f"the file is {source.encoding[:6].upper()}, not UTF-8"
        elif self.kind in (Kind.HOOKS, Kind.MCP) and self.scope.is_plugin and self.scope.is_claude:
            cause = "the file starts with a byte order mark, which is not JSON here"
        else:
            return None
        return Fault(Cause.ENCODING, Span(source, 0, 1), cause, "save it as UTF-8 without a byte order mark")


class Stray(Document):
    """A file in a near-miss place. It was meant as a `meant`, and `remedy` says where that is read."""

    def __init__(self, path: str, scope: "Scope", meant: str, why: str, remedy: str, holds: str = "") -> None:
        super().__init__(Kind.STRAY, path, scope)
        self.meant = meant
        self.why = why
        self.remedy = remedy
        self.holds = holds

    @cached_property
    def evidence(self) -> Span | None:
        """Where the text shows what the file was meant to be: the first match of `holds`."""
        match = re.search(self.holds, self.source.text[:65536], re.M)
        return match and self.source.line_at(match.start())

    @property
    def counts(self) -> bool:
        return self.evidence is not None
