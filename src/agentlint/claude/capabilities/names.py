"""What holds an agent, a skill or a server by its name, so that another name slips from it."""

import re
from collections.abc import Hashable, Iterator
from typing import cast

from agentlint.capabilities.records import ALLOW, ASK, DENY, HARMLESS, WIDENS, Holder, Move, Why
from agentlint.claude import kinds
from agentlint.claude.capabilities.rules import is_looser
from agentlint.claude.mcp.servers import Server
from agentlint.claude.permissions import Call, Decision, PermissionState, grammar
from agentlint.claude.permissions.procedure import decide
from agentlint.claude.session.session import session_of
from agentlint.claude.settings.merged import settings_around
from agentlint.claude.tools import server_of
from agentlint.finding import code
from agentlint.keeping import kept
from agentlint.project.scope import Scope
from agentlint.syntax.node import Node

_RULES = (ALLOW, ASK, DENY)
_NAME_LISTS = ("deniedMcpServers", "allowedMcpServers", "enabledMcpjsonServers")


def weigh(moves: list[Move], was: Holder, now: Holder) -> list[Move]:
    """A server that only has another name is no change, nor is a rule that follows what it names or leaves with it."""
    found: dict[Hashable, Move] = {(move.is_gain, *move.ability[:2], move.ability.key): move for move in moves}
    rules = {(move.is_gain, *move.ability[:2]): key for key, move in found.items() if move.ability.aspect in _RULES}
    renamed = set()
    for loss, gain in _renamed_servers(moves):
        old, new = cast("Server", loss.ability.detail), cast("Server", gain.ability.detail)
        renamed.add(old.prefix)
        del found[False, *loss.ability[:2], loss.ability.key]
        del found[True, *gain.ability[:2], gain.ability.key]
        if why := slip_of_server((was.scope, old), (now.scope, new)):
            found[id(gain)] = gain._replace(verdict=WIDENS, why=why)
        for (is_gain, aspect, text), key in rules.items():
            successor = rules.get((True, aspect, new.prefix + text.removeprefix(old.prefix)))
            if not is_gain and server_of(text) == old.prefix and successor in found:
                del found[key], found[successor]
    return [
        move._replace(verdict=HARMLESS) if _leaves_with_its_subject(move, was, now, renamed) else move
        for move in found.values()
    ]


def _renamed_servers(moves: list[Move]) -> Iterator[tuple[Move, Move]]:
    """A server's key is its name, then what it does."""
    servers = [
        (move, move.ability.key[1])
        for move in moves
        if isinstance(move.ability.detail, Server) and isinstance(move.ability.key, tuple)
    ]
    arrived = {work: move for move, work in servers if move.is_gain}
    for move, work in servers:
        if not move.is_gain and work in arrived:
            yield move, arrived.pop(work)


def _leaves_with_its_subject(move: Move, was: Holder, now: Holder, renamed: set[str]) -> bool:
    """An agent or a skill that has another name now is judged under that."""
    if move.is_gain or move.ability.aspect not in _RULES:
        return False
    rule, before, after = grammar.parse(move.ability.text), session_of(was.scope), session_of(now.scope)
    if rule.tool == "Agent":
        return rule.pattern in before.agents and rule.pattern not in after.agent_ids
    if rule.tool == "Skill":
        return rule.pattern in before.skills and rule.pattern not in after.skills
    server = server_of(rule.tool).removeprefix("mcp__")
    return server in before.servers and server not in after.servers and f"mcp__{server}" not in renamed


def slip_of_server(old: tuple[Scope, Server], new: tuple[Scope, Server]) -> Why | None:
    """Each pair is a scope and the server in it. The old name must be spoken of no more, and the new one not before."""
    node = _mention_of_server(new[0], old[1]) or _mention_of_server(old[0], new[1])
    return Why(f"{code(node.value)} tells {code(old[1].id)} from {code(new[1].id)}") if node else None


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


def _mention_of_server(scope: Scope, server: Server) -> Node | None:
    """A rule, a matcher or a list that speaks of the server's tools and not of every server's."""
    name, prefix = server.name, server.prefix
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
