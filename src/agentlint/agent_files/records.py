"""An agent as the plain records that policy, `show` and `diff` read."""

from collections.abc import Iterator
from math import inf

from agentlint.agent_files.definition import AgentDefinition
from agentlint.agent_files.vocabulary import POWERS
from agentlint.capabilities.records import SERVER, Ability, Choice, Holder, Tools
from agentlint.project.governed import Governed, GovernedAgent, GovernedServer, HeldTool
from agentlint.syntax.node import Node


def holder(agent: AgentDefinition, make: type[Holder] = Holder) -> Holder:
    limit = agent.turn_limit
    choices = {
        "model": Choice(agent.model, agent.root["model"] or None),
        "turn limit": Choice(str(limit.value), limit, (limit.value,)) if limit else Choice("none", None, (inf,)),
    }
    servers = [Ability(SERVER, server.key, server, key=(server.key, repr(server.value))) for server in agent.servers]
    made = make(
        "agent",
        agent.name,
        agent.document,
        absence=agent.absence,
        tools=_tools(agent),
        abilities=[*servers, *agent.abilities],
        choices=choices,
        host=agent.host.name,
    )
    made.replaces_built_in = agent.replaces_built_in
    return made


def _tools(agent: AgentDefinition) -> Tools:
    held = [tool for tool, has in agent.tools.items() if has]
    powers = [POWERS[work] for work, own in agent.tools_for.items() if work in POWERS and set(own) & set(held)]
    if "*" in held or any(map(agent.as_mcp_tool, held)):
        powers.append("mcp")
    return Tools(agent.tools, [tool for tool in held if not tool.endswith("*")], list(dict.fromkeys(powers)))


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
