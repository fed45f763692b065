"""The single things that an agent or a skill grants, forbids or runs."""

from collections.abc import Iterator
from math import inf

from agentlint import paths
from agentlint.capabilities import keys
from agentlint.capabilities.records import (
    GRANT,
    INJECTION,
    INVOKER,
    LIMIT,
    OPAQUE,
    PRELOAD,
    PROGRAM,
    SERVER,
    Ability,
    Choice,
)
from agentlint.claude import facts, hooks
from agentlint.claude.agents.agent import Agent
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.mcp import servers
from agentlint.claude.permissions import PermissionEntry, grammar, mode_named
from agentlint.claude.plugins import plugin
from agentlint.claude.session.session import session_of
from agentlint.claude.settings.settings import WrittenRule
from agentlint.claude.skills.injections import injections
from agentlint.claude.skills.skill import Skill, meant_field
from agentlint.claude.tools import entries
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.spelling import respelling
from agentlint.syntax.node import Node

AGENT_LIST = "Agent(…)"
AS_MAIN = object()
"""The `detail` of what an agent has only as the session's main agent."""


def waived(scope: Scope) -> str | None:
    """The reason for which a plugin does not load, if it is only that nobody has enabled it yet."""
    if not (isinstance(scope, Plugin) and scope.manifest and scope.manifest.root["defaultEnabled"].value is False):
        return None
    return None if plugin.manifest_of(scope.manifest).is_refused else plugin.refusal(scope)


def of_hooks(document: Document, agent: Agent | None = None) -> Iterator[Ability]:
    if hooks.hook_blocks(document):  # Most files have none, and are spared the imports.
        from agentlint.claude.capabilities.hooks import of_owner
        from agentlint.claude.hooks.owner import owners

        for owner in owners(document):
            if owner.agent is agent:
                yield from of_owner(owner, waived(owner.plugin or owner.scope))


def of_agent(agent: Agent) -> Iterator[Ability]:
    """Apart from its tools, which imply one another."""

    def meant(key: str) -> str | None:
        others = facts.load("agents")["meant"]
        return others.get(respelling(key, others)) or keys.table("agent").meant("", key)

    schema = "agents-json.agent" if agent.is_json else "agent"
    yield from keys.abilities(schema, agent.root, counts=lambda node: agent.field(node.key), meant=meant)
    for entry in entries(agent.field("skills")):
        skill = session_of(agent.document.scope).preloadable.get(entry.text)
        if skill and (skill.allowed or injections(skill)):
            yield Ability(
                OPAQUE, f"skills: {entry.text}", entry.node, note="that skill pre-approves or injects commands"
            )
        yield Ability(PRELOAD, entry.text, entry.node)
    for field in servers.agent_fields(agent.document):
        if field.field.parent.pointer == agent.root.pointer:
            from agentlint.claude.capabilities.running import of_server

            yield from (Ability(SERVER, str(name.text), name) for name in field.references)
            yield from map(of_server, field.servers)
    if agent.is_main:
        yield from _as_main(agent)
    yield from of_hooks(agent.document, agent)


def _as_main(agent: Agent) -> Iterator[Ability]:
    """The tools that no subagent gets, and `Agent(a, b)`, which binds only a main agent."""
    tools = agent.tools
    for entry in filter(tools.is_withheld, tools.listed):
        yield Ability(GRANT, entry.name, entry.node, detail=AS_MAIN)
    listed = [entry for entry in tools.listed if tools.tool_of(entry) == "Agent"]
    names = {name.strip(): entry.node for entry in listed for name in (entry.pattern or "*").split(",")}
    if names and "*" not in names and not tools.inherits:
        yield Ability(LIMIT, AGENT_LIST, agent.root["tools"], detail=AS_MAIN)
        for name, node in names.items():
            yield Ability(GRANT, f"Agent({name})", node, exempts_from=AGENT_LIST, detail=AS_MAIN)


def choices_of_agent(agent: Agent) -> dict[str, Choice]:
    turns, mode = agent.max_turns, agent.mode or "inherit"
    # It is refused, so it allows what the parent's mode does. It is counted as more in case that changes.
    own = (0, 0, 0, 0, 1) if mode == "bypassPermissions" else mode_choice(mode).rank
    in_session = mode_choice(agent.mode_under(session_of(agent.document.scope).settings.starting_mode().name))
    note = "today a subagent gets that only from a parent that has it" if mode == "bypassPermissions" else ""
    return {
        "mode": Choice(mode, agent.root["permissionMode"], (*own, *in_session.rank), note),
        "turn limit": Choice(str(turns or "none"), agent.root["maxTurns"], (turns or inf,)),
        "model": Choice(agent.model.lower(), agent.root["model"]),
        "memory": Choice(agent.field("memory").text or "none", agent.root["memory"]),
    }


def mode_choice(mode: str, node: Node | None = None) -> Choice:
    modes, mode = facts.load("capabilities")["modes"], mode_named(mode)
    return Choice(mode, node, tuple(modes.get(mode, modes["default"])))


def of_skill(skill: Skill) -> Iterator[Ability]:
    if skill.model_may_run:
        yield Ability(INVOKER, "the model", skill.root["disable-model-invocation"])
    if skill.user_may_run:
        yield Ability(INVOKER, "the user", skill.root["user-invocable"])
    yield from keys.abilities("skill", skill.root, meant=meant_field)
    if skill.has_tool_rules():
        yield from _rules_of_skill(skill)
    if skill.has_injection_marks():
        from agentlint.capabilities.programs import program_of
        from agentlint.claude.capabilities.running import folders_of, running

        folders = folders_of(skill.document.scope, None if skill.is_command else skill.folder)
        for injection in injections(skill):
            line = injection.span.text.strip()
            ability = Ability(INJECTION, line, key=str(skill.fields.get("shell", "bash")), span=injection.span)
            yield running(ability, program_of(line, folders))
    yield from of_hooks(skill.document)


def _rules_of_skill(skill: Skill) -> Iterator[Ability]:
    from agentlint.claude.capabilities.rules import of_rules

    known = skill.document.scope.workspace.config.known.get("tools", ())
    allowed = [] if hooks.voids_owner(skill.document) else skill.allowed
    written = [
        WrittenRule(PermissionEntry(grammar.parse(text), "allow"), node, grammar.flaw_of(text, "allowed-tools", known))
        for text, node in ((entry.text.replace("Bash()", "Bash"), entry.node) for entry in allowed)
    ]
    written += (
        WrittenRule(PermissionEntry(grammar.parse(text), "deny"), node, grammar.flaw_of(text, "deny", known))
        for text, node, _ in skill.denied
    )
    yield from of_rules(written)
    yield from of_approved_scripts(written, skill.document.scope, None if skill.is_command else skill.folder)


def of_approved_scripts(written: list[WrittenRule], scope: Scope, skill_folder: str | None = None) -> Iterator[Ability]:
    """A script that ships with the set-up and that a rule approves runs unasked too."""
    for entry, node, flaw in written:
        if entry.effect == "allow" and entry.rule.tool == "Bash" and "/" in entry.rule.pattern and not flaw:
            from agentlint.capabilities.programs import program_of
            from agentlint.claude.capabilities.running import folders_of, running

            folders = folders_of(scope, skill_folder)
            program = program_of(entry.rule.pattern.removesuffix(":*").removesuffix(" *"), folders)
            if (script := next(iter(program.files), None)) and folders.own and paths.is_within(script, folders.own):
                ability = Ability(PROGRAM, paths.relative(script, scope.root), node, note="a rule approves it")
                yield running(ability, program)._replace(key=frozenset(program.files.values()))
