"""The single things that a definition, a plugin or a project's settings grant or forbid."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from agentlint.claude import facts, hooks, kinds
from agentlint.claude.agents.agent import Agent
from agentlint.claude.capabilities import guards
from agentlint.claude.mcp import servers
from agentlint.claude.permissions import PermissionEntry, grammar, mode_named
from agentlint.claude.settings.settings import Settings
from agentlint.claude.skills.skill import Skill
from agentlint.claude.tools import entries
from agentlint.finding import code
from agentlint.project.document import Document
from agentlint.syntax.node import Node

if TYPE_CHECKING:
    from agentlint.claude.hooks.handler import Handler

_STILL_MATCH = (grammar.FlawKind.UNFAMILIAR_TOOL, grammar.FlawKind.COMMAND_LINE)
_GIVEN = ("env", "headers", "headersHelper")


class Ability(NamedTuple):
    """`aspect` is a key of `facts/capabilities.toml`. Two abilities of one aspect and `key` do the same."""

    aspect: str
    text: str
    node: Node
    key: object = None
    """Where the text alone does not tell two apart, or tells apart two that are the same."""
    rule: PermissionEntry | None = None
    handler: "Handler | None" = None
    dead: str | None = None
    """Why it has no effect, though it is written."""

    @property
    def identity(self) -> tuple[str, object]:
        return self.aspect, self.text if self.key is None else self.key


class Choice(NamedTuple):
    """A field that has one value. A higher rank allows more."""

    text: str
    node: Node | None
    rank: float = 0


def of_agent(agent: Agent) -> Iterator[Ability]:
    """Apart from its tools, which imply one another."""
    for entry in entries(agent.field("skills")):
        yield Ability("skill", entry.text, entry.node)
    if isolation := agent.field("isolation"):
        yield Ability("limit", f"isolation: {isolation.text}", isolation)
    for field in servers.agent_fields(agent.document):
        if field.field.parent.pointer == agent.root.pointer:
            yield from (Ability("server", str(name.text), name) for name in field.references)
            yield from map(_server, field.servers)
    yield from _hooks(agent.document, agent)


def choices_of_agent(agent: Agent) -> dict[str, Choice]:
    turns = agent.max_turns
    return {
        "mode": mode_choice(agent.mode or "inherit", agent.root["permissionMode"]),
        "turn limit": Choice(str(turns or "none"), agent.root["maxTurns"], turns or float("inf")),
        "model": Choice(agent.model.lower(), agent.root["model"]),
        "memory": Choice(agent.field("memory").text or "none", agent.root["memory"]),
    }


def mode_choice(mode: str, node: Node | None = None) -> Choice:
    modes, mode = facts.load("capabilities")["modes"], mode_named(mode)
    return Choice(mode, node, modes.index(mode if mode in modes else "default"))


def of_skill(skill: Skill) -> Iterator[Ability]:
    if skill.model_may_run:
        yield Ability("invoker", "the model", skill.root["disable-model-invocation"])
    if skill.user_may_run:
        yield Ability("invoker", "the user", skill.root["user-invocable"])
    known = skill.document.scope.workspace.config.known.get("tools", ())
    for text, node, _ in () if hooks.voids_owner(skill.document) else skill.allowed:
        yield _rule(PermissionEntry(grammar.parse(text), "allow"), node, grammar.flaw_of(text, "allowed-tools", known))
    for text, node, _ in skill.denied:
        yield _rule(PermissionEntry(grammar.parse(text), "deny"), node, grammar.flaw_of(text, "deny", known))
    yield from _hooks(skill.document)


def of_settings(settings: Settings) -> Iterator[Ability]:
    for entry, node, flaw in () if settings.refusal else settings.written:
        yield _rule(entry, node, flaw)
    for aspect, keys in facts.load("capabilities")["settings"].items():
        for key in keys:
            node = settings.get(*key.split("."))
            node = node["command"] or node
            for each in node.entries if node.is_map else node.one_or_many:
                if each.value:
                    text = each.key if node.is_map else each.text or json.dumps(each.value)
                    yield Ability(aspect, f"{key}: {text}", each, (key, text, json.dumps(each.value, sort_keys=True)))


def of_shared(document: Document) -> Iterator[Ability]:
    """What a file that is no definition gives the whole session."""
    yield from map(_server, servers.servers(document))
    yield from _hooks(document)
    root = document.root
    holders = [root] if document.kind in (kinds.LSP, kinds.MONITORS) else []
    if document.kind is kinds.PLUGIN:
        holders = [root["lspServers"], root["monitors"], root["experimental"]["monitors"]]
    for program in (each for holder in holders for each in holder.entries or holder.items):
        if program["command"].text:
            words = (word.text or "" for word in (program["command"], *program["args"].items))
            yield Ability("program", " ".join(words), program["command"])


def _rule(entry: PermissionEntry, node: Node, flaw: grammar.Flaw | None) -> Ability:
    dead = f"{code(entry.rule.text)} does nothing: {flaw.reason}" if flaw and flaw.kind not in _STILL_MATCH else None
    aspect = "exception" if entry.effect != "allow" and entry.rule.pattern.startswith("!") else entry.effect
    return Ability(aspect, entry.rule.text, node, rule=entry, dead=dead)


def _server(server: servers.Server) -> Ability:
    """What it is given counts too: a new variable can change what runs, and a new header what is sent."""
    given = json.dumps([(server.node[key] and server.node[key].value) or None for key in _GIVEN], sort_keys=True)
    text = f"{server.name}: {server.target}"
    return Ability("server", text, server.node, (text, given), dead=server.absence)


def _hooks(document: Document, agent: Agent | None = None) -> Iterator[Ability]:
    if not hooks.hook_blocks(document):
        return
    from agentlint.claude.hooks import liveness, owner

    for handler in owner.handlers(document):
        if handler.owner.agent is agent:
            narrowing = " if ".join(filter(None, (handler.matcher, handler.node["if"].text)))
            text = f"{handler.event}{f'({narrowing})' if narrowing else ''}: {handler.command}"
            aspect = guards.aspect(handler, is_guard=liveness.is_guard(handler))
            yield Ability(aspect, text, handler.node, handler=handler, dead=liveness.absence(handler))
