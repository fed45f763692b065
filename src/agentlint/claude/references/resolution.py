"""How Claude Code resolves the name in a call. Being inside a plugin changes nothing: it needs the prefix as well.

A spawn ignores case, spaces, hyphens and underscores. A mention must be exact. So must a skill's name, apart from a
leading `/`, and a plugin's skill also answers to the bare `name` in its header.
"""

import re
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

from agentlint import paths
from agentlint.claude import facts, kinds
from agentlint.claude.agents.agent import Agent, agents
from agentlint.claude.layout.excuses import name_by_place
from agentlint.claude.layout.plugins import Marketplace, Plugin
from agentlint.claude.plugins.plugin import catalog_of, refusal
from agentlint.claude.references.calls import OrderedCall
from agentlint.claude.session.session import Session, session_of
from agentlint.claude.skills.skill import Skill
from agentlint.keeping import kept
from agentlint.project.document import Stray
from agentlint.project.scope import Scope
from agentlint.spelling import fold, slip_for

_FOLDER_WORDS = ("agents", "commands", "plugin", "project", "skills")
_PLACEHOLDER = r"(?i)(^|[:_-])(name|id|type|x+|foo|bar|my|your|some|example|n)($|[:_-])|(^|:)(agent|skill|string|str)$"


class Miss(NamedTuple):
    """A name that certainly or probably reaches nothing."""

    meant: str | None = None
    is_other_kind: bool = False
    """Whether it is a skill's name where an agent's belongs, or the reverse."""


class WrongForms:
    """Finds the id behind a name that has the right words in a form which does not work."""

    def __init__(self, definitions: Mapping[str, Agent | Skill]) -> None:
        self._by_letters = {_letters(id): id for id in definitions}
        self._by_last_word: dict[str, list[tuple[str, Agent | Skill]]] = {}
        for id, definition in definitions.items():
            last_words = {id.rpartition(":")[2]}
            if isinstance(definition, Agent):
                last_words |= {definition.name, definition.document.name.removesuffix(".md")}
            for word in last_words:
                self._by_last_word.setdefault(fold(word), []).append((id, definition))

    def meant(self, name: str) -> str | None:
        """What stands before the last word must come from the definition's own place, or it may be another plugin's."""
        if same := self._by_letters.get(_letters(name)):
            return same
        *front, last = re.split(r"[:/]+", name.removeprefix("@").removesuffix(".md"))
        for id, definition in self._by_last_word.get(fold(last), ()):
            words = {*id.split(":"), *definition.document.subfolders, *_FOLDER_WORDS}
            if plugin := definition.plugin:
                words |= {paths.name(plugin.root), *(node.text or "" for node in plugin.field("name"))}
            if words.issuperset(front):
                return id
        return None


class Reach:
    """The names that a call can use in one session."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._plugins = {scope.name: scope for scope in session.scopes if isinstance(scope, Plugin)}

    @cached_property
    def skills(self) -> dict[str, Skill]:
        """What each name runs through the Skill tool, apart from the built-in ones."""
        named = {name: skill.for_model for name, skill in self._session.skills.items()}
        return {skill.alias: skill for skill in named.values() if skill.plugin and skill.alias} | named

    def miss(self, call: OrderedCall) -> Miss | None:
        """None if the call works, or its name may live in a layer that the session was not given."""
        session, name = self._session, call.name
        if call.way == "prose" and ":" not in name:
            return None  # The model finds the full name in its list.
        if name.rpartition(":")[2] in self._unloaded and (":" in name or session.is_complete):
            return None
        if call.is_for_skill:
            name = name.removeprefix("/")
            if name in self.skills or name in facts.load("skills")["built_in"]:
                return None
            return self._explain(name, self._skill_forms, session.skills.keys(), session.agents.keys())
        is_found = name in session.agent_ids or (call.way == "spawn" and fold(name) in self._folded_agent_ids)
        if is_found or name in self._refused_agents:
            return None
        return self._explain(name, self._agent_forms, session.agent_ids, session.skills.keys())

    def _explain(self, name: str, forms: WrongForms, ids: Collection[str], others: Collection[str]) -> Miss | None:
        if meant := forms.meant(name):
            return Miss(meant)
        if name in others:
            return Miss(is_other_kind=True)
        if re.search(_PLACEHOLDER, name):
            return None
        prefix, colon, last = name.rpartition(":")
        if not colon and (meant := slip_for(name, ids)):
            return Miss(meant)
        if colon and name.partition(":")[0] in self._plugins:
            beside = [id.rpartition(":")[2] for id in ids if id.rpartition(":")[0] == prefix]
            return Miss(f"{prefix}:{meant}" if (meant := slip_for(last, beside)) else None)
        return Miss() if "::" in name or self._session.is_complete else None

    @cached_property
    def _agent_forms(self) -> WrongForms:
        return WrongForms(self._session.agents)

    @cached_property
    def _skill_forms(self) -> WrongForms:
        return WrongForms(self._session.skills)

    @cached_property
    def _folded_agent_ids(self) -> set[str]:
        return set(map(fold, self._session.agent_ids))

    @cached_property
    def _unloaded(self) -> set[str]:
        """The names of definitions that lie where they are not read, which is a finding of its own."""
        documents = (document for scope in self._session.scopes for document in scope.documents)
        return {name_by_place(each) for each in documents if isinstance(each, Stray) and each.counts}

    @cached_property
    def _refused_agents(self) -> set[str]:
        """A call to one of these is right. The fault is in the agent's file."""
        documents = (document for scope in self._session.scopes for document in scope.of(kinds.AGENT))
        return {agent.id for document in documents for agent in agents(document) if agent.refusal}


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


@kept
def _reach(scope: Scope) -> Reach:
    return Reach(session_of(scope))


@kept
def _siblings(marketplace: Marketplace) -> dict[str, Plugin]:
    return {entry.plugin.name: entry.plugin for entry in catalog_of(marketplace.catalog).entries if entry.plugin}


def reach_of(scope: Scope, call: OrderedCall) -> Reach | None:
    """Where a call from a scope's prompt is looked up: its session, or the plugin of its marketplace that it names.

    None where a plugin does not load at all, which is another rule's finding.
    """
    prefix, colon, _ = call.name.removeprefix("/").partition(":")
    if isinstance(scope, Plugin) and colon and prefix != scope.name and scope.entries:
        scope = _siblings(scope.entries[0].scope).get(prefix, scope)
    return None if isinstance(scope, Plugin) and refusal(scope) else _reach(scope)
