"""The names in a file's fields that exist nowhere in a whole session. A near miss is left to its own rule."""

from collections.abc import Iterator
from typing import NamedTuple

from agentlint.claude import facts, kinds
from agentlint.claude.agents.agent import Agent, agents
from agentlint.claude.mcp.servers import tool_part
from agentlint.claude.session.session import Session, session_of
from agentlint.claude.skills.skill import skills
from agentlint.claude.tools import entries
from agentlint.project.document import Document
from agentlint.source import Span
from agentlint.spelling import slip_for
from agentlint.syntax.node import Node


class AbsentName(NamedTuple):
    span: Span
    noun: str
    name: str
    loss: str


def absent_names(document: Document) -> Iterator[AbsentName]:
    session = session_of(document.scope)
    if not session.is_complete:
        return
    for agent in agents(document):
        yield from _of_agent(agent, session)
    for skill in skills(document):
        if skill.forks:
            yield from _agent_in(skill.root["agent"], session, "this runs in `general-purpose`, which can write files")
    if document.kind is kinds.SETTINGS:
        yield from _agent_in(document.root["agent"], session, "it starts without that agent, with every tool")


def _of_agent(agent: Agent, session: Session) -> Iterator[AbsentName]:
    for entry in entries(agent.field("skills")):
        name = entry.text
        if name.startswith("#"):
            break
        is_known = name in session.preloadable or name in facts.load("skills")["built_in"]
        if not (is_known or "*" in name or "/" in name or session.meant_skill(name)):
            yield AbsentName(entry.span, "skill", name, "this agent starts without it")
    for item in agent.field("mcpServers").items:
        server = tool_part(item.text or "").removeprefix("mcp__")
        if server and server not in session.servers and not slip_for(server, session.servers):
            yield AbsentName(item.span, "server", item.value, "this agent runs without its tools")


def _agent_in(node: Node, session: Session, loss: str) -> Iterator[AbsentName]:
    name = (node.text or "").strip()
    if name and name not in session.agent_ids and not session.meant_agent(name):
        yield AbsentName(node.span, "agent", name, loss)
