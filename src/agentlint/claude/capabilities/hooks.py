"""Hooks as abilities, and when one does the work of another."""

import re
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from agentlint import paths
from agentlint.capabilities import keys
from agentlint.capabilities.programs import Folders, addresses_in, program_of, spelled
from agentlint.capabilities.records import GATE, GUARD, HARMLESS, HOOK, UNSURE, Ability, Move, Why
from agentlint.claude import kinds
from agentlint.claude.capabilities.conduct import Conduct, conduct_of
from agentlint.claude.capabilities.running import folders_of
from agentlint.claude.hooks import liveness
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.owner import HookOwner
from agentlint.claude.tools import Standing, judge

_EVERYTHING = ".*"
_DEFAULT_SECONDS = {"prompt": 30, "agent": 60, "UserPromptSubmit": 30}
_MAX_PATTERNS = 50


class Firmness(NamedTuple):
    """What lets a guard hold. With less of any, it may let a call through that it stopped before."""

    seconds: float
    blocks_on_failure: bool
    repeats: bool
    is_anchored: bool


class Hook(NamedTuple):
    handler: Handler
    work: Hashable
    """Its event and what it runs, wherever it matches."""
    targets: tuple[str, ...]
    condition: str
    firmness: Firmness
    conduct: Conduct
    obstacle: str | None
    """What keeps it from firing or starting here. Elsewhere, or with an ignored file, it may run all the same."""


def of_owner(owner: HookOwner, waived: str | None) -> Iterator[Ability]:
    """`waived` is a reason for which the owner does not load, and that any user can lift."""
    for handler in owner.handlers:
        yield _ability(handler, waived)
    for group in (group for section in owner.sections for group in section.groups):
        yield from keys.abilities("hooks.group", group.node)


def _folders(handler: Handler) -> Folders:
    owner = handler.owner
    skill_folder = paths.parent(owner.document.path) if owner.document.kind is kinds.SKILL else None
    folders = folders_of(owner.plugin or owner.scope, skill_folder)
    return folders._replace(is_guard=handler.group.section.event.is_in("guards"))


def _ability(handler: Handler, waived: str | None) -> Ability:
    node, event = handler.node, handler.group.section.event
    line = (
        spelled(word.text or "" for word in (node["command"], *node["args"].items))
        if node["args"]
        else node["command"].text
    )
    program = program_of(line, _folders(handler)) if line and handler.type == "command" else None
    absence, undoing = liveness.absence(handler), liveness.undoing(handler)
    obstacle = absence if undoing and undoing.message == absence else None
    conduct = conduct_of(handler, program)
    if undoing:
        conduct = conduct._replace(blocks=False, rewrites=False, is_hidden=False)
    aspect = HOOK
    if conduct.blocks:
        aspect = GUARD
    elif conduct.rewrites or (conduct.is_hidden and (event.is_in("guards") or event.name == "UserPromptSubmit")):
        aspect = GATE
    given = frozenset(each.key for each in keys.abilities("hooks.handler", node) if each.key != ("shell", '"bash"'))
    default = _DEFAULT_SECONDS.get(handler.type) or _DEFAULT_SECONDS.get(event.name, 600)
    firmness = Firmness(
        default if handler.faults else node["timeout"].value if node["timeout"] else default,
        handler.blocks_on_failure,
        node["once"].value is not True or handler.owner.document.kind not in (kinds.SKILL, kinds.COMMAND),
        program.is_anchored if program else True,
    )
    work = (event.name, given, program and program.key)
    hook = Hook(handler, work, _targets(handler), node["if"].text or "", firmness, conduct, obstacle)
    narrowing = " if ".join(filter(None, (handler.matcher, hook.condition)))
    return Ability(
        aspect,
        f"{event.name}({narrowing}): {handler.command}" if narrowing else f"{event.name}: {handler.command}",
        node,
        hook[1:],
        note=conduct.clause,
        dead=None if absence in (obstacle, waived) else absence,
        files=program.files if program else {},
        addresses=program.addresses if program else addresses_in([node["url"].text or ""]),
        detail=hook,
    )


