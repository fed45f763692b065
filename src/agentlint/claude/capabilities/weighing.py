"""What Claude Code's own model makes of the abilities that came and went. Each part is imported when it is needed."""

from agentlint.capabilities.records import ALLOW, ASK, DENY, GATE, GUARD, HOOK, Holder, Move

_RULES, _HOOKS = (ALLOW, ASK, DENY), (GUARD, GATE, HOOK)


def weigh(moves: list[Move], was: Holder | None, now: Holder | None) -> list[Move]:
    before, after = (holder.written if holder and holder.can_act else [] for holder in (was, now))
    found = [move for move in moves if move.ability.aspect not in (*_RULES, *_HOOKS)]
    if of_rules := [move for move in moves if move.ability.aspect in _RULES]:
        from agentlint.claude.capabilities import rules

        found += rules.weigh(of_rules, before, after)
    if of_hooks := [move for move in moves if move.ability.aspect in _HOOKS]:
        from agentlint.claude.capabilities import hook_changes

        found += hook_changes.weigh(of_hooks, before, after, now.tools if now else None)
    if was and now:
        from agentlint.claude.capabilities import names

        found = names.weigh(found, was, now)
    return found
