"""The things that have capabilities: each agent, skill and command, each plugin, and each project's session."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from math import inf

from agentlint.capabilities.records import (
    UNJUDGED,
    Ability,
    Choice,
    Confinement,
    Holder,
    Move,
    Why,
)
from agentlint.claude import facts, kinds
from agentlint.claude.agents.agent import Agent, agents
from agentlint.claude.capabilities import abilities, causes, weighing
from agentlint.claude.capabilities.tools import tools_of, tools_of_built_in
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.layout.projects import Project
from agentlint.claude.mcp import servers
from agentlint.claude.plugins import plugin
from agentlint.claude.session.session import session_of
from agentlint.claude.settings.settings import settings_of
from agentlint.claude.skills.skill import Skill, skills
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.syntax.node import Node

_SHARED = (kinds.SETTINGS, kinds.MCP, kinds.HOOKS, kinds.PLUGIN, kinds.MARKETPLACE, kinds.LSP, kinds.MONITORS)


class _ClaudeHolder(Holder):
    @property
    def can_act(self) -> bool:
        return self.absence in (None, abilities.waived(self.scope))

    @property
    def unconfined(self) -> Holder:
        return _built_in("", self.document)

    def weigh(self, moves: list[Move], was: Holder | None, now: Holder | None) -> list[Move]:
        return weighing.weigh(moves, was, now)

    def cause_of_loss(self, old: Node) -> Why:
        return causes.of_loss(old, self.document)

    def slipped_from(self, was: Holder) -> Why | None:
        from agentlint.claude.capabilities.names import slip_of_definition

        tool = "Agent" if self.kind == "agent" else "Skill"
        return slip_of_definition(tool, (was.scope, was.name), (self.scope, self.name))


class AgentHolder(_ClaudeHolder):
    def __init__(self, agent: Agent) -> None:
        super().__init__(
            "agent",
            agent.id,
            agent.document,
            absence=agent.absence,
            tools=tools_of(agent),
            abilities=list(abilities.of_agent(agent)),
            choices=abilities.choices_of_agent(agent),
        )
        self.agent = agent
        self.replaces_built_in = agent.id in facts.load("agents")["built_in"] and not self.scope.is_collection

    @property
    def can_act(self) -> bool:
        """Of two agents with one name either may win, so both count."""
        is_namesake = self.agent.hidden_by and not (self.agent.plugin and plugin.refusal(self.agent.plugin))
        return self.agent.tools.can_start and bool(super().can_act or is_namesake)

    @property
    def built_in(self) -> Holder | None:
        is_known = self.name in facts.load("capabilities")["built_in_lacks"]
        return _built_in(self.name, self.document) if self.replaces_built_in and is_known else None

    def weigh(self, moves: list[Move], was: Holder | None, now: Holder | None) -> list[Move]:
        """Where it becomes the main agent or ceases to be, the project tells what that means for the session."""
        is_main = all(not isinstance(each, AgentHolder) or each.agent.is_main for each in (was, now))
        delegates = now is not None and now.tools is not None and now.tools.has("Agent")
        if not is_main:
            moves = [move for move in moves if move.ability.detail is not abilities.AS_MAIN]
        if not delegates:
            moves = [move for move in moves if move.ability.text != abilities.AGENT_LIST]
        return super().weigh(moves, was, now)

    def cause_of_tool(self, tool: str, was: Holder) -> Why:
        if not (isinstance(was, AgentHolder) and self.tools and self.tools.has(tool)):
            return causes.of_tool(self.agent, tool)
        denial = was.agent.tools.denial_of(tool)
        loss = self.cause_of_loss(denial.node if denial else was.agent.root["tools"])
        if loss.text:
            return loss
        return Why("`disallowedTools` no longer removes it") if denial else causes.of_tool(self.agent, tool)


class SkillHolder(_ClaudeHolder):
    def __init__(self, skill: Skill) -> None:
        found = list(abilities.of_skill(skill))
        super().__init__(skill.noun, skill.id, skill.document, absence=skill.absence, abilities=found)
        self.skill = skill
        if skill.forks:
            chosen = skill.root["agent"] or skill.root["context"]
            self.runs_as = Confinement(
                _agent_named(skill.root["agent"].text or "general-purpose", skill.document), chosen
            )
        elif main := _main_agent(self.scope):
            self.runs_as = Confinement(main.agent)


class SharedHolder(_ClaudeHolder):
    """A plugin or a project pools its files, so that moving a rule or a hook between them changes nothing."""

    def __init__(self, scope: Scope, documents: list[Document]) -> None:
        from agentlint.claude.capabilities.shared import of_documents

        self.documents = [document for document in documents if document.kind in _SHARED]
        found = list(of_documents(self.documents, scope))
        if isinstance(scope, Plugin):
            document = scope.manifest or documents[0]
            super().__init__("plugin", scope.name, document, absence=plugin.refusal(scope), abilities=found)
            self.version = next((node for node in scope.field("version") if node.text), None)
        else:
            kind = "marketplace" if self.documents[0].kind is kinds.MARKETPLACE else "project"
            mode, node = session_of(scope).settings.starting_mode()
            choices = {"mode": abilities.mode_choice(mode, node)} if node else {}
            super().__init__(kind, "", self.documents[0], abilities=found, choices=choices)
        self.runs_as = _main_agent(scope)

    @cached_property
    def skipped(self) -> dict[Document, str]:
        """Those of its files that count for nothing, each with the reason."""
        reasons = (
            (each, settings_of(each).refusal if each.kind is kinds.SETTINGS else each.fault and each.fault.text)
            for each in self.documents
        )
        return {document: reason for document, reason in reasons if reason}

    def weigh(self, moves: list[Move], was: Holder | None, now: Holder | None) -> list[Move]:
        from agentlint.claude.capabilities import plugins

        return list(plugins.weigh(super().weigh(moves, was, now), now))

    def slipped_from(self, was: Holder) -> Why | None:
        """A plugin's name is a part of those of its servers."""
        from agentlint.claude.capabilities.names import slip_of_server

        present = {server.name: server for server in servers.of_scope(self.scope)}
        pairs = ((each, present[each.name]) for each in servers.of_scope(was.scope) if each.name in present)
        return next(filter(None, (slip_of_server((was.scope, old), (self.scope, new)) for old, new in pairs)), None)

    def cause_of_loss(self, old: Node) -> Why:
        if not self.can_act:
            return Why(self.absence or "")
        same = (document for document in self.documents if document.path == old.tree.source.path)
        return next((causes.of_loss(old, document) for document in same), Why())


