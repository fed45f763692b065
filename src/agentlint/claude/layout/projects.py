"""A project: a folder with `.claude/` or `.mcp.json`."""

from collections.abc import Iterator

from agentlint.claude import kinds
from agentlint.claude.layout import definitions
from agentlint.claude.layout.near_misses import strays
from agentlint.claude.layout.plugins import Plugin
from agentlint.project.document import Document
from agentlint.project.scope import Scope


class Project(Scope):
    is_collection = False

    @property
    def is_home(self) -> bool:
        """Whether this is the user's own `~/.claude`, where more settings apply."""
        return self.root == self.workspace.home

    def _find(self) -> Iterator[Document]:
        is_plugin_too = any(isinstance(scope, Plugin) for scope in self.workspace.scopes_at(self.root))
        for kind in kinds.ALL:
            for place in kind.in_project:
                if not (is_plugin_too and place in kind.in_plugin):
                    yield from definitions.at_place(self, kind, place)
        yield from strays(self, "project")
