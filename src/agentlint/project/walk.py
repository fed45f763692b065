"""What lies at and below one named path: the scopes, and the files that may belong to a collection."""

from collections.abc import Iterator

from agentlint import UserError, paths
from agentlint.claude.layout import collections
from agentlint.claude.layout.collections import Spot
from agentlint.claude.layout.plugins import Marketplace
from agentlint.claude.layout.projects import Project
from agentlint.project.document import Document, Kind
from agentlint.project.files import FOLDER
from agentlint.project.scope import Scope
from agentlint.project.workspace import Context, Workspace

_SKIPPED = frozenset({"node_modules", "__pycache__", "site-packages"})
_DEFINITION_ENDINGS = (".md", ".json")


class Walk:
    """`scopes` and `may_hold_scripts` are complete once `loose` has been run through."""

    def __init__(self, workspace: Workspace, target: str) -> None:
        self.workspace, self.files, self.target = workspace, workspace.files, target
        kind = self.files.kind(target)
        # A folder may be open to us although its parent cannot be listed.
        self.is_folder = kind == FOLDER or (kind is None and bool(self.files.entries(target)))
        if not self.is_folder and self.files.entry(target) is None:
            raise UserError(f"{paths.relative(target, paths.absolute('.'))}: no such file or folder")
        self.start = target if self.is_folder else paths.parent(target)
        self.context = workspace.context(self.start)
        self.collection = Scope(workspace, self.start, self.files.real(self.context.repository or self.start))
        self.scopes = dict.fromkeys(self.context.scopes)
        self.may_hold_scripts = not self.is_folder and not target.endswith(_DEFINITION_ENDINGS)

    def loose(self) -> Iterator[Document]:
        """The documents that no scope claims, unless through a link."""
        name = paths.name(self.target)
        if self.is_folder and not self.collection.may_read(self.files.real(self.target)):
            yield Document(Kind.AGENT, self.target, self.collection)  # It reports that the link leaves.
            return
        if self.is_folder:
            yield from self._walk()
            self._follow_marketplaces()
        elif name.endswith(".md") or name == "agents.json":
            spot = self._start_spot()
            if guess := collections.guess(self.target, name, spot, self.collection, is_bare=True, is_named=True):
                yield guess
        if not self.context.scopes:  # With no `.claude/` at all, its near misses are the more likely.
            yield from Project(self.workspace, self.start, self.collection.boundary).strays()

    def _walk(self) -> Iterator[Document]:
        pending = [(self.start, self._start_spot(), self.context)]
        while pending:
            folder, spot, context = pending.pop()
            is_named = folder == self.start and paths.name(folder) == "agents"
            is_bare = not context.scopes
            takes_any = is_named or (not spot.is_closed and (is_bare or spot.folder_kind in ("agents", "commands")))
            for name, kind in self.files.entries(folder).items():
                if kind == FOLDER:
                    pending += self._enter(f"{folder}/{name}", name, spot, context)
                elif name == "SKILL.md" or name == "agents.json" or (takes_any and name.endswith(".md")):
                    path = f"{folder}/{name}"
                    guess = collections.guess(path, name, spot, self.collection, is_bare=is_bare, is_named=is_named)
                    if guess and not context.is_ignored(path):
                        yield guess
                elif not self.may_hold_scripts:
                    self.may_hold_scripts = not name.endswith(_DEFINITION_ENDINGS)

    def _enter(self, path: str, name: str, above: Spot, outer: Context) -> list[tuple[str, Spot, Context]]:
        """A sub-folder to walk, or nothing if it is left alone."""
        if name in _SKIPPED or (name[0] == "." and name != ".claude") or path.endswith("/.claude/worktrees"):
            return []
        config = self.workspace.config
        if (name != ".claude" and outer.is_ignored(f"{path}/")) or (config.exclude and config.excludes(f"{path}/")):
            return []
        if "pyvenv.cfg" in self.files.entries(path):
            return []
        context = self.workspace.enter(outer, path)
        spot = self._spot(path, above, context)
        if spot.is_foreign:
            return []
        if context is not outer:
            self.scopes |= dict.fromkeys(context.scopes)
        return [(path, spot, context)]

    def _follow_marketplaces(self) -> None:
        """A marketplace's plugins load wherever they lie."""
        for scope in list(self.scopes):
            for folder in scope.listings if isinstance(scope, Marketplace) else ():
                if paths.is_within(folder, self.target) and scope.may_read(self.files.real(folder)):
                    self.scopes |= dict.fromkeys(self.workspace.context(folder).scopes)

    def _spot(self, folder: str, above: Spot, context: Context) -> Spot:
        if folder == context.repository or (context.scopes and context.scopes[-1].root == folder):
            is_plugin = any(scope.is_plugin for scope in context.scopes)
            above = Spot(is_closed=is_plugin, is_foreign=above.is_foreign and folder != context.repository)
        return above.enter(folder, "SKILL.md" in self.files.entries(folder))

    def _start_spot(self) -> Spot:
        spot, top = Spot(), self.context.repository
        folders = [self.start]
        while "/" in folders[-1] and folders[-1] != top and paths.parent(folders[-1]) != self.workspace.home:
            folders.append(paths.parent(folders[-1]))
        for folder in reversed(folders):
            spot = self._spot(folder, spot, self.workspace.context(folder))
        return spot
