"""A project, which is a folder with `.claude/` or `.mcp.json`, and the user's own folder, which is much like one."""

from collections.abc import Iterator

from agentlint import paths
from agentlint.claude import facts, kinds
from agentlint.claude.layout import definitions
from agentlint.claude.layout.near_misses import strays
from agentlint.claude.layout.other_tools import another_tools
from agentlint.claude.layout.plugins import Plugin
from agentlint.project.document import Document, Excuse
from agentlint.project.host import Host
from agentlint.project.scope import Scope
from agentlint.project.workspace import Workspace
from agentlint.syntax.node import Cause


class Project(Scope):
    is_collection = False

    @property
    def claude_folder(self) -> str:
        """The folder that holds `settings.json` and `agents/`."""
        return f"{self.root}/.claude"

    def excuse(self, document: Document) -> Excuse | None:
        from agentlint.claude.layout.excuses import excuse_for

        if document.kind is kinds.MCP and not self.files.entry(self.claude_folder):
            return another_tools(document)
        return excuse_for(document)

    def _find(self) -> Iterator[Document]:
        if self.is_dead_end(self.claude_folder) and not self.files.entries(self.claude_folder):
            yield Document(kinds.SETTINGS, self.claude_folder, self)
        is_plugin_too = any(isinstance(scope, Plugin) for scope in self.workspace.scopes_at(self.root))
        for kind in kinds.ALL:
            for place in kind.in_project:
                if not (is_plugin_too and place in kind.in_plugin):
                    yield from definitions.at_place(self, kind, place)
        yield from strays(self, "project")


class UserFolder(Project):
    """Someone's `~/.claude`, under any name: the live one, or a copy in a dotfiles repository.

    Its root is the folder above if it is called `.claude`, and otherwise the folder itself.
    """

    def __init__(self, workspace: Workspace, folder: str, host: Host, repository: str | None = None) -> None:
        """A copy has a `repository`. The live folder's files may be links to anywhere."""
        root = paths.parent(folder) if paths.name(folder) == ".claude" else folder
        super().__init__(workspace, root, repository or "", host)
        self._folder = folder
        self.is_private = repository is None

    @property
    def claude_folder(self) -> str:
        return self._folder

    @property
    def is_home(self) -> bool:
        return True

    def excuse(self, document: Document) -> Excuse | None:
        if document.fault and document.fault.cause is Cause.LINK_LEAVES:
            return Excuse(document, "this link leads to elsewhere on its owner's machine, so it was not checked")
        return super().excuse(document)

    def locate(self, place: str) -> str | None:
        if place.startswith(".claude/"):
            return self._folder + place.removeprefix(".claude")
        return None if self.root == self._folder else super().locate(place)

    def skips(self, folder: str) -> bool:
        return paths.parent(folder) == self._folder and paths.name(folder) in facts.load("layout")["user"]["state"]
