"""The things that have capabilities: each agent, skill and command, each plugin, and each project's session."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from agentlint.claude import kinds
from agentlint.claude.agents.agent import Agent, agents
from agentlint.claude.capabilities import abilities
from agentlint.claude.capabilities.abilities import Ability, Choice
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.plugins import plugin
from agentlint.claude.settings.merged import merged_settings
from agentlint.claude.settings.settings import settings_of
from agentlint.claude.skills.skill import Skill, skills
from agentlint.project.document import Document
from agentlint.project.scope import Scope

_SHARED = (kinds.SETTINGS, kinds.MCP, kinds.HOOKS, kinds.PLUGIN, kinds.MARKETPLACE, kinds.LSP, kinds.MONITORS)


class Holder:
    """A plugin or a project pools its files, so that moving a rule or a hook between them changes nothing."""

    def __init__(self, kind: str, name: str, document: Document, definition: Agent | Skill | None = None) -> None:
        self.kind = kind
        self.name = name
        self.definition = definition
        self.agent = definition if isinstance(definition, Agent) else None
        self.scope = document.scope
        self.document = document
        """The one that stands for it."""
        self.documents = [document] if definition else []

    @property
    def identity(self) -> tuple[str, ...]:
        """What stays the same when a file moves. A plugin's names hold the plugin's, wherever its folder is."""
        realm = "plugin" if self.scope.is_plugin else "collection" if self.scope.is_collection else self.scope.root
        return self.kind, self.name, realm

    @cached_property
    def absence(self) -> str | None:
        """Why it cannot act. Of two agents with one name either may win, so both count as present."""
        agent = self.agent
        if self.definition and not agent:
            return self.definition.absence
        refusal = agent and agent.refusal
        refusal = refusal or (plugin.refusal(self.scope) if isinstance(self.scope, Plugin) else None)
        return refusal or (agent and not agent.tools.can_start and "no name in `tools` gives it a tool") or None

    @cached_property
    def written(self) -> list[Ability]:
        """Those that are dead too."""
        if isinstance(self.definition, Skill):
            return list(abilities.of_skill(self.definition))
        return list(abilities.of_agent(self.agent) if self.agent else self._pooled())

    @cached_property
    def abilities(self) -> list[Ability]:
        """Those in force, each once."""
        return [] if self.absence else list({each.identity: each for each in self.written if not each.dead}.values())

    @property
    def choices(self) -> dict[str, Choice]:
        if self.agent:
            return abilities.choices_of_agent(self.agent)
        mode, node = merged_settings(self.scope).starting_mode()
        return {"mode": abilities.mode_choice(mode, node)} if node and not self.definition else {}

    def _pooled(self) -> Iterator[Ability]:
        for document in self.documents:
            if document.kind is kinds.SETTINGS:
                yield from abilities.of_settings(settings_of(document))
            yield from abilities.of_shared(document)


def is_refused(document: Document) -> bool:
    """Whether Claude Code drops the settings file, the agent or the plugin for what this file says."""
    if document.kind is kinds.SETTINGS:
        return bool(settings_of(document).refusal)
    if document.kind in _SHARED and isinstance(document.scope, Plugin):
        return bool(plugin.refusal(document.scope))
    return any(agent.refusal for agent in agents(document))


def differing(before: list[Document], after: list[Document]) -> list[list[Document]]:
    """Both lists, less the files of collections that are the same in both. Nothing else bears on those."""
    loose = {document.path: document for document in before if document.scope.is_collection}
    same = {
        new.path
        for new in after
        if new.scope.is_collection and (old := loose.get(new.path)) and old.source.data == new.source.data
    }
    return [[document for document in side if document.path not in same] for side in (before, after)]


def snapshot(documents: Iterable[Document]) -> list[Holder]:
    """Everything in the documents that Claude Code reads, whether or not it loads."""
    holders: list[Holder] = []
    pools: dict[Scope, Holder] = {}
    for document in documents:
        scope = document.scope
        if not document.is_native or not document.counts:
            continue
        holders += (Holder("agent", agent.id, document, agent) for agent in agents(document))
        holders += (Holder(skill.noun, skill.id, document, skill) for skill in skills(document))
        if scope not in pools and isinstance(scope, Plugin):
            pools[scope] = Holder("plugin", scope.name, scope.manifest or document)
        if document.kind in _SHARED:
            kind = "marketplace" if document.kind is kinds.MARKETPLACE else "project"
            pools.setdefault(scope, Holder(kind, "", document)).documents.append(document)
    return holders + list(pools.values())