@kept
def _main_agent(scope: Scope) -> Confinement | None:
    if isinstance(scope, Plugin):
        node = next((node for node in reversed(plugin.default_agent(scope)) if node.text), None)
    else:
        node = session_of(scope).settings.value("agent")
    if not (node and node.text):
        return None
    reachable = _agents_in_reach(scope)
    by_bare_name = (id for id, agent in reachable.items() if agent.name == node.text)
    name = node.text if node.text in reachable else next(by_bare_name, node.text)
    return Confinement(_agent_named(name, scope.documents[0]), node)


def _agent_named(name: str, beside: Document) -> Holder:
    """For a name that is neither here nor built in, an agent with every tool. That is what a fork falls back to."""
    agent = _agents_in_reach(beside.scope).get(name)
    return _agent_holder(agent) if agent else _built_in(name, beside)


@kept
def _agents_in_reach(scope: Scope) -> dict[str, Agent]:
    """With those of the plugins that a project enables and that lie in the repository."""
    from agentlint.claude.capabilities.plugins import local_plugin

    session = session_of(scope)
    switches = (each for plugins in session.settings.values("enabledPlugins") for each in plugins.entries)
    local = filter(None, (local_plugin(switch.key, scope) for switch in switches if switch.value))
    loading = (each for each in local if not plugin.refusal(each))
    return {id: agent for each in loading for id, agent in session_of(each).agents.items()} | session.agents


@kept
def _agent_holder(agent: Agent) -> AgentHolder:
    return AgentHolder(agent)


def _built_in(name: str, beside: Document) -> Holder:
    is_known = not name or name in facts.load("agents")["built_in"]
    unknown = [] if is_known else [Ability(UNJUDGED, f"agent: {name}")]
    choices = {name: Choice("inherit") for name in ("mode", "model")}
    choices |= {"turn limit": Choice("none", None, (inf,)), "memory": Choice("none")}
    return _ClaudeHolder("built-in", name, beside, tools=tools_of_built_in(name), abilities=unknown, choices=choices)


def holders(documents: Iterable[Document]) -> Iterator[Holder]:
    """Everything in the documents that Claude Code reads, whether or not it loads."""
    by_scope: dict[Scope, list[Document]] = {}
    for document in documents:
        if document.is_native and document.counts:
            by_scope.setdefault(document.scope, []).append(document)
            yield from map(_agent_holder, agents(document))
            yield from map(SkillHolder, skills(document))
    for document in [each for own in by_scope.values() for each in own if each.kind is kinds.MCP]:
        if project := _project_that_reads(document):
            by_scope.setdefault(project, []).append(Document(kinds.MCP, document.path, project))
    for scope, own in by_scope.items():
        if isinstance(scope, Plugin) or any(document.kind in _SHARED for document in own):
            yield SharedHolder(scope, own)


def _project_that_reads(document: Document) -> Scope | None:
    """A session that starts in a plugin's folder reads its `.mcp.json` even if the plugin does not."""
    scope = document.scope
    if not isinstance(scope, Plugin) or document.path != f"{scope.root}/.mcp.json":
        return None
    if not document.fault and plugin.refusal(scope) == abilities.waived(scope):
        return None
    project = next((each for each in scope.workspace.scopes_at(scope.root) if isinstance(each, Project)), None)
    if project or scope.root != scope.boundary:
        return project
    return Project(scope.workspace, scope.root, scope.boundary, scope.host)


def is_refused(document: Document) -> bool:
    """Whether Claude Code drops the settings file, the agent or the plugin for what this file says."""
    if document.kind is kinds.SETTINGS:
        return bool(settings_of(document).refusal)
    if document.kind in _SHARED and isinstance(document.scope, Plugin):
        return bool(plugin.refusal(document.scope))
    return any(agent.refusal for agent in agents(document))
