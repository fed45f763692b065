"""One state of a whole repository. No setting and no ignore list keeps a file out of it."""

from collections.abc import Iterator, Sequence

from agentlint.config import Config
from agentlint.project.document import Document
from agentlint.project.files import OverlayFiles
from agentlint.project.git_files import GitFiles
from agentlint.project.host import Host
from agentlint.project.kinds import STRAY
from agentlint.project.scope import Scope
from agentlint.project.walk import Walk
from agentlint.project.workspace import Workspace


class State:
    """`documents` are those of every scope, wherever it lies, and those of collections."""

    def __init__(self, hosts: Sequence[Host], files: GitFiles, config: Config) -> None:
        self.hosts = hosts
        self.files = files
        self._workspace = Workspace(hosts, files, config)
        self.scopes = list(dict.fromkeys(self._scopes()))
        found = [document for scope in self.scopes for document in scope.documents]
        claimed = {document.real_path for document in found}
        found += (document for document in self._loose() if document.real_path not in claimed)
        self.documents = [document for document in found if document.kind is not STRAY]

    def version(self, path: str) -> str:
        """What tells the content behind a path from any other."""
        return self.files.version(self.files.real(path))

    def _scopes(self) -> Iterator[Scope]:
        """From git's list of files, since the walk leaves many folders alone."""
        root, markers = self.files.root, {marker for host in self.hosts for marker in host.markers}
        folders = {root: None}
        for path in self.files.paths:
            steps = path[len(root) :].split("/")
            if not markers.isdisjoint(steps):
                folders |= {root + "/".join(steps[:end]): None for end, step in enumerate(steps) if step in markers}
        for scope in (scope for folder in folders for scope in self._workspace.scopes_at(folder)):
            yield scope
            for folder in scope.listed_folders:
                if scope.may_read(self.files.real(folder)):
                    yield from self._workspace.scopes_at(folder)

    def _loose(self) -> Iterator[Document]:
        blanked = OverlayFiles(self.files, {path: b"" for path in self.files.paths if path.endswith("/.gitignore")})
        walk = Walk(self._workspace.anew(blanked), self.files.root)
        return (document for host in self.hosts for document in host.loose_files(walk))
