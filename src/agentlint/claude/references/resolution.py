"""How Claude Code resolves the name in a call. Being inside a plugin changes nothing: it needs the prefix as well.

A spawn ignores case, spaces, hyphens and underscores. A mention must be exact. So must a skill's name, apart from a
leading `/`, and a plugin's skill also answers to the bare `name` in its header.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from agentlint import paths
from agentlint.claude import facts, kinds
from agentlint.claude.agents.agent import agents
from agentlint.claude.layout.plugins import Marketplace, Plugin
from agentlint.claude.plugins.plugin import catalog_of, refusal
from agentlint.claude.references.calls import Call
from agentlint.claude.session.session import Session, session_of
from agentlint.claude.skills.skill import Skill, skill_of
from agentlint.keeping import kept
from agentlint.project.scope import Scope
from agentlint.spelling import fold, slip_for

_PLACEHOLDER = r"(?i)(^|[:_-])(name|id|type|x+|foo|bar|my|your|some|example|n)($|[:_-])|(^|:)(agent|skill|string|str)$"


class Miss(NamedTuple):
    """A name that certainly or probably reaches nothing."""

    meant: str | None = None
    is_other_kind: bool = False
    """Whether it is a skill's name where an agent's belongs, or the reverse."""


class Reach:
    """The names that a call can use in one session."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._plugins = {scope.name: scope for scope in session.scopes if isinstance(scope, Plugin)}
        self._loose_ids = {fold(id) for id in session.agent_ids}
        # A plugin's command that only a person may run leaves its name to the plugin's skill.
        of_plugins = (skill_of(document) for plugin in self._plugins.values() for document in plugin.of(kinds.SKILL))
        named = session.skills | {
            skill.id: skill
            for skill in of_plugins
            if (winner := session.skills.get(skill.id)) and winner.is_command and not winner.model_may_run
        }
        aliased = (skill for skill in named.values() if skill.plugin and skill.alias)
        self.skills: dict[str, Skill] = {str(skill.alias): skill for skill in aliased} | named
        """What each name runs through the Skill tool, apart from the built-in ones."""
        self._skill_names = {*self.skills, *facts.load("skills")["built_in"]}
        documents = (document for scope in session.scopes for document in scope.of(kinds.AGENT))
        self._broken = {agent.id for document in documents for agent in agents(document) if agent.refusal}

    def miss(self, call: Call) -> Miss | None:
        """None if the call works, or its name may live in a layer that the session was not given."""
        is_skill = call.way == "skill"
        name = call.name.removeprefix("/") if is_skill else call.name
        if self._resolves(call, name) or (not is_skill and name in self._broken):
            return None
        if meant := self._meant(name, self._skill_ids() if is_skill else self._agent_ids()):
            return Miss(meant)
        if name in (self._session.agents if is_skill else self._session.skills):
            return Miss(is_other_kind=True)
        if ":" not in name and (meant := slip_for(name, self._skill_names if is_skill else self._session.agent_ids)):
            return Miss(meant)
        if re.search(_PLACEHOLDER, name):
            return None
        prefix, colon, _ = name.partition(":")
        if colon and prefix in self._plugins:
            return Miss(slip_for(name, self._session.skills if is_skill else self._session.agents))
        return Miss() if "::" in name or self._session.is_complete else None

    def _resolves(self, call: Call, name: str) -> bool:
        if call.way == "skill":
            return name in self._skill_names
        return fold(name) in self._loose_ids if call.way == "spawn" else name in self._session.agent_ids

    def _agent_ids(self) -> dict[str, Collection[str]]:
        found: dict[str, Collection[str]] = dict.fromkeys(self._session.agent_ids, ())
        for id, agent in self._session.agents.items():
            found[id] = (agent.name, agent.document.name.removesuffix(".md"))
        return found

    def _skill_ids(self) -> dict[str, Collection[str]]:
        return {id: (id.rpartition(":")[2],) for id in self._session.skills}

    def _meant(self, name: str, ids: dict[str, Collection[str]]) -> str | None:
        """The id that has the same words, or the same last word after nothing but words from its own place."""
        if same := next((id for id in ids if _letters(id) == _letters(name)), None):
            return same
        *front, last = re.split(r"[:/]+", name.removeprefix("@").removesuffix(".md"))
        for id, own_names in ids.items():
            if fold(last) in map(fold, own_names) and self._words_around(id).issuperset(front):
                return id
        return None

    def _words_around(self, id: str) -> set[str]:
        """What people put before a name, rightly or not."""
        definition = self._session.agents.get(id) or self._session.skills[id]
        words = {*id.split(":"), *definition.document.subfolders, "agents", "skills", "commands", "plugin", "project"}
        if plugin := definition.plugin:
            words |= {paths.name(plugin.root), *(node.text or "" for node in plugin.field("name"))}
        return words


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


@kept
def _reach(scope: Scope) -> Reach:
    return Reach(session_of(scope))


@kept
def _siblings(marketplace: Marketplace) -> dict[str, Plugin]:
    return {entry.plugin.name: entry.plugin for entry in catalog_of(marketplace.catalog).entries if entry.plugin}


def reach_of(scope: Scope, call: Call) -> Reach | None:
    """Where a call from a scope's prompt is looked up: its session, or the plugin of its marketplace that it names.

    None where a plugin does not load at all, which is another rule's finding.
    """
    prefix, colon, _ = call.name.removeprefix("/").partition(":")
    if isinstance(scope, Plugin) and colon and prefix != scope.name and scope.entries:
        scope = _siblings(scope.entries[0].scope).get(prefix, scope)
    return None if isinstance(scope, Plugin) and refusal(scope) else _reach(scope)
