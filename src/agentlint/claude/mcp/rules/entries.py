"""The shape of a file of servers and of each entry, and the servers' names."""

from collections.abc import Iterator

from agentlint import schemas
from agentlint.claude import facts, kinds, losses
from agentlint.claude.mcp.rules.commands import needs_cwd
from agentlint.claude.mcp.servers import (
    Server,
    ServerFile,
    ServerOwner,
    breaks_manifest,
    is_entry,
    is_wrapper,
    names,
    tool_part,
)
from agentlint.finding import Fix, Label, Problem, code
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, INFO, WARNING, RuleGroup
from agentlint.rules.violations import explain, violations_as
from agentlint.schemas.validation import Breach, Violation, violations
from agentlint.source import Edit
from agentlint.spelling import fold, near_miss, respelling
from agentlint.syntax.node import Node

rule = RuleGroup("mcp")


@rule("servers-not-wrapped", ERROR, fixable=True)
def servers_not_wrapped(file: ServerFile) -> Iterator[Problem]:
    """The servers of a `.mcp.json` do not stand in a map under `mcpServers`.

    Claude Code then starts none of them, and logs nothing. Only a plugin's file may list its servers at the top.
    """
    root, loss = file.root, losses.of_file(file.document)
    if wrapper := file.false_wrapper:
        message = f"the servers stand under {code(wrapper.key)}, so {loss}"
        if wrapper.is_map and not any(map(is_wrapper, wrapper.entries)):
            yield Problem(wrapper.key_span, message, "write `mcpServers`", fix=edits.rename_key(wrapper, "mcpServers"))
        else:
            yield Problem(wrapper.key_span, message, "write `mcpServers`, with one map from names to servers below it")
    elif root and not (root["mcpServers"] or root).is_map:
        is_numbered = file.plugin and root["mcpServers"].is_list
        yield explain(violations(root, "mcp")[0], "the servers get numbers for names" if is_numbered else loss)
    elif root["mcpServers"]:
        for entry in root.entries:
            if entry.key != "mcpServers" and is_entry(entry):
                message = f"{code(entry.key)} stands outside `mcpServers`, so this server will not start"
                yield Problem(entry.key_span, message, "move it inside")
    elif file.owner is ServerOwner.PROJECT and (first := next(filter(is_entry, root.entries), None)):
        whole = root.extent
        wrapping = (Edit(whole.start, whole.start, '{"mcpServers": '), Edit(whole.end, whole.end, "}"))
        fix = Fix("put the servers under `mcpServers`", wrapping)
        yield Problem(
            first.key_span, f"a project's servers must stand under `mcpServers`, so {loss}", fix.title, fix=fix
        )


def _loss(server: Server) -> str:
    """How far the damage of an invalid entry reaches."""
    kind = server.document.kind
    if kind is kinds.AGENTS_JSON or (kind is kinds.PLUGIN and breaks_manifest(server)):
        return losses.of_file(server.document)
    return "this plugin cannot be installed" if breaks_manifest(server) else "this server is dropped"


@rule("invalid-server", ERROR, fixable=True)
def invalid_server(server: Server) -> Iterator[Problem]:
    """A server's entry has a missing field, an unknown `type` or a value of the wrong type.

    A `url` needs a `type`, and `args`, `env` and `headers` hold only strings. Claude Code drops the server, mostly with
    no message. Inline in plugin.json, one bad entry takes the whole plugin down.
    """
    if server.violations and is_wrapper(server.node):
        message = f"{code(server.name)} is read as one server and not as a list of them, so {_loss(server)}"
        yield Problem(server.node.key_span, message, "remove this level: the servers go directly in the outer map")
    else:
        yield from (_explained(violation, server) for violation in server.violations)


def _transport_of(server: Server) -> str:
    """The `type` that its address suggests."""
    url = (server.node["url"].text or "").partition("?")[0].rstrip("/")
    return "ws" if url.startswith("ws") else "sse" if url.endswith("/sse") else "http"


def _explained(violation: Violation, server: Server) -> Problem:
    node, problem = violation.node, explain(violation, _loss(server))
    if node.key == "type" and violation.breach is Breach.MISSING_KEY and not violation.instead:
        return problem._replace(help=f"add `type` with the value `{_transport_of(server)}`, or a `command` is expected")
    if node.key == "type" and (meant := facts.load("mcp")["transports"].get(fold(node.text or ""))):
        meant = _transport_of(server) if meant == "http" and "http" not in fold(node.value) else meant
        return problem._replace(help=f"write {code(meant)}", fix=edits.set_value(node, meant))
    if node.key == "url" and not node and server.node["command"]:
        message = f"{code(server.transport)} needs a `url` and runs no `command`, so {_loss(server)}"
        return Problem(server.node["type"].span, message, "write `stdio` to run the command")
    if node.key == "command" and node.is_list:
        return problem._replace(help="give the program as `command`, and the rest as `args`")
    return problem


@rule("reserved-server-name", ERROR)
def reserved_server_name(server: Server) -> Iterator[Problem]:
    """A server has a name that Claude Code keeps for itself, such as `workspace` or `computer-use`.

    The server is skipped. Letter case counts, and a plugin's servers are spared by their prefix.
    """
    if server.is_reserved or server.id in facts.load("mcp")["uncallable"]:
        effect = "this server is skipped" if server.is_reserved else "this server's tools cannot be called"
        yield Problem(server.node.key_span, f"the name {code(server.name)} is reserved, so {effect}", "rename it")


