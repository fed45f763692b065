"""The user's and the managed folder as sources of agents, skills and commands."""

from collections.abc import Iterator
from typing import Literal

from agentlint import paths
from agentlint.claude import kinds
from agentlint.claude.layout import definitions
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.project.workspace import Workspace


class OuterFolder(Scope):
    """A folder that is laid out as `.claude/`, outside the repository. Its files may be links to anywhere."""

    is_collection = False

    def __init__(self, workspace: Workspace, folder: str, layer: Literal["project", "user", "managed"]) -> None:
        super().__init__(workspace, paths.parent(folder), "", workspace.host_of(kinds.AGENT))
        self.folder = folder
        self.layer = layer

    @property
    def is_home(self) -> bool:
        return self.layer == "user"

    def _find(self) -> Iterator[Document]:
        for kind in kinds.ALL:
            for place in kind.in_project:
                if place.startswith(".claude/") and place.endswith("/"):
                    yield from definitions.search(self, kind, f"{self.folder}/{place[len('.claude/') : -1]}")
