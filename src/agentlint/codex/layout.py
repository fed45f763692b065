"""Where Codex looks for a project's agents and its marketplace."""

from collections.abc import Iterator

from agentlint import paths
from agentlint.agent_files.folders import AgentFolders
from agentlint.codex import kinds
from agentlint.project.document import Document, Stray
from agentlint.project.files import FILE
from agentlint.syntax.node import Node

_WRONG_CATALOGS = (".codex-plugin/marketplace.json", ".codex/marketplace.json", ".agents/marketplace.json")


def role_file(role: Node) -> str | None:
    """Where a role's `config_file` points. The path starts at the folder of `config.toml`."""
    written = role["config_file"].text
    if not written or written.startswith(("/", "~")):
        return None
    return paths.join(paths.parent(role.tree.source.path), written)


class CodexProject(AgentFolders):
    how_to_write = "make it a `.toml` file with `name`, `description`, and the prompt as `developer_instructions`"

    def _find(self) -> Iterator[Document]:
        declared: dict[str, Document] = {}
        for config in self.at_place(kinds.CONFIG, kinds.CONFIG.in_project[0]):
            yield config
            for path in map(role_file, config.root["agents"].entries):
                if path and paths.is_within(path, self.boundary) and self.files.kind(path) == FILE:
                    declared[path] = Document(kinds.AGENT, path, self)
        yield from declared.values()
        place = kinds.AGENT.in_project[0]
        found = (
            *self.search(kinds.AGENT, place, ".toml"),
            *(stray for stray in self.one_level_up(place, ".toml") if not stray.name.endswith("config.toml")),
            *self.misplaced(place, ".codex/agent/", ".codex/subagents/"),
        )
        yield from (document for document in found if document.path not in declared)
        yield from self._catalogs()

    def _catalogs(self) -> Iterator[Document]:
        place = kinds.MARKETPLACE.in_project[0]
        yield from self.at_place(kinds.MARKETPLACE, place)
        if not any(self.files.entry(f"{self.root}/{each}") for each in (place, ".claude-plugin/marketplace.json")):
            for wrong in _WRONG_CATALOGS:
                if self.files.entry(path := f"{self.root}/{wrong}"):
                    why = f"Codex does not read `{wrong}`"
                    yield Stray(path, self, "catalog", why, f"move it to `{place}`", r'\A(?=[\s\S]*"plugins"\s*:\s*\[)')
