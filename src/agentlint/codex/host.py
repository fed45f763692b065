"""Codex as the engine sees it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from agentlint.agent_files.host import AgentHost
from agentlint.codex import kinds
from agentlint.project.host import Known
from agentlint.project.kinds import FileKind

if TYPE_CHECKING:
    from agentlint.agent_files.definition import AgentDefinition
    from agentlint.capabilities.records import Holder
    from agentlint.config import Policy
    from agentlint.project.document import Document
    from agentlint.project.scope import Scope
    from agentlint.project.workspace import Site
    from agentlint.source import Source
    from agentlint.syntax.header import Header
    from agentlint.syntax.node import Tree


class Codex(AgentHost):
    name = "codex"
    title = "Codex"
    kinds = (kinds.AGENT, kinds.CONFIG, kinds.MANIFEST, kinds.APPS, kinds.MARKETPLACE)
    markers = frozenset({".codex", ".codex-plugin", ".agents"})
    checks = ("agentlint.codex.file_rules",)

    def scopes(self, site: "Site") -> Iterator["Scope"]:
        files, folder = site.workspace.files, site.folder
        if files.entry(f"{folder}/{kinds.MANIFEST.in_plugin[0]}"):
            from agentlint.codex.plugins.plugin import CodexPlugin

            yield CodexPlugin(site, self)
        has_own_folder = not {".codex", ".codex-plugin"}.isdisjoint(files.entries(folder))
        if has_own_folder or not {"plugins", "marketplace.json"}.isdisjoint(files.entries(f"{folder}/.agents")):
            from agentlint.codex.layout import CodexProject

            yield CodexProject(site, self)

    def read(self, document: "Document", source: "Source") -> "Header | Tree":
        from agentlint.codex.reading import read

        return read(document, source)

    def agents(self, document: "Document") -> Sequence["AgentDefinition"]:
        from agentlint.codex.agents.agent import agents_in

        return [agent for agent in agents_in(document) if agent.stands_for_the_whole]

    def holders(self, documents: Sequence["Document"]) -> Iterable["Holder"]:
        from agentlint.codex.holders import other_holders

        return [*super().holders(documents), *(holder for document in documents for holder in other_holders(document))]

    def kinds_under(self, policy: "Policy") -> Collection[FileKind]:
        return kinds.AGENT, kinds.CONFIG

    def open_words(self, keys: Sequence[str], known: Known) -> dict[str, str]:
        from agentlint.codex.agents.models import EFFORTS

        return self.offer(keys, known, models=EFFORTS)


HOST = Codex()
