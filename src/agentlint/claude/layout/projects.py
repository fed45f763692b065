"""A project: a folder with `.claude/` or `.mcp.json`."""

from collections.abc import Iterator

from agentlint.claude.layout import definitions
from agentlint.project.document import Document, Kind
from agentlint.project.scope import Scope


class Project(Scope):
    is_collection = False
    near_misses = "project"

    @property
    def is_home(self) -> bool:
        """Whether this is the user's own `~/.claude`, where more settings apply."""
        return self.root == self.workspace.home

    def _find(self) -> Iterator[Document]:
        claude = f"{self.root}/.claude"
        yield from self._file(Kind.SETTINGS, ".claude/settings.json")
        yield from self._file(Kind.SETTINGS, ".claude/settings.local.json")
        if not any(scope.is_plugin and scope.is_claude for scope in self.workspace.scopes_at(self.root)):
            yield from self._file(Kind.MCP, ".mcp.json")
        yield from definitions.agents(self, f"{claude}/agents")
        yield from definitions.skills(self, f"{claude}/skills")
        yield from definitions.commands(self, f"{claude}/commands")
        for memories in ("agent-memory", "agent-memory-local"):
            for agent in sorted(self.files.entries(f"{claude}/{memories}")):
                yield from self._file(Kind.MEMORY, f".claude/{memories}/{agent}/MEMORY.md")
