"""The instruction files of one repository, each read once, and the way through their imports."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from agentlint import paths
from agentlint.claude import kinds
from agentlint.claude.instructions.file import InstructionFile, can_be_imported, extension_of
from agentlint.claude.instructions.places import top_of
from agentlint.finding import code
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.project.files import FILE
from agentlint.project.scope import Scope

MAX_HOPS = 4
TOO_DEEP = f"imports are followed for {MAX_HOPS} hops, and this is one more"
OUTSIDE = "it lies outside the working folder, so it is skipped unless each user approves it"


class Encounter(NamedTuple):
    """A file that is met on the way through imports."""

    path: str
    file: InstructionFile | None
    """None if it is left out."""
    importer: InstructionFile | None
    reason: str = ""
    """Why it is left out."""


class Library:
    """Nothing outside `boundary` is opened."""

    def __init__(self, project: Scope, boundary: str) -> None:
        self.project = project
        self.files = project.files
        self.boundary = boundary
        self._scope = Scope(project.workspace, project.root, boundary, project.host)
        self._read: dict[str, InstructionFile] = {}
        self._by_lower_case = cache(lambda folder: {name.lower(): name for name in self.files.entries(folder)})

    def file_of(self, document: Document) -> InstructionFile:
        known = self._read.get(document.path)
        if not known or known.document is not document:
            known = self._read[document.path] = InstructionFile(document)
        return known

    def file_at(self, path: str) -> InstructionFile:
        """It may be any file, `.env` too, so no report quotes its lines."""
        if path not in self._read:
            self._read[path] = InstructionFile(Document(kinds.IMPORTED, path, self._scope))
            self._read[path].source.may_be_quoted = False
        return self._read[path]

    def find(self, path: str) -> str | None:
        """The file or folder in the repository that a path names, in whatever letter case."""
        if path.count("/") > paths.MAX_DEPTH or not paths.is_within(path, self.boundary):
            return None
        found = self.boundary
        for name in path[len(found) :].split("/")[1:]:
            actual = name if name in self.files.entries(found) else self._by_lower_case(found).get(name.lower())
            if actual is None or not self._scope.may_read(self.files.real(f"{found}/{actual}")):
                return None
            found = f"{found}/{actual}"
        return found

    def rules_in(self, folder: str) -> list[str]:
        return [path for path in self._scope.below(folder) if path.endswith(".md")]

    def follow(
        self, path: str, seen: set[str], reach: str, barred: Callable[[str], str | None] = lambda _: None
    ) -> list[Encounter]:
        """A file and what it imports from within the folder `reach`, depth first. It adds the real paths to `seen`."""

        def visit(path: str, importer: InstructionFile | None, hops: int) -> Iterator[Encounter]:
            if importer and not paths.is_within(path, reach):
                if path.lower().endswith(".md"):  # Nothing there is looked at, so the name alone must tell a file.
                    yield Encounter(path, None, importer, OUTSIDE)
                return
            real = self.files.real(path)
            if self.files.entry(real) != FILE or real in seen:
                return
            if reason := _refusal(path, real, hops, reach) or barred(path):
                yield Encounter(path, None, importer, reason)
                return
            seen.add(real)
            file = self.file_at(path)
            if reason := _lack(file):
                yield Encounter(path, None, importer, reason)
                return
            yield Encounter(path, file, importer)
            for each in file.imports:
                yield from visit(each.target, file, hops + 1)

        return list(visit(path, None, 0))


def _refusal(path: str, real: str, hops: int, reach: str) -> str | None:
    if hops and not paths.is_within(real, reach):
        return "it is a link that leaves the working folder"
    if hops and not can_be_imported(path):
        return f"a {code('.' + extension_of(path))} file cannot be imported"
    return TOO_DEEP if hops > MAX_HOPS else None


def _lack(file: InstructionFile) -> str | None:
    """Why a file gives no text."""
    if not file.source.data and (fault := file.document.fault):
        return fault.text
    return "nothing is left of it without its header and comments" if file.is_empty else None


@kept
def library_of(project: Scope) -> Library:
    """The live user's folder has no boundary."""
    return Library(project, project.boundary and project.files.real(top_of(project.workspace, project.root)))
