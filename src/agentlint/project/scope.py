"""A folder whose files a host reads together: a project, a plugin or a marketplace."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from agentlint import paths
from agentlint.keeping import Keeper
from agentlint.project.document import Document, Excuse
from agentlint.project.files import FILE, FOLDER, LINK
from agentlint.project.host import Host
from agentlint.project.kinds import FileKind
from agentlint.source import Source

if TYPE_CHECKING:
    from agentlint.project.workspace import Workspace


class Scope(Keeper):
    """Used as it is for a collection: definitions that people copy from, which have no neighbours.

    Nothing outside `boundary`, the repository, is ever opened.
    """

    is_collection = True
    is_plugin = False
    is_private = False
    """Whether nobody else gets its files."""

    def __init__(self, workspace: "Workspace", root: str, boundary: str, host: Host) -> None:
        super().__init__()
        self.workspace = workspace
        self.files = workspace.files
        self.root = root
        self.boundary = boundary
        self.host = host

    @cached_property
    def documents(self) -> list[Document]:
        """What is loaded from here, then the near misses."""
        return list(self._find())

    @property
    def is_home(self) -> bool:
        """Whether it is a user's own folder or a copy of one, where more settings apply than in a project."""
        return False

    @property
    def listed_folders(self) -> Collection[str]:
        """The folders elsewhere that it makes scopes of, as a marketplace does with its plugins."""
        return ()

    def forget(self) -> None:
        super().forget()
        for document in self.documents:
            document.forget()

    def of(self, *kinds: FileKind) -> list[Document]:
        return [document for document in self.documents if document.kind in kinds]

    def knows(self, names: str, name: str) -> bool:
        """Whether the user's config adds a name to one of the open lists."""
        return name in self.workspace.config.known.get(names, ())

    def may_read(self, real_path: str) -> bool:
        return paths.is_within(real_path, self.boundary)

    def read(self, path: str) -> Source | None:
        """Another file's text, such as a hook's script. None unless it is a readable file in the repository."""
        real = self.files.real(path)
        if not self.may_read(real) or self.files.entry(real) != FILE:
            return None
        return self.workspace.source(path)

    def locate(self, place: str) -> str | None:
        """The path of a place in a kind's row. None if the scope has no such place."""
        return f"{self.root}/{place}"

    def skips(self, folder: str) -> bool:
        """Whether a folder in it holds the host's own state, which the walk leaves alone."""
        return False

    def skips_link(self, path: str) -> bool:
        """Whether its search for definitions passes over this link to a file."""
        return self.is_plugin

    def excuse(self, document: Document) -> Excuse | None:
        """Why one of its files that does not load may be no loss."""
        return None

    def _find(self) -> Iterator[Document]:
        yield from ()

    def at_place(self, kind: FileKind, place: str) -> Iterator[Document]:
        """The files at one of a kind's places that is no folder."""
        above, star, below = place.partition("/*/")
        if (path := self.locate(above)) is None:
            return
        candidates = [f"{path}/{name}/{below}" for name in sorted(self.files.entries(path))] if star else [path]
        for path in candidates:
            if self.files.entry(path):
                yield Document(kind, path, self)

    def below(self, folder: str, is_leaf: Callable[[str], bool] = lambda _: False) -> Iterator[str]:
        """Every file under a folder, through links too, in order. A leaf folder is given in place of its files.

        So is a link that leads nowhere or out of the repository, and a folder that cannot be listed.
        """
        seen: set[str] = set()

        def visit(path: str, depth: int) -> Iterator[str]:
            real = self.files.real(path)
            if self.files.entry(real) != FOLDER or not self.may_read(real) or is_leaf(path) or self.is_dead_end(path):
                yield path
            elif real not in seen and depth < paths.MAX_DEPTH:
                seen.add(real)
                for name, kind in sorted(self.files.entries(path).items()):
                    yield from visit(f"{path}/{name}", depth + 1) if kind in (FOLDER, LINK) else [f"{path}/{name}"]

        if self.files.entry(folder):
            yield from visit(folder, 0)

    def is_dead_end(self, path: str) -> bool:
        """Whether definitions may lie behind a path that cannot be followed.

        That is a link to nothing, a link to a folder outside, or a folder that cannot be listed.
        """
        kind = self.files.kind(path)
        if kind != FOLDER:
            return kind is None and self.files.entry(path) == LINK
        return not self.may_read(self.files.real(path)) or self.files.listing_error(path) is not None


def is_readme(path: str) -> bool:
    return paths.name(path).lower().startswith("readme")
