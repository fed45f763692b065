"""The folders and scopes at and below one named path."""

from functools import cached_property

from agentlint import UserError, paths
from agentlint.project.files import FOLDER
from agentlint.project.host import Host
from agentlint.project.scope import Scope
from agentlint.project.workspace import Context, Workspace

_SKIPPED = frozenset({"node_modules", "__pycache__", "site-packages"})
_DEFINITION_ENDINGS = (".md", ".json")


class Walk:
    def __init__(self, workspace: Workspace, target: str) -> None:
        self.workspace, self.files, self.target = workspace, workspace.files, target
        kind = self.files.kind(target)
        # A folder may be open to us although its parent cannot be listed.
        self.is_folder = kind == FOLDER or (kind is None and bool(self.files.entries(target)))
        if not self.is_folder and self.files.entry(target) is None:
            raise UserError(f"{paths.relative(target, paths.absolute('.'))}: no such file or folder")
        self.start = target if self.is_folder else paths.parent(target)
        self.context = workspace.context(self.start)
        self.boundary = self.files.real(self.context.repository or self.start)
        self._own_folders = {name for host in workspace.hosts for name in host.own_folders}

    def collection(self, host: Host) -> Scope:
        """A scope for files that lie in none."""
        return Scope(self.workspace, self.start, self.boundary, host)

    @property
    def leaves_repository(self) -> bool:
        """Whether the named folder is a link to the outside."""
        return self.is_folder and not paths.is_within(self.files.real(self.target), self.boundary)

    @cached_property
    def folders(self) -> dict[str, Context]:
        """The named folder and those below it that are not left alone, each after its parent."""
        found = {self.start: self.context} if self.is_folder and not self.leaves_repository else {}
        pending = list(found)
        while pending:
            folder = pending.pop()
            context = found[folder]
            for name, kind in self.files.entries(folder).items():
                if kind == FOLDER and self._enters(path := f"{folder}/{name}", name, context):
                    found[path] = self.workspace.enter(context, path)
                    pending.append(path)
        return found

    def _enters(self, path: str, name: str, outer: Context) -> bool:
        config = self.workspace.config
        is_wanted = name in self._own_folders or (config.user_folder and paths.is_within(config.user_folder, path))
        if not is_wanted and (name in _SKIPPED or name[0] == "." or outer.is_ignored(f"{path}/")):
            return False
        if any(scope.skips(path) for scope in outer.scopes):
            return False
        if (config.exclude and config.excludes(f"{path}/")) or any(host.skips(path) for host in self.workspace.hosts):
            return False
        return "pyvenv.cfg" not in self.files.entries(path)

    @cached_property
    def scopes(self) -> list[Scope]:
        """Those around the named path and those in it, with the ones that they list, wherever these lie."""
        contexts = {id(context): context for context in (self.context, *self.folders.values())}
        found = {scope: None for context in contexts.values() for scope in context.scopes}
        for scope in list(found) if self.folders else ():
            for folder in scope.listed_folders:
                if paths.is_within(folder, self.target) and scope.may_read(self.files.real(folder)):
                    found |= dict.fromkeys(self.workspace.context(folder).scopes)
        return list(found)

    @property
    def may_hold_scripts(self) -> bool:
        if not self.is_folder:
            return not self.target.endswith(_DEFINITION_ENDINGS)
        entries = (entry for folder in self.folders for entry in self.files.entries(folder).items())
        return any(kind != FOLDER and not name.endswith(_DEFINITION_ENDINGS) for name, kind in entries)
