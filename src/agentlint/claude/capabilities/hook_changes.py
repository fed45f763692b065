"""When one hook does the work of another, and so what a change to hooks starts or lets through."""

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice

from agentlint.capabilities.records import HARMLESS, HOOK, UNSURE, Ability, Move, Tools, Why
from agentlint.claude.capabilities.hooks import EVERYTHING, Hook
from agentlint.claude.hooks import liveness
from agentlint.claude.permissions import PermissionEntry, grammar
from agentlint.claude.permissions.coverage import Coverage
from agentlint.claude.tools import TOOLS

_MAX_TRIED = 50


class _Reach:
    """Where the hooks of one side run, by their work. A look-up takes the same time however many there are."""

    def __init__(self, abilities: Iterable[Ability]) -> None:
        self.by_work: dict[Hashable, Ability] = {}
        self.by_command: dict[tuple[str, str], Ability] = {}
        self._by_target: dict[Hashable, dict[Hashable, Ability]] = {}
        self._patterns: dict[Hashable, list[Ability]] = {}
        self._conditions: dict[Hashable, dict[str, None]] = {}
        for ability in abilities:
            hook = hook_of(ability)
            self.by_work[hook.work] = self.by_command[hook.handler.event, hook.handler.command] = ability
            self._conditions.setdefault(hook.work, {})[hook.condition] = None
            for target in () if hook.obstacle or ability.dead else hook.targets:
                sort = (ability.aspect, hook.firmness, hook.conduct, hook.is_undone)
                self._by_target.setdefault((hook.work, hook.condition, target), {})[sort] = ability
                if not re.fullmatch(r"[\w-]+", target):
                    self._patterns.setdefault((hook.work, hook.condition), []).append(ability)

    def at(self, hook: Hook, target: str) -> Iterator[Ability]:
        """Those that do a hook's work for one of its targets."""
        others = islice(self._conditions.get(hook.work, ()), _MAX_TRIED) if hook.condition else ()
        for condition in dict.fromkeys(
            ["", hook.condition, *(each for each in others if _holds(each, hook.condition))]
        ):
            for key in dict.fromkeys([target, EVERYTHING, *_broader(target)]):
                yield from self._by_target.get((hook.work, condition, key), {}).values()
            if re.fullmatch(r"[\w-]+", target):
                patterns = self._patterns.get((hook.work, condition), [])[:_MAX_TRIED]
                yield from (each for each in patterns if hook_of(each).handler.group.matcher.matches(target))


def _holds(wide: str, narrow: str) -> bool:
    """Whether one `if` is true for every command for which another is."""
    if not (wide.startswith("Bash") and narrow.startswith("Bash")):
        return False
    outer, inner = (PermissionEntry(grammar.parse(text), "deny") for text in (wide, narrow))
    return any(Coverage([outer]).covering(inner))


def _broader(target: str) -> list[str]:
    """For `mcp__db__.*`, such patterns as `mcp__.*`."""
    stem = re.fullmatch(r"([\w-]{1,200})\.\*", target)
    return [f"{stem[1][:length]}.*" for length in range(len(stem[1]))] if stem else []


def hook_of(ability: Ability) -> Hook:
    assert isinstance(ability.detail, Hook)
    return ability.detail


def weigh(
    moves: list[Move], before: Iterable[Ability], after: Iterable[Ability], tools: Tools | None
) -> Iterator[Move]:
    """The moves among hooks that change what runs or what is stopped. `tools` are those that an agent has now."""
    had, has = (_Reach(each for each in side if isinstance(each.detail, Hook)) for side in (before, after))
    for move in moves:
        weighed = _gain(move, had) if move.is_gain else _loss(move, has, tools)
        if weighed:
            yield weighed


def _gain(move: Move, had: _Reach) -> Move | None:
    hook = hook_of(move.ability)
    former = had.by_work.get(hook.work)
    was_seen = former is not None and not former.dead
    if hook.obstacle:
        # A script that is deleted or loses its run bit is no new code.
        same_line = had.by_command.get((hook.handler.event, hook.handler.command))
        is_known = was_seen or (same_line and move.ability.files.items() <= same_line.files.items())
        return None if is_known else move._replace(why=Why(f"as it stands, {hook.obstacle}"))

    def does_as_much(other: Ability) -> bool:
        conduct = hook_of(other).conduct
        can_answer = not hook_of(other).handler.is_async or hook.handler.is_async
        return can_answer and conduct.approves >= hook.conduct.approves and conduct.rewrites >= hook.conduct.rewrites

    if all(any(map(does_as_much, had.at(hook, target))) for target in hook.targets):
        return None
    if hook.conduct.only_blocks and was_seen:
        return move._replace(verdict=HARMLESS)
    return move


def _loss(move: Move, has: _Reach, tools: Tools | None) -> Move | None:
    ability, hook = move.ability, hook_of(move.ability)
    if hook.obstacle:
        return None
    kin = [list(has.at(hook, target)) for target in hook.targets]
    if ability.aspect is HOOK:
        return None if all(kin) else move
    is_for_tools = hook.handler.group.section.event.compared == "tool" and TOOLS.issuperset(hook.targets)
    if tools and is_for_tools and not any(map(tools.has, hook.targets)):
        return move._replace(verdict=HARMLESS, why=Why("the agent has no tool that it guards"))
    guards = [[each for each in alike if _still_guards(hook, each)] for alike in kin]
    if all(any(not _slackening(hook, hook_of(each)) for each in alike) for alike in guards):
        return None
    if all(guards):
        other = next(each for alike in guards for each in alike if _slackening(hook, hook_of(each)))
        return move._replace(
            verdict=UNSURE, why=Why(_slackening(hook, hook_of(other)), hook_of(other).handler.node.span)
        )
    successor = has.by_work.get(hook.work) or has.by_command.get((hook.handler.event, hook.handler.command))
    return move._replace(why=_weakening(hook, successor)) if successor else move


def _still_guards(old: Hook, ability: Ability) -> bool:
    return ability.aspect is not HOOK and (old.is_undone or not hook_of(ability).is_undone)


def _slackening(old: Hook, new: Hook) -> str:
    clauses = (
        "it has less time, and one that runs out of time blocks nothing",
        "a failure no longer blocks",
        "it runs only once",
        "its script is no longer found after a `cd`",
    )
    return next((text for text, was, now in zip(clauses, old.firmness, new.firmness, strict=True) if now < was), "")


def _weakening(old: Hook, successor: Ability) -> Why:
    """Why a guard that is still written does less than it did."""
    new = hook_of(successor)
    if undoing := liveness.undoing(new.handler):
        return Why(undoing.message, undoing.span)
    if successor.dead or successor.aspect is HOOK:
        return Why(successor.dead or "it no longer blocks", new.handler.node.span)
    return Why("it runs for less than before" if new.work == old.work else "", new.handler.node.span)
