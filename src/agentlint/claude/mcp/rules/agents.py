"""An agent's `mcpServers`, and the names by which definitions call servers' tools."""

import re
from collections.abc import Iterator

from agentlint.claude import kinds, losses
from agentlint.claude.agents.agent import Agent, agent_at
from agentlint.claude.mcp import servers
from agentlint.claude.mcp.servers import AgentServers, is_entry, tool_part
from agentlint.claude.session.session import session_of
from agentlint.claude.tools import Standing, ToolEntry, judge, server_of
from agentlint.finding import Fix, Problem, code
from agentlint.project.scope import Scope
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.source import Edit
from agentlint.spelling import slip_for
from agentlint.syntax.node import Node

rule = RuleGroup("mcp")
_LIST_FORM = (
    "write a list: `- name` for a configured server, and `- name:` with its settings indented below for a new one"
)


def _agent(listed: AgentServers) -> Agent | None:
    return agent_at(listed.document, listed.field.pointer[:-1])


def _is_harmless(listed: AgentServers) -> bool:
    """Whether a field that is no list only names servers whose tools the agent gets from the session anyway."""
    field, agent = listed.field, _agent(listed)
    if not agent or agent.is_json or any(entry.value for entry in field.entries):
        return False
    names = [entry.key for entry in field.entries] or re.findall(r"[^\s,]+", field.text or "")
    granted = {server_of(tool) for tool in agent.tools.granted}
    return agent.tools.inherits or all(f"mcp__{tool_part(name)}" in granted for name in names)


def _as_list(field: Node) -> Fix | None:
    """Adds dashes and indentation to a block map, or brackets to a name. It moves no text."""
    source, changes = field.tree.source, []
    for entry in field.entries:
        key = entry.key_span
        line = source.line_at(key.start)
        indent = len(line.text) - len(line.text.lstrip(" "))
        if field.tree.is_json or not entry.is_written or line.start + indent != key.start or is_entry(field):
            return None
        changes.append(Edit(key.start, key.start, "- "))
        if entry.value is None and source.text[key.end] == ":":
            changes.append(Edit(key.end, max(key.end + 1, min(entry.extent.end, line.end)), ""))
        below = source.line(key.line + 1)
        while below.text.startswith(" " * (indent + 1)) or (not below.text.strip() and below.end < field.extent.end):
            if below.text.strip():
                changes.append(Edit(below.start, below.start, "  "))
            below = source.line(below.line + 1)
    if changes:
        return Fix("make it a list", tuple(changes))
    return edits.wrap_in_list(field) if field.text else None


def _not_a_list(listed: AgentServers, consequence: str) -> Problem:
    field = listed.field
    shape = ", not a map" if field.is_map else ", not a string" if field.text else ""
    return Problem(
        field.key_span, f"`mcpServers` must be a list{shape}, so {consequence}", _LIST_FORM, fix=_as_list(field)
    )


@rule("agent-servers-not-a-list", ERROR, fixable=True)
def agent_servers_not_a_list(listed: AgentServers) -> Iterator[Problem]:
    """An agent's `mcpServers` is a map or a string.

    Older guides teach the map of `.mcp.json`. Claude Code ignores it without a trace, and the agent runs without the
    tools. Each item of the list is a name, or a map of exactly one server.
    """
    if listed.field.is_list:
        return
    if listed.document.kind is kinds.AGENTS_JSON:
        yield _not_a_list(listed, losses.of_file(listed.document))
    elif listed.field.value and not _is_harmless(listed):
        yield _not_a_list(listed, "this agent gets none of these servers")


@rule("agent-servers-ignored", WARNING, fixable=True)
def agent_servers_ignored(listed: AgentServers) -> Iterator[Problem]:
    """An agent's `mcpServers` is no list, but the agent gets those servers' tools from the session."""
    if not listed.field.is_list and listed.field.value and _is_harmless(listed):
        problem, agent = (
            _not_a_list(listed, "it is ignored, and the agent has only the servers of the session"),
            _agent(listed),
        )
        # A listed server brings all of its tools, whatever `tools` says.
        yield problem if agent and agent.tools.inherits else problem._replace(help="remove it", fix=None)


