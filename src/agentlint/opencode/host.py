"""OpenCode as the engine sees it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from agentlint.agent_files.host import AgentHost
from agentlint.opencode import kinds

if TYPE_CHECKING:
    from agentlint.agent_files.definition import AgentDefinition
    from agentlint.capabilities.records import Holder
    from agentlint.project.document import Document
    from agentlint.project.scope import Scope
    from agentlint.project.workspace import Site
    from agentlint.source import Source
    from agentlint.syntax.header import Header
    from agentlint.syntax.node import Tree


class OpenCode(AgentHost):
    name = "opencode"
    title = "OpenCode"
    kinds = (kinds.AGENT, kinds.CONFIG)
    markers = frozenset({".opencode", "opencode.json", "opencode.jsonc"})
    checks = ("agentlint.opencode.rules",)

    def scopes(self, site: "Site") -> Iterable["Scope"]:
        from agentlint.opencode.layout import OpenCodeProject

        return () if site.folder.endswith("/.opencode") else [OpenCodeProject(site, self)]

    def read(self, document: "Document", source: "Source") -> "Header | Tree":
        from agentlint.opencode.reading import OpenCodeHeader, read_config

        if document.kind is kinds.CONFIG:
            return read_config(source)
        return OpenCodeHeader(source, self.file_schema(kinds.AGENT)["properties"])

    def agents(self, document: "Document") -> Sequence["AgentDefinition"]:
        from agentlint.opencode.agent import agents_in

        return [agent for agent in agents_in(document) if agent.stands_for_the_whole]

    def holders(self, documents: Sequence["Document"]) -> Iterable["Holder"]:
        from agentlint.opencode.holders import holders

        return holders(documents, self)


HOST = OpenCode()
