"""An agent as the plain records that policy, `show` and `diff` read."""

from collections.abc import Collection, Iterable, Iterator
from math import inf

from agentlint.agent_files.definition import AgentDefinition
from agentlint.agent_files.vocabulary import POWERS
from agentlint.capabilities.records import SERVER, UNJUDGED, Ability, Choice, Holder, Tools
from agentlint.project.document import Document
from agentlint.project.governed import Governed, GovernedAgent, GovernedServer, HeldTool
from agentlint.syntax.node import Node


class AgentHolder(Holder):
    def __init__(self, agent: AgentDefinition) -> None:
        limit = agent.turn_limit
        choices = {
            "model": Choice(agent.model, agent.field("model") or None),
            "turn limit": Choice(str(limit.value), limit, (limit.value,)) if limit else Choice("none", None, (inf,)),
        }
        servers = [Ability(SERVER, each.key, each, key=(each.key, repr(each.value))) for each in agent.servers]
        super().__init__(
            "agent",
            agent.name,
            agent.document,
            absence=agent.absence,
            tools=_tools(agent),
            abilities=[*servers, *agent.abilities],
            choices=choices,
            host=agent.host.name,
        )
        self.agent = agent
        self.replaces_built_in = agent.replaces_built_in

    @property
    def can_act(self) -> bool:
        return super().can_act or self.agent.may_run_elsewhere


def unjudged_settings(document: Document, judged: Collection[str], more: Iterable[Ability] = ()) -> Holder:
    """The keys of a host's configuration that are about something other than agents."""
    others = [entry for entry in document.root.entries if entry.key not in judged]
    return Holder("project", "", document, abilities=[*map(unjudged, others), *more])


def unjudged(entry: Node) -> Ability:
    return Ability(UNJUDGED, entry.key, entry, key=(entry.pointer, repr(entry.value)))


def _tools(agent: AgentDefinition) -> Tools:
    held = [tool for tool, has in agent.tools.items() if has]
    powers = [POWERS[work] for work, own in agent.tools_for.items() if work in POWERS and set(own) & set(held)]
    if "*" in held or any(map(agent.as_mcp_tool, held)):
        powers.append("mcp")
    return Tools(agent.tools, agent.offered, list(dict.fromkeys(powers)))


def governed(agent: AgentDefinition) -> Iterator[Governed]:
    if agent.absence:
        return
    limit = agent.turn_limit
    yield GovernedAgent(
        agent.root,
        agent.anchor,
        list(_held_tools(agent)),
        agent.keys_for,
        takes_effect=lambda key: bool(agent.root[key]),
        model=agent.model,
        max_turns=limit.value if limit else None,
    )
    for server in agent.servers:
        yield GovernedServer(server.key, server.key_span, _target(server))


def _held_tools(agent: AgentDefinition) -> Iterator[HeldTool]:
    for tool in (tool for tool, has in agent.tools.items() if has):
        works = [work for work, own in agent.tools_for.items() if tool in own]
        for name in works or ["mcp__*" if tool == "*" else agent.as_mcp_tool(tool) or tool]:
            if entry := agent.entry_for(tool):
                yield HeldTool(name, entry, remedy="remove this entry", written=tool)
            else:
                yield HeldTool(name, agent.anchor, "inherits", agent.how_to_limit, tool)


def _target(server: Node) -> str:
    url = server["url"].text or server["http_url"].text
    return url or " ".join(str(word.value) for word in (*server["command"].one_or_many, *server["args"].items))
