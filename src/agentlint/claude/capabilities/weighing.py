"""What Claude Code's own model makes of the abilities that came and went. Each part is imported when it is needed."""

from collections.abc import Hashable, Iterator
from typing import cast

from agentlint.capabilities.records import ALLOW, ASK, DENY, GATE, GUARD, HARMLESS, HOOK, WIDENS, Holder, Move, Why
from agentlint.claude.mcp.servers import Server
from agentlint.claude.permissions import grammar
from agentlint.claude.session.session import session_of
from agentlint.finding import code


def weigh(moves: list[Move], was: Holder | None, now: Holder | None) -> list[Move]:
    of_rules = [move for move in moves if move.ability.aspect in (ALLOW, ASK, DENY)]
    of_hooks = [move for move in moves if move.ability.aspect in (GUARD, GATE, HOOK)]
    found = [move for move in moves if move.ability.aspect not in (ALLOW, ASK, DENY, GUARD, GATE, HOOK)]
    if was and now:
        found = list(_without_renamed_servers(found, was, now))
    if of_rules:
        from agentlint.claude.capabilities import rules

        weighed = rules.weigh(of_rules, was.abilities if was else [], now.abilities if now else [])
        found += (
            move._replace(verdict=HARMLESS) if was and now and _names_gone(move, was, now) else move for move in weighed
        )
    if of_hooks:
        from agentlint.claude.capabilities import hooks

        found += hooks.weigh(of_hooks, was.written if was else [], now.written if now and now.can_act else [])
    return found


def _names_gone(move: Move, was: Holder, now: Holder) -> bool:
    """Whether a rule leaves with the agent or skill that it names. If that has another name now, it is judged there."""
    rule = grammar.parse(move.ability.text)
    if move.is_gain or rule.tool not in ("Agent", "Skill"):
        return False
    before, after = (session_of(holder.scope) for holder in (was, now))
    had, has = (before.agents, after.agent_ids) if rule.tool == "Agent" else (before.skills, after.skills)
    return rule.pattern in had and rule.pattern not in has


def _without_renamed_servers(moves: list[Move], was: Holder, now: Holder) -> Iterator[Move]:
    """A server that only has another name is no change, unless something tells the two names apart."""
    arrived: dict[Hashable, list[Move]] = {}
    for move in moves:
        if move.is_gain and (work := _work(move)):
            arrived.setdefault(work, []).append(move)
        elif move.is_gain:
            yield move
    for move in (each for each in moves if not each.is_gain):
        if same := arrived.get(_work(move)):
            yield from _renaming(move, same.pop(), was, now)
        else:
            yield move
    yield from (move for same in arrived.values() for move in same)


def _work(move: Move) -> Hashable:
    """What a server does, whatever its name. None for anything else."""
    key = move.ability.key
    return key[1] if isinstance(move.ability.detail, Server) and isinstance(key, tuple) else None


def _renaming(loss: Move, gain: Move, was: Holder, now: Holder) -> Iterator[Move]:
    from agentlint.claude.capabilities.names import mention_of_server

    old, new = cast("Server", loss.ability.detail), cast("Server", gain.ability.detail)
    stale = mention_of_server(now.scope, old.name, old.prefix)
    if node := stale or mention_of_server(was.scope, new.name, new.prefix):
        why = Why(f"it was called {code(old.name)}, and {code(node.value)} tells the two names apart")
        yield gain._replace(verdict=WIDENS, why=why)
