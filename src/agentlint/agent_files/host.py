"""A host whose agents are `AgentDefinition`s. Policy, `show` and `diff` then need no code of its own."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from agentlint.project.host import Host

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
        from agentlint.agent_files.records import governed

        return [record for agent in self.agents(document) for record in governed(agent)]

    def holders(self, documents: Sequence["Document"]) -> Iterable["Holder"]:
        from agentlint.agent_files.records import holder

        return [holder(agent) for document in documents for agent in self.agents(document)]

    def is_refused(self, document: "Document") -> bool:
        return any(agent.refusal for agent in self.agents(document))
