"""From the paths that the user names to the documents to check."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agentlint import UserError
from agentlint.project import collections, paths
from agentlint.project.collections import Spot
from agentlint.project.document import Document, Kind
from agentlint.project.files import FOLDER
from agentlint.project.plugins import Marketplace
from agentlint.project.projects import Project
from agentlint.project.scope import Scope
from agentlint.project.workspace import Context, Workspace

_SKIPPED = frozenset({"node_modules", "__pycache__", "site-packages"})
_NAME_SCRIPTS = (Kind.SETTINGS, Kind.HOOKS, Kind.PLUGIN, Kind.MARKETPLACE, Kind.AGENT, Kind.SKILL, Kind.COMMAND)


class Found(NamedTuple):
    documents: list[Document]
    """Those in the named paths. A guess among them may turn out not to count."""
    neighbours: list[Document]
    """Documents elsewhere whose hooks may run a script in the named paths."""


def discover(workspace: Workspace, targets: Sequence[str], forced: Kind | None = None) -> Found:
    """`targets` are absolute. With `forced`, each is a file of that kind."""
    documents: dict[tuple[Kind, str, bool], Document] = {}
    neighbours: dict[Document, None] = {}
    for target in targets:
        search = _Search(workspace, target)
        for document in search.forced(forced) if forced else search.documents():
            # A file with several names is checked once as a project's and once as a plugin's, by its own name if seen.
            key = (document.kind, document.real_path, document.scope.is_plugin and document.scope.is_claude)
            if key not in documents or (document.path == document.real_path != documents[key].path):
                documents[key] = document
        neighbours |= dict.fromkeys(search.neighbours())
    chosen = set(documents.values())
    return Found(list(documents.values()), [document for document in neighbours if document not in chosen])


class _Search:
    def __init__(self, workspace: Workspace, target: str) -> None:
        self.workspace, self.files, self.target = workspace, workspace.files, target
        if self.files.entry(target) is None and not self.files.entries(target):
            raise UserError(f"{paths.relative(target, paths.absolute('.'))}: no such file or folder")
        self.is_folder = self.files.kind(target) == FOLDER or bool(self.files.entries(target))
        self.start = target if self.is_folder else paths.parent(target)
        self.real_target = self.files.real(target)
        self.context = workspace.context(self.start)
        self.collection = Scope(workspace, self.start, self.files.real(self.context.repository or self.start))
        self.scopes = dict.fromkeys(self.context.scopes)
        self.may_hold_scripts = not self.is_folder and not target.endswith((".md", ".json"))

    def documents(self) -> Iterator[Document]:
        guesses = list(self._walk() if self.is_folder else self._named_file())
        if not self.context.scopes:  # With no `.claude/` at all, its near misses are the more likely.
            guesses += Project(self.workspace, self.start, self.collection.boundary).strays()
        known = [document for scope in self.scopes for document in scope.documents]
        loaded = {document.real_path for document in known if document.kind is not Kind.STRAY}
        claimed = loaded | {document.real_path for document in known}
        candidates = [
            *(d for d in known if d.kind is not Kind.STRAY or d.real_path not in loaded or d.real_path != d.path),
            *(guess for guess in guesses if guess.real_path not in claimed),
        ]
        config = self.workspace.config
        for document in candidates:
            is_named = paths.is_within(document.path, self.target) or paths.is_within(
                document.real_path, self.real_target
            )
            if is_named and not (config.exclude and config.excludes(document.path)):
                yield document

    def forced(self, kind: Kind) -> list[Document]:
        if self.is_folder:
            raise UserError("--as takes files, not folders")
        found = [d for scope in self.scopes for d in scope.of(kind) if d.path == self.target]
        return found or [Document(kind, self.target, self.collection)]

    def neighbours(self) -> Iterator[Document]:
        for scope in self.context.scopes if self.may_hold_scripts else ():
            if scope.root != self.target:
                yield from scope.of(*_NAME_SCRIPTS)

    def _spot(self, folder: str, above: Spot, context: Context) -> Spot:
        parent, _, name = folder.rpartition("/")
        innermost = context.scopes[-1] if context.scopes else None
        if folder == context.repository or (innermost and innermost.root == folder):
            is_plugin = any(scope.is_plugin for scope in context.scopes)
            above = Spot(is_closed=is_plugin, is_foreign=above.is_foreign and folder != context.repository)
        return above.enter(paths.name(parent), name, "SKILL.md" in self.files.entries(folder))

    def _start_spot(self) -> Spot:
        spot, top = Spot(), self.context.repository
        folders = [self.start]
        while "/" in folders[-1] and folders[-1] != top and paths.parent(folders[-1]) != self.workspace.home:
            folders.append(paths.parent(folders[-1]))
        for folder in reversed(folders):
            spot = self._spot(folder, spot, self.workspace.context(folder))
        return spot

    def _named_file(self) -> Iterator[Document]:
        name = paths.name(self.target)
        if name.endswith(".md") or name == "agents.json":
            guess = collections.guess(
                self.target, name, self._start_spot(), self.collection, is_bare=True, is_named=True
            )
            yield from [guess] if guess else []

    def _walk(self) -> Iterator[Document]:
        """Notes every scope on the way, and yields what may belong to a collection."""
        workspace, config = self.workspace, self.workspace.config
        pending = [(self.start, self._start_spot(), self.context)]
        if not self.collection.may_read(self.real_target):
            pending, self.scopes[self.collection] = [], None
            yield Document(Kind.AGENT, self.target, self.collection)
        while pending:
            folder, spot, context = pending.pop()
            is_named = folder == self.start and paths.name(folder) == "agents"
            is_bare = not context.scopes
            takes_any = is_named or (not spot.is_closed and (is_bare or spot.folder_kind in ("agents", "commands")))
            for name, kind in self.files.entries(folder).items():
                if kind == FOLDER:
                    path = f"{folder}/{name}"
                    if self._is_skipped(path, name, context) or (config.exclude and config.excludes(f"{path}/")):
                        continue
                    inner = workspace.context(path)
                    inner_spot = self._spot(path, spot, inner)
                    if not inner_spot.is_foreign:
                        pending.append((path, inner_spot, inner))
                        self._note(inner, context)
                elif name == "SKILL.md" or name == "agents.json" or (takes_any and name.endswith(".md")):
                    path = f"{folder}/{name}"
                    guess = collections.guess(path, name, spot, self.collection, is_bare=is_bare, is_named=is_named)
                    if guess and not context.is_ignored(path):
                        yield guess
                elif not self.may_hold_scripts:
                    self.may_hold_scripts = not name.endswith((".md", ".json"))
        for scope in list(self.scopes):  # A marketplace's plugins load wherever they lie.
            for folder in scope.listings if isinstance(scope, Marketplace) else ():
                if paths.is_within(folder, self.target) and scope.may_read(self.files.real(folder)):
                    self._note(workspace.context(folder), self.context)

    def _note(self, context: Context, outer: Context) -> None:
        if context is not outer:
            self.scopes |= dict.fromkeys(context.scopes)

    def _is_skipped(self, path: str, name: str, context: Context) -> bool:
        if name in _SKIPPED or (name[0] == "." and name != ".claude") or path.endswith("/.claude/worktrees"):
            return True
        return (name != ".claude" and context.is_ignored(f"{path}/")) or "pyvenv.cfg" in self.files.entries(path)
