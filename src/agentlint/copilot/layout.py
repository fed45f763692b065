"""Where Copilot CLI looks for agents. Of two with one name, the first that is found wins."""

from collections.abc import Iterator

from agentlint.agent_files.folders import AgentFolders
from agentlint.copilot import kinds
from agentlint.project.document import Document


class CopilotProject(AgentFolders):
    def _find(self) -> Iterator[Document]:
        if self.is_home:
            yield from self.search(kinds.AGENT, ".copilot/agents/", ".md")
            return
        place = kinds.AGENT.in_project[0]
        yield from self.search(kinds.AGENT, place, ".md")
        if self.host.name in self.workspace.config.also_read_by:
            found = self.search(kinds.BORROWED, ".claude/agents/", ".md")
            yield from (document for document in found if document.kind is kinds.BORROWED)
        yield from self.one_level_up(place, ".agent.md")
        yield from self.misplaced(place, ".github/agent/")