@rule("server-names-collide", WARNING)
def server_names_collide(server: Server) -> Iterator[Problem]:
    """Two servers' names differ only in characters that become `_` in the names of tools.

    `my.notes` and `my_notes` both give `mcp__my_notes`, so no rule or tool list can tell them apart.
    """
    first = names(server.document.scope).get(tool_part(server.id))
    if first and first.name != server.name and not server.twin:
        message = f"{code(server.name)} and {code(first.name)} both give tools named {code(f'{server.prefix}__…')}"
        yield Problem(server.node.key_span, message, "rename one", [Label(first.node.key_span, "the other")])


@rule("duplicate-server", WARNING)
def duplicate_server(server: Server) -> Iterator[Problem]:
    """Two servers of a plugin run the same command or connect to the same address.

    Only the first starts, even if their `headers` differ, so tools named after the second do not exist.
    """
    if twin := server.twin:
        message = f"{code(server.name)} repeats {code(twin.name)}, so it is not started"
        yield Problem(server.node.key_span, message, "remove one", [Label(twin.node.key_span, "started in its place")])


@rule("server-not-disabled", ERROR)
def server_not_disabled(server: Server) -> Iterator[Problem]:
    """A server has `disabled: true` or `enabled: false`.

    Those keys belong to other products. Claude Code ignores them and starts the server.
    """
    for key, value in (("disabled", True), ("enabled", False)):
        if server.node[key].value is value and server.starts:
            remedy = "remove the server"
            if server.owner is ServerOwner.PROJECT:
                remedy += ", or name it under `disabledMcpjsonServers` in the settings"
            message = f"{code(key)} is ignored, so this server starts"
            yield Problem(server.node[key].key_span, message, remedy)


def _fields(*parts: str) -> list[str]:
    return [key for part in parts for key in schemas.load(f"mcp#/$defs/{part}")["properties"]]


def _ignored(server: Server) -> list[Node]:
    """The keys with a value that mean nothing to a valid server of this transport."""
    known = _fields("server", "remote" if server.is_remote else "stdio")
    return [] if server.violations else [node for node in server.node.entries if node.value and node.key not in known]


@rule("misspelled-server-key", ERROR, fixable=True)
def misspelled_server_key(server: Server) -> Iterator[Problem]:
    """A server's key is a misspelling of a field, or another product's name for it.

    Claude Code ignores it, so with `environment` in place of `env` the server starts without its variables.
    """
    known = _fields("remote" if server.is_remote else "stdio")
    for node in _ignored(server):
        meant = facts.load("mcp")["meant"].get(node.key) or near_miss(node.key, known)
        if meant in known and not server.node[meant] and node.key != "tags":
            message = f"servers have no {code(node.key)} field, so this one starts without its {code(meant)}"
            part = "remote" if server.is_remote else "stdio"
            if violations_as(node, (meant,), f"mcp#/$defs/{part}"):
                yield Problem(
                    node.key_span, message, f"write {code(meant)} and mend its value, or the server is dropped"
                )
            else:
                yield Problem(node.key_span, message, f"write {code(meant)}", fix=edits.rename_key(node, meant))


@rule("server-key-ignored", WARNING)
def server_key_ignored(server: Server) -> Iterator[Problem]:
    """A server has a key that promises behaviour and has none, such as `cwd`, `autoApprove` or `env` beside a `url`."""
    unsupported = facts.load("mcp")["unsupported"]
    for node in _ignored(server):
        if node.key == "cwd" and (needs_cwd(server) or _is_project(node)):
            continue
        if remedy := unsupported.get(node.key):
            yield Problem(node.key_span, f"servers have no {code(node.key)} field, so it has no effect", remedy)
        elif node.key in _fields("remote", "stdio"):
            remedy = (
                "remove it, and send only what the server asks for as `headers`"
                if node.key == "env"
                else "remove it, or change `type`"
            )
            yield Problem(node.key_span, f"a server of type {code(server.transport)} ignores {code(node.key)}", remedy)
        elif meant := respelling(node.key, ("alwaysLoad", "timeout")):
            yield Problem(node.key_span, f"{code(node.key)} is ignored", f"write {code(meant)}")


def _is_project(folder: Node) -> bool:
    """Whether a `cwd` names the folder in which the server starts anyway."""
    variables = ("CLAUDE_PROJECT_DIR", "CLAUDE_PROJECT_DIR:-.", *facts.load("mcp")["editor_folders"])
    return folder.text in (".", "./", *(f"${{{name}}}" for name in variables))


@rule("server-timeout-ignored", WARNING, fixable=True)
def server_timeout_ignored(server: Server) -> Iterator[Problem]:
    """A server's `timeout` is under 1000.

    It counts milliseconds, unlike a hook's, and Claude Code ignores less than a second.
    """
    timeout = server.node["timeout"]
    if timeout and not server.violations and 0 < timeout.value < 1000:
        meant = max(round(timeout.value * 1000), 1000)
        fix = edits.set_value(timeout, meant)
        message = "`timeout` is in milliseconds, and under 1000 it is ignored"
        yield Problem(timeout.span, message, f"for {timeout.value} seconds, write `{meant}`", fix=fix)


@rule("deprecated-transport", INFO)
def deprecated_transport(server: Server) -> Iterator[Problem]:
    """A server uses `sse`, which still works but is deprecated."""
    if server.transport == "sse":
        yield Problem(server.node["type"].span, "`sse` is deprecated", "use `http` where the server offers it")
