"""Where Gemini CLI looks for agents."""

from collections.abc import Iterator

from agentlint.agent_files.folders import DESCRIBES_AGENT, AgentFolders
from agentlint.gemini import kinds
from agentlint.project.document import Document, Stray


class GeminiProject(AgentFolders):
    def _find(self) -> Iterator[Document]:
        place = kinds.AGENT.in_project[0]
        for document in self.search(kinds.AGENT, place, ".md"):
            if "/_" in document.path.removeprefix(self.root):
                if document.kind is kinds.AGENT and not document.subfolders:
                    why = "Gemini CLI skips a file whose name starts with `_`"
                    yield Stray(document.path, self, "skipped agent", why, "rename it if it is in use", DESCRIBES_AGENT)
            elif document.kind is kinds.AGENT and document.subfolders:
                why, remedy = f"Gemini CLI does not search the subfolders of `{place}`", f"move it to `{place}`"
                yield Stray(document.path, self, "agent", why, remedy, DESCRIBES_AGENT)
            else:
                yield document
        yield from self.one_level_up(place, ".md")
        yield from self.misplaced(place, ".gemini/agent/", ".gemini/subagents/")
