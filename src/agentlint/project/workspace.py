"""What surrounds a folder. It is worked out from the top down, so every way to name a file gives one verdict."""

from collections.abc import Iterator
from typing import NamedTuple

from agentlint import paths
from agentlint.claude.layout.plugins import MANIFESTS, Listing, Marketplace, OtherPlugin, Plugin
from agentlint.claude.layout.projects import Project
from agentlint.config import Config
from agentlint.project.document import Kind
from agentlint.project.files import FILE, Files
from agentlint.project.scope import Scope
from agentlint.source import Source
from agentlint.syntax.globs import Paths

_MARKERS = frozenset(
    {".git", ".gitignore", ".claude", ".mcp.json", ".claude-plugin", ".agents", ".codex-plugin"}
    | {"plugin.json", "marketplace.json", ".claude_plugin", "claude-plugin", ".claude-plugins"}
)
_COMPONENTS = ("agents", "commands", "skills", "hooks", ".mcp.json")


class Context(NamedTuple):
    scopes: tuple[Scope, ...] = ()
    """Those at or above the folder, outermost first."""
    repository: str | None = None
    """The git root, or without git the outermost scope."""
    ignores: tuple[Paths, ...] = ()
    listings: dict[str, list[Listing]] = {}  # noqa: RUF012 - never changed in place

    def is_ignored(self, path: str) -> bool:
        """Whether a `.gitignore` names this very path. A folder's path ends in `/`."""
        for patterns in reversed(self.ignores):
            if (verdict := patterns.verdict(path)) is not None:
                return verdict
        return False


class Workspace:
    """One look at the files: everything that is read or worked out is kept until the workspace goes."""

    def __init__(self, files: Files, config: Config | None = None) -> None:
        self.files = files
        self.config = config or Config()
        self.home = paths.home()
        self.sources: dict[str, Source | None] = {}
        """The files other than documents that were read, such as hooks' scripts."""
        self._contexts: dict[str, Context] = {}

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
        is_plain = _MARKERS.isdisjoint(self.files.entries(folder)) and folder not in outer.listings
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
        if _MARKERS.isdisjoint(entries) and folder not in context.listings:
            return context
        is_git_root = ".git" in entries
        repository = folder if is_git_root or context.repository is None else context.repository
        boundary = self.files.real(repository)
        scopes, listings = [], context.listings
        if ".claude-plugin" in entries and self.files.entry(f"{folder}/.claude-plugin/marketplace.json"):
            scopes.append(marketplace := Marketplace(self, folder, boundary))
            listings = listings | marketplace.listings
        found = (*scopes, *self._scopes(folder, boundary, listings.get(folder, [])))
        ignores = context.ignores
        if entries.get(".gitignore") == FILE and (lines := self._lines(f"{folder}/.gitignore")):
            ignores = (*ignores, Paths(folder, lines))
        return Context(
            (*context.scopes, *found), repository if found or is_git_root else context.repository, ignores, listings
        )

    def _scopes(self, folder: str, boundary: str, listed: list[Listing]) -> Iterator[Scope]:
        entries = self.files.entries(folder)
        hosts = [
            host
            for host, path in MANIFESTS.items()
            if path.partition("/")[0] in entries and self.files.entry(f"{folder}/{path}")
        ]
        is_plugin = Kind.PLUGIN in hosts or bool(listed) or (not hosts and self._has_misplaced_manifest(folder))
        if is_plugin:
            yield Plugin(self, folder, boundary, listed)
        yield from (OtherPlugin(self, folder, boundary, host) for host in hosts if host is not Kind.PLUGIN)
        if ".claude" in entries or (
            ".mcp.json" in entries and not (hosts or is_plugin or paths.name(folder).startswith(".claude"))
        ):
            yield Project(self, folder, boundary)

    def _has_misplaced_manifest(self, folder: str) -> bool:
        """Such a folder loads as a plugin without a manifest, which is worth a finding."""
        entries = self.files.entries(folder)
        if paths.name(folder).startswith(".") or not any(name in entries for name in _COMPONENTS):
            return False
        plugin = Plugin(self, folder, self.files.real(folder), [])
        return any(stray.meant == "manifest" and stray.counts for stray in plugin.strays())

    def _lines(self, path: str) -> list[str]:
        try:
            return Source(path, self.files.read(self.files.real(path))).text.splitlines()
        except OSError:
            return []
