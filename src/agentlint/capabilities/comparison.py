"""The differences between two states of one holder."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from agentlint import paths
from agentlint.capabilities.change import Change, change_of
from agentlint.capabilities.records import (
    HARMLESS,
    INVOKER,
    LIMIT,
    PRELOAD,
    UNSURE,
    WIDENS,
    Ability,
    Choice,
    Holder,
    Move,
    Verdict,
    Why,
)
from agentlint.finding import code, series

_QUOTED = 200
_DEFINITIONS = ("agent", "skill", "command")


class _SingleChange(NamedTuple):
    """A change with one value."""

    aspect: str
    verb: str
    verdict: Verdict
    why: Why
    value: str


def changes_between(old: Holder | None, new: Holder | None) -> Iterator[Change]:
    was, now = (holder if holder and holder.can_act else None for holder in (old, new))
    holder = now or was
    if not holder:
        return
    if now and not was and now.built_in:
        yield change_of(now, "loading", "takes the place of the built-in agent of that name", (), HARMLESS, Why())
        was = now.built_in
    if was and now:
        yield from _renaming(was, now)
        yield from _grouped(now, _tool_lines(was, now))
    elif holder.kind in (*_DEFINITIONS, "plugin"):
        yield _starting(holder) if now else _stopping(holder, new)
        if was and was.kind != "plugin":
            return
    if (was and now) or holder.kind not in _DEFINITIONS:
        yield from _choice_changes(was, now, holder)
        yield from _confinement_changes(was, now, holder)
    yield from _grouped(holder, _ability_lines(was, new, holder))


def _starting(holder: Holder) -> Change:
    tools = holder.tools
    names = tools.offered if tools else ()
    message = "starts to load"
    if tools and tools.has("*"):
        message += f", with every tool but {_listing(tools.withheld)}" if tools.withheld else ", with every tool"
    elif names:
        message += f", with {_listing(names)}"
    return change_of(holder, "loading", message, names, WIDENS, Why())


def _stopping(was: Holder, new: Holder | None) -> Change:
    why = Why()
    if new:
        fault, text = new.document.fault, new.absence or "no name in `tools` gives it a tool"
        why = Why(text if text == fault.text else f"{text}: {fault.text}", fault.span) if fault else Why(text)
    if was.replaces_built_in:
        return change_of(
            was, "loading", "no longer loads, so the built-in agent of that name takes its place", (), WIDENS, why
        )
    return change_of(was, "loading", "no longer loads", (), HARMLESS, why)


def _renaming(was: Holder, now: Holder) -> Iterator[Change]:
    if was.name != now.name:
        why = Why("the built-in agent of that name comes back") if was.replaces_built_in else now.slipped_from(was)
        if why:
            yield change_of(now, "name", f"is no longer called {code(was.name)}", (was.name, now.name), WIDENS, why)


def _tool_lines(was: Holder, now: Holder) -> Iterator[_SingleChange]:
    if not (was.tools and now.tools) or was.tools.decided == now.tools.decided:
        return
    named = [*now.tools.decided, *was.tools.decided]
    for tool in dict.fromkeys(named):
        if now.tools.has(tool) and not was.tools.has(tool):
            yield _SingleChange("tool", "gains", WIDENS, now.cause_of_tool(tool, was), tool)
    for tool in dict.fromkeys([*was.tools.decided, *named]):
        if was.tools.has(tool) and not now.tools.has(tool):
            yield _SingleChange("tool", "loses", HARMLESS, now.cause_of_tool(tool, was), tool)


def _choice_changes(was: Holder | None, now: Holder | None, holder: Holder) -> Iterator[Change]:
    before, after = was.choices if was else {}, now.choices if now else {}
    for aspect in {**before, **after}:
        old, new = before.get(aspect, Choice("default")), after.get(aspect, Choice("default"))
        if old.text != new.text:
            why = now.cause_of_loss(old.node) if now and old.node else Why()
            why = why if why.text or not new.node else Why(new.note, new.node.span)
            rises = any(rank > former for rank, former in zip_longest(new.rank, old.rank, fillvalue=0))
            message = f"has {aspect} {code(new.text)} in place of {code(old.text)}"
            yield change_of(holder, aspect, message, (old.text, new.text), WIDENS if rises else HARMLESS, why)


def _confinement_changes(was: Holder | None, now: Holder | None, holder: Holder) -> Iterator[Change]:
    """What it gains by running as another agent. A change within one agent is reported for that agent."""
    old, new = was.runs_as if was else None, now.runs_as if now else None
    is_chosen = any(each and each.node for each in (old, new))
    if not is_chosen or not (unconfined := holder.unconfined):
        return
    former, agent = old.agent if old else unconfined, new.agent if new else unconfined
    if (former.kind, former.name) == (agent.kind, agent.name):
        return
    names = [code(each.name) if each.name else "no agent" for each in (agent, former)]
    cause = (
        f"{names[0]} does not load" if agent.name == former.name else f"it runs as {names[0]} in place of {names[1]}"
    )
    why = Why(cause, new.node.span if new and new.node else None)
    lines = [*_tool_lines(former, agent), *_ability_lines(former, agent, agent)]
    yield from _grouped(holder, (line._replace(why=why) for line in lines))
    for change in _choice_changes(former, agent, holder):
        if change.widens:
            yield change_of(holder, change.aspect, change.message, change.values, WIDENS, why)


def _moves(before: list[Ability], after: list[Ability]) -> Iterator[Move]:
    """What came and what went, each judged by its aspect alone."""
    had, has = ({ability.identity for ability in side} for side in (before, after))

    def is_in(ability: Ability, side: set[tuple[str, Hashable]]) -> bool:
        return ability.identity in side or any((ability.aspect.name, key) in side for key in ability.met_by)

    for ability in after:
        if not is_in(ability, had):
            limit = (LIMIT.name, ability.exempts_from)
            yield Move(ability, True, HARMLESS if limit in has and limit not in had else ability.aspect.on_gain)
    yield from (Move(ability, False, ability.aspect.on_loss) for ability in before if not is_in(ability, has))


def _ability_lines(was: Holder | None, new: Holder | None, holder: Holder) -> Iterator[_SingleChange]:
    moves = list(_moves(was.abilities if was else [], new.abilities if new else []))
    if not was:
        moves = [move for move in moves if move.ability.aspect not in (INVOKER, PRELOAD)]
    if not moves:
        return
    moves = holder.weigh(moves, was, new)
    root = holder.scope.root
    lost = {move.ability[:2]: move for move in moves if not move.is_gain}
    gained = {move.ability[:2] for move in moves if move.is_gain}
    written = [ability for ability in new.written if ability.dead] if new else []
    dead = {key: ability for ability in written for key in (_position(ability), ability[:2])}
    for move in moves:
        ability, is_gain, verdict, why = move
        aspect = ability.aspect
        if is_gain and (former := lost.get(ability[:2])):
            verdict = former.verdict if verdict is HARMLESS else verdict
            why = why if why.text else former.why
            yield _SingleChange(
                aspect.name,
                aspect.altered,
                verdict,
                _gain_cause(ability, why, verdict, former.ability, root),
                ability.text,
            )
        elif is_gain:
            if was and new and ability.node is not None and not ability.node:  # It comes of a key that is not read.
                why = new.cause_of_loss(was.document.root.at(ability.node.pointer))
            yield _SingleChange(
                aspect.name, aspect.gained, verdict, _gain_cause(ability, why, verdict, None, root), ability.text
            )
        elif ability[:2] not in gained:
            why = _loss_cause(move, new, dead.get(ability[:2]) or dead.get(_position(ability)))
            yield _SingleChange(aspect.name, aspect.lost, verdict, why, ability.text)


def _position(ability: Ability) -> Hashable:
    return (ability.node.tree.source.path, ability.node.pointer) if ability.node else id(ability)


def _gain_cause(ability: Ability, why: Why, verdict: Verdict, former: Ability | None, root: str) -> Why:
    """For what cannot be judged, it says which files to read."""
    span = why.span or ability.place
    clauses = [why.text, ability.note]
    if verdict is UNSURE:
        known = set(former.files.values()) if former else set()
        names = [code(paths.relative(path, root)) for path, digest in ability.files.items() if digest not in known]
        gone = (
            [code(paths.relative(path, root)) for path in former.files if path not in ability.files] if former else []
        )
        if names:
            clauses.append(f"read {series(names)}")
        elif gone:
            clauses.append(f"it no longer reaches {series(gone)}")
    return Why("; ".join(filter(None, clauses)), span)


def _loss_cause(move: Move, new: Holder | None, dead: Ability | None) -> Why:
    if new and move.ability.node and (why := new.cause_of_loss(move.ability.node)).text:
        return why
    if dead and not move.why.text:
        return Why(dead.dead or "", dead.place)
    if move.why.text or move.verdict is not UNSURE:
        return move.why
    return Why(move.ability.note)


def _listing(values: Iterable[str]) -> str:
    return series(code(value, _QUOTED) for value in values)


def _grouped(holder: Holder, lines: Iterable[_SingleChange]) -> Iterator[Change]:
    """Lines with one cause make one change."""
    groups: dict[Hashable, tuple[str, str, Verdict, Why, list[str]]] = {}
    for aspect, verb, verdict, why, value in lines:
        key = (aspect, verb, verdict, why.text, why.span and (why.span.source.path, why.span.line))
        groups.setdefault(key, (aspect, verb, verdict, why, []))[4].append(value)
    for aspect, verb, verdict, why, values in groups.values():
        message = f"{verb} {series(values) if aspect == INVOKER.name else _listing(values)}"
        yield change_of(holder, aspect, message, values, verdict, why)