@rule("invalid-agent-server", ERROR)
def invalid_agent_server(listed: AgentServers) -> Iterator[Problem]:
    """An item of an agent's `mcpServers` is neither a name nor a map of exactly one server.

    A missing dash joins two servers into one item and loses both. Settings that are level with the name, `- name: x`
    and `- notes:` are dropped too.
    """
    for item in listed.malformed:
        entries, loss = item.entries, "it is dropped"
        is_several = len(entries) > 1 and all(entry.is_map for entry in entries)
        if listed.document.kind is kinds.AGENTS_JSON and not is_several and item.value != {}:
            loss = losses.of_file(listed.document)
        if is_several:
            message = f"this item holds {len(entries)} servers, so none of them starts"
            yield Problem(entries[1].key_span, message, "start each server with a dash of its own")
        elif entries and entries[0].value is None:
            name = entries[0].key
            remedy = "indent its settings further than its name" if entries[1:] else f"write {code(f'- {name}')}"
            yield Problem(entries[0].key_span, f"{code(name)} has no settings below it, so {loss}", remedy)
        else:
            span = entries[0].key_span if entries else item.span
            yield Problem(span, f"this item is neither a name nor a map of one server, so {loss}", _LIST_FORM)


@rule("agent-servers-only-add", WARNING)
def agent_servers_only_add(listed: AgentServers) -> Iterator[Problem]:
    """An agent without a `tools` list uses `mcpServers` as if it kept other servers away.

    The field only adds. Such an agent has every server of the session, even with `mcpServers: []`.
    """
    agent, named = _agent(listed), {reference.text for reference in listed.references}
    if not agent or not agent.tools.inherits or not listed.field.is_list or listed.servers or listed.malformed:
        return
    configured = servers.of_scope(listed.document.scope)
    kept = [one for one in configured if one.starts and one.name not in named and not agent.tools.denial_of(one.prefix)]
    if (kept and named <= {one.name for one in configured}) or not (named or agent.tools.denial_of("mcp__*")):
        others = code(kept[0].name) if kept else "every server of the session"
        message = f"`mcpServers` only adds, so this agent still has {others}"
        yield Problem(listed.field.key_span, message, "list its tools under `tools`, or deny `mcp__SERVER`")


@rule("unknown-server", ERROR, fixable=True)
def unknown_server(listed: AgentServers) -> Iterator[Problem]:
    """A name in an agent's `mcpServers` nearly misses a server of the project, or is that of a plugin's server.

    The agent runs without its tools. Any other name may be in the user's own configuration, and is left alone.
    """
    known = {server.name for server in servers.of_scope(listed.document.scope)}
    for reference in listed.references:
        name = reference.value
        bare = name.removeprefix("mcp__").removesuffix("__*")
        if name in known:
            continue
        if meant := bare if bare in known else slip_for(name, known):
            message = f"no server is called {code(name)}, so this agent runs without its tools"
            yield Problem(
                reference.span, message, f"did you mean {code(meant)}?", fix=edits.set_value(reference, meant)
            )
        elif re.match(r"plugin[:_].+[:_]", name):
            message = "`mcpServers` cannot name a plugin's server, so this item adds nothing"
            yield Problem(reference.span, message, f"list {code(f'mcp__{tool_part(name)}')} under `tools`")


def misnamed_tools(scope: Scope, entries: list[ToolEntry], consequence: str) -> Iterator[Problem]:
    """One problem for each server that the entries misname. A list that has the right name too allows for both."""
    tools = [entry for entry in entries if entry.text.startswith("mcp__") and judge(entry.name)[0] is Standing.MCP]
    if not tools:
        return
    present = {server_of(entry.name) for entry in tools}
    slips: dict[tuple[str, str], list[ToolEntry]] = {}
    for entry in tools:
        if (slip := session_of(scope).meant_prefix(entry.name)) and slip[1] not in present:
            slips.setdefault(slip, []).append(entry)
        elif not slip and re.match(r"mcp__plugin_[^_]++(__|$)", entry.name):
            message = f"{code(entry.name)} lacks the name of the plugin or of the server, so {consequence}"
            yield Problem(entry.span, message, "write `mcp__plugin_PLUGIN_SERVER__TOOL`")
    for (written, meant), found in slips.items():
        fixes = [fix for entry in found if (fix := edits.respell(entry.span, written, meant))]
        fix = Fix(f"write {code(meant)}", tuple(edit for one in fixes for edit in one.edits)) if fixes else None
        message = f"this server's tools are named {code(meant)}, not {code(written)}, so {consequence}"
        yield Problem(found[0].span, message, f"write {code(meant)}", fix=fix)


@rule("misnamed-server-tool", ERROR, fixable=True, when=lambda agent: not agent.tools.is_plain)
def misnamed_server_tool(agent: Agent) -> Iterator[Problem]:
    """An entry of `tools` or `disallowedTools` nearly misses the name of a configured server.

    Letter case counts, and `-` is not `_`. A plugin's server is `mcp__plugin_PLUGIN_SERVER`, even for the plugin's own
    agents. The entry matches nothing, and no message says so.
    """
    scope, tools = agent.document.scope, agent.tools
    if not tools.inherits:
        yield from misnamed_tools(scope, tools.listed, "the entry grants nothing")
    yield from misnamed_tools(scope, tools.denied, "nothing is denied")
