"""One file that a host would read. It is opened and parsed only when asked."""

import errno
import re
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from agentlint import paths
from agentlint.keeping import Keeper
from agentlint.project import git
from agentlint.project.archives import is_template
from agentlint.project.files import FILE, FOLDER, LINK
from agentlint.project.kinds import STRAY, FileKind
from agentlint.source import Source, Span
from agentlint.syntax.header import Header
from agentlint.syntax.node import Cause, Fault, Node, Tree

if TYPE_CHECKING:
    from agentlint.project.scope import Scope


class Excuse(NamedTuple):
    """Why a file's faults cost nothing or were chosen. It stands in for its findings, and nothing else heeds it."""

    document: "Document"
    reason: str
    is_certain: bool = True
    remedy: str = ""


class Document(Keeper):
    """`base` is the folder in which the search found it, such as `agents/`. Sub-folders count from there."""

    archive: str | None = None
    """The folder, below those that the user named, whose name says that all in it is out of use."""

    def __init__(self, kind: FileKind, path: str, scope: "Scope", base: str | None = None) -> None:
        super().__init__()
        self.kind = kind
        self.path = path
        self.scope = scope
        self.base = paths.parent(path) if base is None else base
        self.real_path = scope.files.real(path)

    def forget(self) -> None:
        """Lets go of the text and all that came from it. It is read again if it is asked for."""
        super().forget()
        for name in ("_opened", "_parsed", "frontmatter", "tree"):
            self.__dict__.pop(name, None)

    @property
    def is_native(self) -> bool:
        """False for a file in one host's format that lies in another's plugin, where the first one's facts are void."""
        return self.kind in self.scope.host.kinds

    @property
    def counts(self) -> bool:
        """Whether the file is what its place suggests. Only a guess has to look inside."""
        return True

    @property
    def has_its_shape(self) -> bool:
        """Whether the text alone would tell its kind. Naming a file makes it count without that."""
        return self.counts

    @property
    def excuse(self) -> Excuse | None:
        """It may read the whole scope, so ask only of a file with findings."""
        if self.fault and self.fault.cause in (Cause.LIMIT, Cause.UNREADABLE):
            return None
        if self.archive:
            return Excuse(self, f"this file has faults, but lies in `{paths.name(self.archive)}/`, so it is not in use")
        if self.fault and self.fault.cause is Cause.DANGLING_LINK and self._has_ignored_target:
            return Excuse(self, "this link leads to a path that git ignores, which may be installed or generated")
        own_name = paths.name(paths.parent(self.path)) if self.name == "SKILL.md" else self.name
        # What a plugin holds reaches its users, whatever it is called.
        if self.kind.has_header and not self.scope.is_plugin and is_template(own_name):
            return Excuse(self, "this file is named as a template, so its faults are taken for blanks to fill in")
        return self.scope.excuse(self)

    @property
    def _has_ignored_target(self) -> bool:
        is_ignored = self.scope.workspace.is_ignored
        return self.scope.may_read(self.real_path) and (is_ignored(self.real_path) or is_ignored(f"{self.real_path}/"))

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
    def _parsed(self) -> Header | Tree:
        source, fault = self._opened
        if fault or self.kind is STRAY:
            return Tree(source, fault=fault)
        return self.scope.workspace.host_of(self.kind).read(self, source)

    @cached_property
    def frontmatter(self) -> Header | None:
        """None for a file that is not Markdown or cannot be read."""
        return self._parsed if isinstance(self._parsed, Header) else None

    @cached_property
    def tree(self) -> Tree:
        return self._parsed.tree if isinstance(self._parsed, Header) else self._parsed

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
        # A copy of someone's own folder is for their machine, where an outside target may well exist.
        is_for_one_machine = self.scope.is_home and not self.scope.may_read(self.real_path)
        if kind in (None, LINK) and not is_for_one_machine:
            return refuse(Cause.DANGLING_LINK, "the link leads nowhere", "restore its target, or remove it")
        if not self.scope.may_read(self.real_path):
            return refuse(Cause.LINK_LEAVES, "the link leaves the repository", "move its target in, or exclude it")
        if kind == FOLDER and (why := files.listing_error(self.path)):
            return refuse(Cause.UNREADABLE, f"the folder cannot be listed ({why})", "check its permissions")
        if kind != FILE:
            return refuse(Cause.UNREADABLE, f"this is {'a folder' if kind == FOLDER else 'not a regular file'}")
        try:
            data = files.read(self.real_path)
        except OSError as error:
            if error.errno == errno.EFBIG:
                return refuse(Cause.LIMIT, str(error.strerror))
            return refuse(Cause.UNREADABLE, f"the file cannot be read ({error.strerror})")
        if (limit := self.kind.max_bytes) and len(data) > limit and self.is_native:
            text = f"the file is over {self.scope.host.title}'s limit of {limit:,} bytes"
            return refuse(Cause.TOO_LARGE, text, "split it up")
        source = Source(self.path, data)
        source.is_personal = self.scope.is_private
        return source, None


JSON_HAS_BEHAVIOUR = r'\A(?=[\s\S]*?"(?i:\w*prompt|\w*instructions|tools|model|mode)"\s?:)'
"""Without one of these keys, JSON with a name and a description may be an index or a category."""


class Stray(Document):
    """A file in a near-miss place. It was meant as a `meant`, and `remedy` says where that is read."""

    def __init__(self, path: str, scope: "Scope", meant: str, why: str, remedy: str, holds: str = "") -> None:
        super().__init__(STRAY, path, scope)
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
