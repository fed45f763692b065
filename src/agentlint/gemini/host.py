"""Gemini CLI as the engine sees it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from agentlint.agent_files.host import AgentHost
from agentlint.gemini import kinds
from agentlint.project.host import Known

if TYPE_CHECKING:
    from agentlint.agent_files.definition import AgentDefinition
    from agentlint.project.document import Document
    from agentlint.project.scope import Scope
    from agentlint.project.workspace import Site
    from agentlint.source import Source
    from agentlint.syntax.header import Header


class Gemini(AgentHost):
    name = "gemini"
    title = "Gemini CLI"
    kinds = (kinds.AGENT,)
    markers = frozenset({".gemini"})
    checks = ("agentlint.gemini.rules",)

    def scopes(self, site: "Site") -> Iterable["Scope"]:
        from agentlint.gemini.layout import GeminiProject

        return [GeminiProject(site, self)]

    def read(self, document: "Document", source: "Source") -> "Header":
        from agentlint.gemini.agent import GeminiHeader

        return GeminiHeader(source, self.file_schema(kinds.AGENT)["properties"])

    def agents(self, document: "Document") -> Sequence["AgentDefinition"]:
        from agentlint.gemini.agent import agents_in

        return agents_in(document)

    def open_words(self, keys: Sequence[str], known: Known) -> dict[str, str]:
        from agentlint.gemini.agent import GIVEN, MODEL_ALIASES

        return self.offer(keys, known, tools=GIVEN, models=MODEL_ALIASES)


HOST = Gemini()
