"""Copilot CLI as the engine sees it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from agentlint.agent_files.host import AgentHost
from agentlint.copilot import kinds
from agentlint.project.host import Known

if TYPE_CHECKING:
    from agentlint.agent_files.definition import AgentDefinition
    from agentlint.project.document import Document
    from agentlint.project.scope import Scope
    from agentlint.project.workspace import Site
    from agentlint.source import Source
    from agentlint.syntax.header import Header


class Copilot(AgentHost):
    name = "copilot"
    title = "Copilot CLI"
    kinds = (kinds.AGENT, kinds.BORROWED)
    markers = frozenset({".github", ".copilot", ".claude"})
    checks = ("agentlint.copilot.rules",)

    def scopes(self, site: "Site") -> Iterable["Scope"]:
        """Most repositories have `.github` or `.claude`, so nothing is imported for those names alone."""
        workspace = site.workspace
        names = (name for own in (".github", ".copilot") for name in workspace.files.entries(f"{site.folder}/{own}"))
        has_agents = any(name in ("agents", "agent") or name.endswith(".agent.md") for name in names)
        if not has_agents and self.name not in workspace.config.also_read_by:
            return ()
        from agentlint.copilot.layout import CopilotProject

        return [CopilotProject(site, self)]

    def read(self, document: "Document", source: "Source") -> "Header":
        from agentlint.copilot.agent import CopilotHeader

        return CopilotHeader(source, self.file_schema(kinds.AGENT)["properties"])

    def agents(self, document: "Document") -> Sequence["AgentDefinition"]:
        from agentlint.copilot.agent import agents_in

        return agents_in(document)

    def open_words(self, keys: Sequence[str], known: Known) -> dict[str, str]:
        from agentlint.copilot.tools import DOCUMENTED

        return self.offer(keys, known, tools=DOCUMENTED)


HOST = Copilot()