def _targets(handler: Handler) -> tuple[str, ...]:
    """The names or patterns that it matches, without the names of tools that do not exist."""
    compared = handler.group.section.event.compared
    if compared == "nothing" or handler.matcher in ("", "*", _EVERYTHING):
        return (_EVERYTHING,)
    names = re.fullmatch(r"\^\((?:\?:)?([\w|-]+)\)\$|\^([\w-]+)\$", handler.matcher)
    targets = (names[1] or names[2]).split("|") if names else handler.group.matcher.alternatives
    if compared == "tool":
        judged = [(target, *judge(target)) for target in targets]
        targets = [
            str(tool) if standing is Standing.TOOL else target
            for target, standing, tool in judged
            if standing not in (Standing.RETIRED, Standing.MISSPELLED) or not target.isalnum()
        ]
    return tuple(sorted(targets)) or (handler.matcher,)


class _Reach:
    """Where the hooks of one side run, by their work. A look-up takes the same time however many there are."""

    def __init__(self, abilities: Iterable[Ability]) -> None:
        self.by_work: dict[Hashable, Ability] = {}
        self.by_command: dict[tuple[str, str], Ability] = {}
        self._by_target: dict[Hashable, dict[Hashable, Ability]] = {}
        self._patterns: dict[Hashable, list[Ability]] = {}
        for ability in abilities:
            hook = hook_of(ability)
            self.by_work[hook.work] = self.by_command[hook.handler.event, hook.handler.command] = ability
            for target in () if hook.obstacle or ability.dead else hook.targets:
                sort = (ability.aspect, hook.firmness, hook.conduct)
                self._by_target.setdefault((hook.work, hook.condition, target), {})[sort] = ability
                if not re.fullmatch(r"[\w-]+", target):
                    self._patterns.setdefault((hook.work, hook.condition), []).append(ability)

    def at(self, hook: Hook, target: str) -> Iterator[Ability]:
        """Those that do a hook's work for one of its targets."""
        for condition in {"", hook.condition}:
            for key in {target, _EVERYTHING, *_broader(target)}:
                yield from self._by_target.get((hook.work, condition, key), {}).values()
            if re.fullmatch(r"[\w-]+", target):
                patterns = self._patterns.get((hook.work, condition), [])[:_MAX_PATTERNS]
                yield from (each for each in patterns if hook_of(each).handler.group.matcher.matches(target))


def _broader(target: str) -> list[str]:
    """For `mcp__db__.*`, such patterns as `mcp__.*`."""
    stem = re.fullmatch(r"([\w-]{1,200})\.\*", target)
    return [f"{stem[1][:length]}.*" for length in range(len(stem[1]))] if stem else []


def hook_of(ability: Ability) -> Hook:
    assert isinstance(ability.detail, Hook)
    return ability.detail


def weigh(moves: list[Move], before: Iterable[Ability], after: Iterable[Ability]) -> Iterator[Move]:
    """The moves among hooks that change what runs or what is stopped. `before` and `after` hold dead ones too."""
    had, has = (_Reach(each for each in side if isinstance(each.detail, Hook)) for side in (before, after))
    for move in moves:
        weighed = _gain(move, had) if move.is_gain else _loss(move, has)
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


def _loss(move: Move, has: _Reach) -> Move | None:
    ability, hook = move.ability, hook_of(move.ability)
    if hook.obstacle:
        return None
    kin = [list(has.at(hook, target)) for target in hook.targets]
    if ability.aspect is HOOK:
        return None if all(kin) else move
    guards = [[each for each in alike if each.aspect is not HOOK] for alike in kin]
    if all(any(not _slackening(hook, hook_of(each)) for each in alike) for alike in guards):
        return None
    if all(guards):
        other = next(each for alike in guards for each in alike if _slackening(hook, hook_of(each)))
        return move._replace(
            verdict=UNSURE, why=Why(_slackening(hook, hook_of(other)), hook_of(other).handler.node.span)
        )
    successor = has.by_work.get(hook.work) or has.by_command.get((hook.handler.event, hook.handler.command))
    return move._replace(why=_weakening(hook, successor)) if successor else move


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
