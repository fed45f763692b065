"""A host whose agents are `AgentDefinition`s. Policy, `show` and `diff` then need no code of its own."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from agentlint.project.host import Host, Known

if TYPE_CHECKING:
    from agentlint.agent_files.definition import AgentDefinition
    from agentlint.capabilities.records import Holder
    from agentlint.project.document import Document
    from agentlint.project.governed import Governed


class AgentHost(Host):
    def agents(self, document: "Document") -> Sequence["AgentDefinition"]:
        """The agents that a document in its scopes defines, whether or not they load."""
        raise NotImplementedError

    def governed(self, document: "Document") -> Iterable["Governed"]:
        from agentlint.agent_files.governed import governed

        return [record for agent in self.agents(document) for record in governed(agent)]

    def holders(self, documents: Sequence["Document"]) -> Iterable["Holder"]:
        from agentlint.agent_files.holders import DefinitionHolder

        return [DefinitionHolder(agent) for document in documents for agent in self.agents(document)]

    def offer(
        self, keys: Sequence[str], known: Known, tools: Iterable[str] = (), models: Iterable[str] = ()
    ) -> dict[str, str]:
        """`open_words`, given the host's own tools and models."""
        if list(keys) == ["tools"]:
            return dict.fromkeys((*tools, *known.get("tools", ())), f"A tool of {self.title}.")
        if list(keys) == ["model"]:
            return dict.fromkeys((*models, *known.get("models", ())), f"A model of {self.title}.")
        return {}

    def is_refused(self, document: "Document") -> bool:
        return any(agent.refusal for agent in self.agents(document))
