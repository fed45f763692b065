"""`~/.claude.json`. A message names keys and servers, and never a value."""

import re
from collections.abc import Iterator

from agentlint.claude import launch
from agentlint.claude.mcp.servers import Server, ServerOwner
from agentlint.claude.user.state import StateDocument
from agentlint.finding import Problem, code
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.syntax.node import Node

rule = RuleGroup("user")
_IGNORED = {
    "hooks": "move them to `settings.json` in your Claude folder",
    "permissions": "move them to `settings.json` in your Claude folder",
    "disabledMcpServers": "turn the server off with `/mcp`, in each project",
}
_IGNORED_IN_PROJECT = {
    "allowedTools": "write rules under `permissions.allow` in the settings",
    "ignorePatterns": "write `Read(PATTERN)` rules under `permissions.deny` in the settings",
}


def _this_project(document: StateDocument) -> Node:
    """The entry of the session's project. Other projects are not looked at."""
    folder = document.scope.workspace.session_folder
    return document.state.project(folder) if folder is not None else document.state.root["projects"][""]


def _servers(document: StateDocument) -> list[Server]:
    holders = (document.state.root["mcpServers"], _this_project(document)["mcpServers"])
    return [Server(document, entry, ServerOwner.PROJECT) for holder in holders for entry in holder.entries]


@rule("user-server-broken", ERROR)
def user_server_broken(document: StateDocument) -> Iterator[Problem]:
    """A server in `~/.claude.json` is malformed, or starts with a path that is not expanded.

    `${HOME}` is filled in there. `~`, `$HOME` and `${CLAUDE_PROJECT_DIR}` stay as they are written.
    """
    for server in _servers(document):
        span, name = document.state.key_span(server.node), code(server.name)
        if server.violations:
            violation = server.violations[0]
            field = violation.node.pointer[len(server.node.pointer) :][:1]
            flaw = f"a missing or invalid {code(str(field[0]))}" if field else "an entry that is no map"
            yield Problem(span, f"the server {name} has {flaw}, so it is skipped", "add it again with `claude mcp add`")
        elif server.words and not server.has_shell:
            words = [word.value for word in server.words]
            script = launch.script_at(words)
            path = words[script] if script is not None else words[0]
            if start := re.match(r"(~|\$HOME|\$\{CLAUDE_PROJECT_DIR\})/", path):
                message = f"{code(start[1])} is not expanded here, so the server {name} cannot start"
                yield Problem(span, message, "write `${HOME}`, or the whole path")


@rule("user-state-ignored", WARNING)
def user_state_ignored(document: StateDocument) -> Iterator[Problem]:
    """`~/.claude.json` holds a key that has no effect there.

    Hooks and permissions belong in a settings file, and `disabled: true` does not stop a server.
    """
    state = document.state
    for holder, remedies in ((state.root, _IGNORED), (_this_project(document), _IGNORED_IN_PROJECT)):
        for key, remedy in remedies.items():
            if holder[key] and holder[key].value:
                yield Problem(state.key_span(holder[key]), f"{code(key)} has no effect in this file", remedy)
    for server in _servers(document):
        if server.node["disabled"].value is True:
            message = f"`disabled` is ignored, so the server {code(server.name)} starts"
            yield Problem(state.key_span(server.node["disabled"]), message, "turn it off with `/mcp`, or remove it")
