"""A folder whose files Claude Code reads together: a project, a plugin or a marketplace."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from agentlint import paths
from agentlint.claude import facts
from agentlint.project.document import Derives, Document, Kind, Stray
from agentlint.project.files import FILE, FOLDER, LINK
from agentlint.source import Source

if TYPE_CHECKING:
    from agentlint.project.workspace import Workspace


class Scope(Derives):
    """Used as it is for a collection: definitions that people copy from, which have no neighbours.

    Nothing outside `boundary`, the repository, is ever opened.
    """

    is_collection = True
    is_plugin = False
    is_claude = True
    """False under another host's manifest alone, where no claim about Claude Code holds."""
    near_misses = ""
    """This kind of scope's table in `facts/layout.toml`."""

    def __init__(self, workspace: "Workspace", root: str, boundary: str) -> None:
        super().__init__()
        self.workspace = workspace
        self.files = workspace.files
        self.root = root
        self.boundary = boundary

    @cached_property
    def documents(self) -> list[Document]:
        """What is loaded from here, then the near misses."""
        return [*self._find(), *self.strays()]

    def forget(self) -> None:
        self._derived = {}
        for document in self.documents:
            document.forget()

    def of(self, *kinds: Kind) -> list[Document]:
        return [document for document in self.documents if document.kind in kinds]

    def at_or_above(self, kind: Kind) -> list[Document]:
        """The documents of every scope around this folder, the outermost first."""
        return [document for outer in self.workspace.context(self.root).scopes for document in outer.of(kind)]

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

    def _find(self) -> Iterator[Document]:
        yield from ()

    def _file(self, kind: Kind, relative: str) -> Iterator[Document]:
        if self.files.entry(path := f"{self.root}/{relative}"):
            yield Document(kind, path, self)

    def below(self, folder: str, is_leaf: Callable[[str], bool] = lambda _: False) -> Iterator[str]:
        """Every file under a folder, through links too, in order. A leaf folder is given in place of its files.

        So is a link that leads nowhere or out of the repository.
        """
        seen: set[str] = set()

        def visit(path: str, depth: int) -> Iterator[str]:
            real = self.files.real(path)
            if self.files.entry(real) != FOLDER or not self.may_read(real) or is_leaf(path):
                yield path
            elif real not in seen and depth < paths.MAX_DEPTH:
                seen.add(real)
                for name, kind in sorted(self.files.entries(path).items()):
                    yield from visit(f"{path}/{name}", depth + 1) if kind in (FOLDER, LINK) else [f"{path}/{name}"]

        if self.files.entry(folder):
            yield from visit(folder, 0)

    def is_broken_link(self, path: str) -> bool:
        """Whether the path is a link that leads nowhere or to a folder outside, where definitions may be."""
        if self.files.entry(path) != LINK:
            return False
        kind = self.files.kind(path)
        return kind is None or (kind == FOLDER and not self.may_read(self.files.real(path)))

    def strays(self) -> Iterator[Stray]:
        """The files in the near-miss places of `facts/layout.toml`."""
        for first, rows in _near_misses(self.near_misses).items():
            if first in self.files.entries(self.root):
                for relative, row in rows:
                    why = f"{row.get('host', 'Claude Code')} does not read `{relative}`"
                    for path in self.below(f"{self.root}/{relative}".rstrip("/")):
                        if not relative.endswith("/") or (path.endswith((".md", ".json")) and not is_readme(path)):
                            yield Stray(path, self, row["meant"], why, row["remedy"], row.get("holds", ""))


@cache
def _near_misses(table: str) -> dict[str, list[tuple[str, dict[str, Any]]]]:
    """The rows by the first name of each path, since nearly all of those are absent."""
    rows: dict[str, list[tuple[str, dict[str, Any]]]] = {}
    for row in facts.load("layout").get(table, ()):
        for relative in row["paths"]:
            rows.setdefault(relative.partition("/")[0], []).append((relative, row))
    return rows


def is_readme(path: str) -> bool:
    return paths.name(path).lower().startswith("readme")
