"""What surrounds a folder. It is worked out from the top down, so every way to name a file gives one verdict."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from agentlint import paths
from agentlint.config import Config
from agentlint.keeping import Keeper
from agentlint.project.files import FILE, Files
from agentlint.project.host import Host
from agentlint.project.kinds import FileKind
from agentlint.project.scope import Scope
from agentlint.source import Source
from agentlint.syntax.globs import Paths


class Site(NamedTuple):
    """A folder that a host is asked about."""

    workspace: "Workspace"
    folder: str
    boundary: str
    """The repository, outside which nothing is opened."""
    listed_by: Scope | None
    """The scope above that lists this folder."""
    claimed: Sequence[Scope]
    """What other hosts have made of it."""


class Context(NamedTuple):
    scopes: tuple[Scope, ...] = ()
    """Those at or above the folder, outermost first."""
    repository: str | None = None
    """The git root, or without git the outermost scope."""
    ignores: tuple[Paths, ...] = ()
    listed: Mapping[str, Scope] = {}
    """The folders that those scopes list, each with the nearest scope that does."""

    def is_ignored(self, path: str) -> bool:
        """Whether a `.gitignore` names this very path. A folder's path ends in `/`."""
        for patterns in reversed(self.ignores):
            if (verdict := patterns.verdict(path)) is not None:
                return verdict
        return False


class Workspace(Keeper):
    """One look at the files: everything that is read or worked out is kept until the workspace goes."""

    def __init__(
        self, hosts: Sequence[Host], files: Files, config: Config | None = None, session_folder: str | None = None
    ) -> None:
        super().__init__()
        self.session_folder = session_folder
        """With `--user`, where the user's whole session starts. Otherwise only the named files count."""
        self.hosts = hosts
        self.files = files
        self.config = config or Config()
        self.home = paths.home()
        self.sources: dict[str, Source | None] = {}
        """The files other than documents that were read, such as hooks' scripts."""
        self._contexts: dict[str, Context] = {}
        self._markers = frozenset({".git", ".gitignore"}).union(*(host.markers for host in hosts))
        self._owners = {kind: host for host in hosts for kind in host.kinds}

    def anew(self, files: Files | None = None, config: Config | None = None) -> "Workspace":
        """A fresh look, at other files or under another configuration."""
        return Workspace(self.hosts, files or self.files, config or self.config, self.session_folder)

    def host_of(self, kind: FileKind) -> Host:
        """The host whose format a kind is."""
        return self._owners[kind]

    def context(self, folder: str) -> Context:
        unknown: list[str] = []
        above: str | None = folder
        while above is not None and above not in self._contexts:
            unknown.append(above)
            above = paths.above(above, self.files.entries(above), self.home)
        context = Context() if above is None else self._contexts[above]
        for folder in reversed(unknown):
            context = self._contexts[folder] = self._enter(context, folder)
        return context

    def enter(self, outer: Context, folder: str) -> Context:
        """The context of a folder, given its parent's. It spares a walk the look-up for the many plain folders."""
        is_plain = self._markers.isdisjoint(self.files.entries(folder)) and folder not in outer.listed
        return outer if is_plain and self.home not in (folder, paths.parent(folder)) else self.context(folder)

    def scopes_at(self, folder: str) -> list[Scope]:
        return [scope for scope in self.context(folder).scopes if scope.root == folder]

    def is_ignored(self, path: str) -> bool:
        """Whether git ignores a file or a folder above it, as it does build output."""
        if path.count("/") > paths.MAX_DEPTH:
            return False
        context = self.context(paths.parent(path))
        return any(patterns.cover(path) for patterns in context.ignores)

    def source(self, path: str) -> Source | None:
        if path not in self.sources:
            try:
                self.sources[path] = Source(path, self.files.read(self.files.real(path)))
            except OSError:
                self.sources[path] = None
        return self.sources[path]

    def _enter(self, context: Context, folder: str) -> Context:
        entries = self.files.entries(folder)
        if self._markers.isdisjoint(entries) and folder not in context.listed:
            return context
        is_git_root = ".git" in entries
        repository = folder if is_git_root or context.repository is None else context.repository
        found: list[Scope] = []
        lister = context.listed.get(folder)
        for host in reversed(self.hosts):
            if not host.markers.isdisjoint(entries) or (lister and lister.host is host):
                found += host.scopes(Site(self, folder, self.files.real(repository), lister, tuple(found)))
        listed = {each: scope for scope in found for each in scope.listed_folders}
        ignores = context.ignores
        if entries.get(".gitignore") == FILE and (lines := self._lines(f"{folder}/.gitignore")):
            ignores = (*ignores, Paths(folder, lines))
        return Context(
            (*context.scopes, *found),
            repository if found or is_git_root else context.repository,
            ignores,
            {**context.listed, **listed} if listed else context.listed,
        )

    def _lines(self, path: str) -> list[str]:
        try:
            return Source(path, self.files.read(self.files.real(path))).text.splitlines()
        except OSError:
            return []
