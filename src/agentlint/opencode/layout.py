"""Where OpenCode looks for agents. A later file overrides an earlier one."""

from collections.abc import Iterator

from agentlint.agent_files.folders import AgentFolders
from agentlint.opencode import kinds
from agentlint.project.document import Document


class OpenCodeProject(AgentFolders):
    def _find(self) -> Iterator[Document]:
        for place in kinds.CONFIG.in_project:
            yield from self.at_place(kinds.CONFIG, place)
        is_users_folder = self.root.endswith("/.config/opencode")
        for place in kinds.AGENT.in_project:
            yield from self.search(kinds.AGENT, place.removeprefix(".opencode/") if is_users_folder else place, ".md")
        yield from self.one_level_up(".opencode/agents/", ".md")
        yield from self.misplaced(".opencode/agents/", ".opencode/subagents/", ".opencode/subagent/")
