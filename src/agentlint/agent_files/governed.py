"""An agent as the plain records that a policy judges."""

from collections.abc import Iterator

from agentlint.agent_files.definition import AgentDefinition
from agentlint.project.governed import Governed, GovernedAgent, GovernedServer, HeldTool
from agentlint.syntax.node import Node


def governed(agent: AgentDefinition) -> Iterator[Governed]:
    if agent.absence and not agent.may_run_elsewhere:
        return
    limit = agent.turn_limit
    yield GovernedAgent(
        agent.root,
        agent.anchor,
        list(_held_tools(agent)),
        agent.keys_for,
        takes_effect=lambda key: bool(agent.field(key)),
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
