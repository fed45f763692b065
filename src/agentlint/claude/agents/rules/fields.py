"""An agent's keys, and values that Claude Code ignores."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from agentlint.claude import facts, hooks
from agentlint.claude.agents.agent import Agent
from agentlint.claude.plugins.plugin import IGNORED_IN_AGENTS
from agentlint.claude.session.session import session_of
from agentlint.claude.tools import MAIN_ONLY, REPLACED_BY, entries
from agentlint.finding import Problem, code, series
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup, style
from agentlint.rules.violations import explain
from agentlint.schemas.validation import Breach, violations
from agentlint.source import Span
from agentlint.spelling import fold, respelling
from agentlint.syntax.header_values import as_block
from agentlint.syntax.node import Node

rule = RuleGroup("agents")
_LOSSES = {
    "tools": "this agent gets every tool",
    "disallowedTools": "nothing is denied",
    "maxTurns": "this agent has no turn limit",
    "model": "this agent uses its parent's model",
    "permissionMode": "this agent keeps its parent's mode",
    "memory": "this agent has no memory",
    "isolation": "this agent works in the main checkout",
    "skills": "no skill is preloaded",
}
_NARROWING = ("tools", "disallowedTools", "maxTurns")
_EXAMPLE_KEYS = ("Context", "user", "assistant", "User", "Assistant", "Examples", "Example")


@cache
def _folded(table: str) -> dict[str, str]:
    return {fold(key): value for key, value in facts.load("agents")[table].items()}


class UnknownKey(NamedTuple):
    """A key that Claude Code ignores."""

    node: Node
    meant: str | None = None
    """The absent field that it stands for."""
    advice: str | None = None
    """What to write, if it stands for no absent field and still promises behaviour."""


def _unknown_keys(agent: Agent) -> Iterator[UnknownKey]:
    for violation in agent.violations:
        node = violation.node
        if violation.breach is Breach.UNKNOWN_KEY and not agent.document.scope.knows("keys", node.key):
            meant = _folded("meant").get(fold(node.key), violation.meant)
            if node.key == "mode":  # One slip from `model`, and as close to `permissionMode`.
                meant = (
                    "permissionMode" if node.text in ("plan", "acceptEdits", "dontAsk", "bypassPermissions") else None
                )
            if meant in ("when_to_use", "when-to-use", "color", "name", "description"):
                meant = None
            if meant and agent.root[meant]:
                yield UnknownKey(node, advice=f"merge it into {code(meant)}" if meant in _NARROWING else None)
            elif meant:
                yield UnknownKey(node, meant)
            else:
                yield UnknownKey(node, advice=_folded("unsupported").get(fold(node.key)))


@rule("misspelled-key", ERROR, fixable=True, when=Agent.breaks_schema)
def misspelled_key(agent: Agent) -> Iterator[Problem]:
    """A key is a misspelling of a field, or its name in skills or the SDK.

    Claude Code ignores keys that it does not know, so a misspelled limit fails open. With `allowed-tools` in place of
    `tools`, the agent gets every tool.
    """
    for node, meant, _ in _unknown_keys(agent):
        if meant and not (meant == "hooks" and hooks.voids_owner(agent.document)):  # `misplaced-hooks` says more.
            is_certain = fold(node.key) in _folded("meant") or respelling(node.key, [meant]) is not None
            message = f"agents have no {code(node.key)} field, so {_LOSSES.get(meant, 'it is ignored')}"
            if remedy := _more_than_renaming(agent, node, meant):
                yield Problem(node.key_span, message, remedy)
            else:
                fix = edits.rename_key(node, meant, safe=is_certain and meant in _NARROWING)
                yield Problem(node.key_span, message, f"agents use {code(meant)}", fix=fix)


def _more_than_renaming(agent: Agent, node: Node, meant: str) -> str | None:
    """The remedy where the right key alone would cure nothing, or stop the agent."""
    if agent.plugin and meant in IGNORED_IN_AGENTS:
        return f"a plugin's agent cannot use {code(meant)} either: {IGNORED_IN_AGENTS[meant]}"
    schema = "agents-json#/$defs/agent" if agent.is_json else "agent#"
    if node.value is None or violations(node, f"{schema}/properties/{meant}"):
        return f"agents use {code(meant)}, and this is not a value that it takes"
    if meant in ("tools", "disallowedTools"):
        listed = entries(node)
        if lost := [each for each in listed if not agent.tools.tool_of(each) and each.name not in (*REPLACED_BY, "*")]:
            names = series((code(each.text, 40) for each in lost), "or", limit=3)
            return f"agents use {code(meant)}, which has no tool {names}: an MCP tool is `mcp__SERVER__TOOL`"
        if meant == "disallowedTools" and any(each.pattern for each in listed):
            return "`disallowedTools` would take the whole tool away: put patterns under `permissions.deny`"
        if meant == "tools" and not any(agent.tools.tool_of(each) not in (None, *MAIN_ONLY) for each in listed):
            return "agents use `tools`, which must list a tool that a subagent can have"
    return None


@rule("unsupported-key", WARNING, when=Agent.breaks_schema)
def unsupported_key(agent: Agent) -> Iterator[Problem]:
    """A key promises behaviour that agents do not have, such as `readonly` or `systemPrompt`."""
    for node, _, advice in _unknown_keys(agent):
        is_met = fold(node.key) == "readonly" and agent.tools.granted.keys().isdisjoint(("Edit", "Write"))
        if advice and node.value is not False and not is_met:
            yield Problem(node.key_span, f"agents have no {code(node.key)} field, so it has no effect", advice)


@style("inert-key", WARNING, when=Agent.breaks_schema)
def inert_key(agent: Agent) -> Iterator[Problem]:
    """An agent has a key that means nothing to Claude Code, such as `author` or `tags`."""
    for node, meant, advice in _unknown_keys(agent):
        if not meant and not advice and node.key not in _EXAMPLE_KEYS:
            yield Problem(
                node.key_span,
                f"Claude Code ignores {code(node.key)}",
                "remove it, or add it to `known.keys` in the config",
            )


@rule("example-becomes-keys", WARNING, fixable=True, when=Agent.breaks_schema)
def example_becomes_keys(agent: Agent) -> Iterator[Problem]:
    """Unindented `Context:` and `user:` lines follow the description.

    They are valid YAML, but as keys of their own, so the model never sees the example.
    """
    spilled = [node for node, _, _ in _unknown_keys(agent) if node.key in _EXAMPLE_KEYS]
    if spilled and not agent.is_json:
        description, fix = agent.root["description"], None
        keys = list(agent.root.value)
        if description and keys[keys.index("description") + 1 :][: len(spilled)] == [node.key for node in spilled]:
            fix = as_block(Span(agent.document.source, description.extent.start, spilled[-1].extent.end))
        message = f"{code(spilled[0].key)} is read as a key of its own, so the example is not part of the description"
        yield Problem(spilled[0].key_span, message, "write `description: |` and indent the text below it", fix=fix)


def ignored_values(agent: Agent, *keys: str) -> Iterator[Problem]:
    """Header values that Claude Code ignores. A blank is as good as no key, and `--agents` JSON has its own rule."""
    for violation in () if agent.is_json else agent.violations:
        node = violation.node
        key = str(node.pointer[0]) if node.pointer else ""
        is_ignored_anyway = agent.plugin and key in IGNORED_IN_AGENTS
        has_joined_comment = " #" in (node.text or "")
        if key in keys and node and node.value is not None and not is_ignored_anyway and not has_joined_comment:
            consequence = "it is dropped" if len(node.pointer) > 1 else _LOSSES.get(key, "it is ignored")
            yield explain(violation, consequence, safe=key in ("background", "omitClaudeMd", "effort", "isolation"))


@rule("invalid-max-turns", ERROR, when=Agent.breaks_schema)
def invalid_max_turns(agent: Agent) -> Iterator[Problem]:
    """`maxTurns` is not a whole number above 0.

    Claude Code ignores it, so the agent has no limit. `0` is no way to say "none", and `2.5` is not rounded.
    """
    return ignored_values(agent, "maxTurns")


@rule("invalid-memory", ERROR, fixable=True, when=Agent.breaks_schema)
def invalid_memory(agent: Agent) -> Iterator[Problem]:
    """`memory` is not `user`, `project` or `local`.

    Claude Code ignores it, and the agent remembers nothing.
    """
    if agent.root["memory"].value not in (False, "none"):
        yield from ignored_values(agent, "memory")


@rule("invalid-agent-option", ERROR, fixable=True, when=Agent.breaks_schema)
def invalid_agent_option(agent: Agent) -> Iterator[Problem]:
    """A field such as `effort`, `isolation` or `background` has a value that Claude Code ignores.

    Only `true` switches a flag on: `yes`, `on` and `1` leave it off.
    """
    keys = (
        "effort",
        "isolation",
        "background",
        "omitClaudeMd",
        "autoCompactWindow",
        "model",
        "skills",
        "initialPrompt",
    )
    # A word for "off" is ignored too, but the option is then off, as was meant.
    return ignored_values(
        agent,
        *(
            key
            for key in keys
            if key in agent.faulty_fields and agent.root[key].value not in (False, "no", "off", "none")
        ),
    )


@rule("plugin-ignores-field", ERROR)
def plugin_ignores_field(agent: Agent) -> Iterator[Problem]:
    """A plugin's agent sets `hooks`, `mcpServers`, `permissionMode` or `initialPrompt`.

    Claude Code ignores these in a plugin. A guard hook never runs, a server never starts, and `permissionMode: plan`
    holds nothing back.
    """
    effects = {"hooks": "these hooks never run", "mcpServers": "these servers never start"} | _LOSSES
    for key, remedy in IGNORED_IN_AGENTS.items() if agent.plugin else ():
        node = agent.root[key]
        if key == "permissionMode" and node.text == "plan" and not agent.tools.can_change_things:
            continue
        if key == "mcpServers" and _names_plugins_servers(agent, node):
            continue
        # An empty value and the default mode ask for nothing, and bypass has a rule of its own.
        if node and node.value and node.value not in ("default", "manual", "bypassPermissions"):
            message = f"a plugin's agent cannot use {code(key)}, so {effects.get(key, 'it has no effect')}"
            yield Problem(node.key_span, message, remedy)


def _names_plugins_servers(agent: Agent, field: Node) -> bool:
    """Whether `mcpServers` asks only for servers that the plugin starts anyway."""
    if not field:
        return False
    servers = session_of(agent.document.scope).servers.values()
    started = {server.name: server.node.value for server in servers if server.plugin}
    return all(
        item.text in started or (item.is_map and all(started.get(each.key) == each.value for each in item.entries))
        for item in field.one_or_many
    )
