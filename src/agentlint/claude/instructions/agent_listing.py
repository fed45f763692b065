"""The list of agents that the model is sent. It has no budget."""

import re
from typing import NamedTuple

from agentlint.claude import facts
from agentlint.claude.agents.agent import Agent
from agentlint.claude.instructions.file import length
from agentlint.claude.instructions.limits import Limits
from agentlint.claude.session.session import Session
from agentlint.project.document import Document


class AgentEntry(NamedTuple):
    name: str
    characters: int
    document: Document | None
    """None for a built-in one."""


def agent_listing(session: Session, limits: Limits) -> list[AgentEntry]:
    """A deny rule takes an agent off the list."""
    built_in, longer = facts.load("instructions")["listed_agents"], facts.load("instructions")["longer_explore"]
    if re.search(longer["pattern"], limits.model.lower()):
        built_in = built_in | {"Explore": longer["length"]}
    entries = {name: AgentEntry(name, characters, None) for name, characters in built_in.items()}
    has_memory = session.settings.is_on("autoMemoryEnabled", default=True)
    for id, agent in session.agents.items():
        if not agent.absence:
            entries[id] = AgentEntry(id, length(line_of(agent, has_memory=has_memory)), agent.document)
    denied = [entry.rule for entry in session.settings.rules if entry.effect == "deny" and entry.rule.name == "Agent"]
    if any(rule.is_whole_tool for rule in denied):
        return []
    names = {rule.pattern for rule in denied}
    return [entries[name] for name in sorted(entries, key=str.lower) if name not in names]


def line_of(agent: Agent, *, has_memory: bool = True) -> str:
    """`has_memory` is false where the settings switch all memory off."""
    if agent.plugin:
        written = re.sub("[\u200b\u2060\ufeff]", "", agent.description or "").strip().replace("<", "&lt;")
        description = written or f"Agent from {agent.plugin.name} plugin"
    else:
        description = (agent.description or "").replace("\\n", "\n")
    return f"- {agent.id}: {description} (Tools: {_tools(agent, has_memory)})"


def _tools(agent: Agent, has_memory: bool) -> str:
    tools = agent.tools
    listed = [] if tools.inherits else [entry.text for entry in tools.listed]
    if tools.has_memory and has_memory and not tools.inherits:
        listed += [name for name in ("Write", "Edit", "Read") if name not in listed]
    denied = [entry.text for entry in tools.denied]
    if "*" in denied:
        denied = []
    if listed:
        return ", ".join(name for name in listed if name not in denied) or "None"
    return f"All tools except {', '.join(denied)}" if denied else "All tools"
