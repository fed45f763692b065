"""What holds an agent, a skill or a server by its name, so that another name slips from it."""

import re
from collections.abc import Iterator

from agentlint.capabilities.records import Why
from agentlint.claude import kinds
from agentlint.claude.capabilities.rules import is_looser
from agentlint.claude.permissions import Call, Decision, PermissionState
from agentlint.claude.permissions.procedure import decide
from agentlint.claude.settings.merged import settings_around
from agentlint.finding import code
from agentlint.keeping import kept
from agentlint.project.scope import Scope
from agentlint.syntax.node import Node

_NAME_LISTS = ("deniedMcpServers", "allowedMcpServers", "enabledMcpjsonServers")


def slip_of_definition(tool: str, old: tuple[Scope, str], new: tuple[Scope, str]) -> Why | None:
    """`tool` is the one that starts it. Each pair is its scope and its name."""
    was, now = (_decision(scope, Call(tool, name, grants_tools=True)) for scope, name in (old, new))
    if is_looser(now, was):
        return Why(f"{was.entry} does not match the new name" if was.entry else now.reason)
    for node, pattern in _matchers(new[0]):
        if _matches(pattern, old[1]) and not _matches(pattern, new[1]):
            return Why(f"{code(pattern)} still names it so", node.span)
    return None


def _decision(scope: Scope, call: Call) -> Decision:
    rules = [rule for settings in settings_around(scope) for rule in settings.rules]
    return decide(call, PermissionState(rules, scope.root))


@kept
def _matchers(scope: Scope) -> list[tuple[Node, str]]:
    """The hooks' matchers and the overrides of skills, which may name a definition."""
    found = []
    for settings in settings_around(scope):
        groups = (group for hooks in settings.values("hooks") for event in hooks.entries for group in event.items)
        found += [(group["matcher"], group["matcher"].value) for group in groups if group["matcher"].text]
        found += [(entry, entry.key) for overrides in settings.values("skillOverrides") for entry in overrides.entries]
    return found


def _matches(pattern: str, name: str) -> bool:
    from agentlint.claude.hooks.matcher import Matcher

    return pattern == name or Matcher(pattern).matches(name) is not False


def mention_of_server(scope: Scope, name: str, prefix: str) -> Node | None:
    """A rule, a matcher or a list that speaks of the server's tools and not of every server's."""
    for node in _strings(scope):
        heads = re.findall(r"mcp__[\w-]+", node.value)
        is_listed = node.pointer[0] in _NAME_LISTS and node.value == name
        if is_listed or any(head.startswith(prefix) or prefix.startswith(head) for head in heads):
            return node
    return None


def _strings(scope: Scope) -> Iterator[Node]:
    around = [file.document for settings in settings_around(scope) for file in settings.files]
    for document in (*around, *scope.of(kinds.AGENT, kinds.SKILL, kinds.COMMAND, kinds.HOOKS, kinds.PLUGIN)):
        yield from (node for node in document.root.strings if node.pointer and node.key != "description")
