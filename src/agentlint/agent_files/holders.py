"""An agent as the plain records that `show` and `diff` read."""

from math import inf

from agentlint.agent_files.definition import AgentDefinition
from agentlint.agent_files.vocabulary import POWERS
from agentlint.capabilities import keys
from agentlint.capabilities.records import SERVER, Ability, Choice, Holder, Tools, Why
from agentlint.capabilities.snapshot import with_code
from agentlint.finding import code
from agentlint.project.document import Document


class DefinitionHolder(Holder):
    def __init__(self, agent: AgentDefinition) -> None:
        limit = agent.turn_limit
        choices = {
            "model": Choice(agent.model, agent.field("model") or None),
            "turn limit": Choice(str(limit.value), limit, (limit.value,)) if limit else Choice("none", None, (inf,)),
        }
        servers = (Ability(SERVER, each.key, each, (each.key, keys.canonical(each.value))) for each in agent.servers)
        classed = keys.abilities(agent.classes or agent.schema, agent.root, meant=lambda key: None)
        super().__init__(
            "agent",
            agent.name,
            agent.document,
            absence=agent.absence,
            tools=_tools(agent),
            abilities=[*(with_code(each, agent.scope) for each in (*servers, *classed)), *agent.abilities],
            choices=choices,
            host=agent.host.name,
        )
        self.agent = agent
        self.replaces_built_in = agent.replaces_built_in

    @property
    def can_act(self) -> bool:
        return super().can_act or self.agent.may_run_elsewhere

    def cause_of_tool(self, tool: str, was: Holder) -> Why:
        agent = self.agent
        if fault := agent.document.fault:
            return Why(fault.text, fault.span)
        for entry, meant in agent.misnamed_fields:
            if meant == agent.keys_for.get("tools"):
                return Why(f"{code(entry.key)} is not a field here", entry.key_span)
        return Why(span=agent.entry_for(tool))


def other_settings(config: Document, *more: Ability) -> list[Ability]:
    """The keys of a host's configuration that are about something other than agents."""
    found = (*keys.abilities(str(config.kind.schema), config.root, meant=lambda key: None), *more)
    noted = (each._replace(note="agentlint judges only the agents in this file") for each in found)
    return [with_code(each, config.scope) for each in noted]


def _tools(agent: AgentDefinition) -> Tools:
    held = [tool for tool, has in agent.tools.items() if has]
    powers = [POWERS[work] for work, own in agent.tools_for.items() if work in POWERS and set(own) & set(held)]
    if "*" in held or any(map(agent.as_mcp_tool, held)):
        powers.append("mcp")
    withheld = [tool for tool, has in agent.tools.items() if not has and "*" in held]
    return Tools(agent.tools, agent.offered, list(dict.fromkeys(powers)), withheld)
