"""The entries of an agent's tool lists that Claude Code drops, sorted so that each mistake goes to one rule."""

from agentlint.claude.agents.agent import Agent
from agentlint.claude.tools import REPLACED_BY, Standing, ToolEntry
from agentlint.keeping import kept

WHOLE_TOOL = (None, "*", "**", "*:*", ":*", "")
"""The patterns that ask for no less than the whole tool."""


class DroppedTools:
    """The entries of `tools` and `disallowedTools` that name no tool."""

    def __init__(self, agent: Agent) -> None:
        self._tools = tools = agent.tools
        self._listed: dict[Standing, list[ToolEntry]] = {}
        self.denied: list[ToolEntry] = []
        """Those of `disallowedTools` that leave the agent something which it was meant to lose."""
        self.leftover: list[ToolEntry] = []
        """Dropped at no cost, because the tool that was meant is granted or denied anyway."""
        for entry in _outside_comments(tools.listed) if tools.can_start or agent.is_main else ():
            standing, meant = tools.judge(entry)
            if standing not in (Standing.TOOL, Standing.MCP, Standing.STAR):
                stand_ins = REPLACED_BY.get(entry.name, [meant] if meant else [])
                is_covered = any(map(tools.covers, stand_ins)) or (standing is Standing.RETIRED and not meant)
                (self.leftover if is_covered else self._listed.setdefault(standing, [])).append(entry)
        for entry in _outside_comments(tools.denied):
            standing, meant = tools.judge(entry)
            if standing is Standing.UNFAMILIAR:
                self._listed.setdefault(standing, []).append(entry)
            elif not tools.tool_of(entry) and entry.name != "mcp__*":
                is_moot = not tools.covers(meant) if meant else standing is Standing.RETIRED
                (self.leftover if is_moot else self.denied).append(entry)

    def listed_as(self, standing: Standing) -> list[ToolEntry]:
        """Those of `tools` that cost the agent something, and are wrong in this way."""
        return self._listed.get(standing, [])

    @property
    def rests_on_unfamiliar_name(self) -> bool:
        """Whether the agent cannot start, unless its one tool is newer than our list."""
        tools = self._tools
        return not tools.can_start and [tools.judge(entry)[0] for entry in tools.listed] == [Standing.UNFAMILIAR]


@kept
def dropped_tools(agent: Agent) -> DroppedTools:
    return DroppedTools(agent)


def _outside_comments(entries: list[ToolEntry]) -> list[ToolEntry]:
    """A comment that the repair pass joined to the list is one mistake, and another rule's."""
    return entries[: next((index for index, entry in enumerate(entries) if entry.text.startswith("#")), None)]
