"""The differences between two snapshots."""

from collections.abc import Callable, Iterable, Iterator

from agentlint.capabilities import Change
from agentlint.claude import facts
from agentlint.claude.agents.agent import Agent
from agentlint.claude.capabilities import causes, guards
from agentlint.claude.capabilities.abilities import Ability, mode_choice
from agentlint.claude.capabilities.causes import Why
from agentlint.claude.capabilities.holders import Holder
from agentlint.claude.mcp.servers import tool_part
from agentlint.claude.permissions.coverage import Coverage
from agentlint.claude.tools import CONDITIONAL, MAIN_ONLY, RUNNING, SEARCH, TOOLS, WRITING, server_of
from agentlint.credentials import mask
from agentlint.finding import code, series

_QUOTED = 200


def compare(before: Iterable[Holder], after: Iterable[Holder]) -> list[Change]:
    """By holder, with what widens first."""
    found = [changes for old, new in _pairs(before, after) if (changes := list(_changes(old, new)))]
    for changes in found:
        changes.sort(key=lambda change: (change.aspect != "loading", not change.widens))
    found.sort(key=lambda changes: (not any(change.widens for change in changes), changes[0].path))
    return [change for changes in found for change in changes]


def by_power(tools: Iterable[str]) -> list[str]:
    """Those that run commands, then those that write, then those that reach outside, then the rest."""
    outward = facts.load("capabilities")["outward"]
    return sorted(tools, key=lambda tool: (tool not in RUNNING, tool not in WRITING, tool not in outward, tool))


def _pairs(before: Iterable[Holder], after: Iterable[Holder]) -> Iterator[tuple[Holder | None, Holder | None]]:
    """By name and path, then by name alone for a moved file, then by path alone for a file that lost its name."""
    olds, news = list(before), list(after)
    keys: list[Callable[[Holder], object]] = [
        lambda holder: (holder.identity, holder.document.path),
        lambda holder: holder.identity,
        lambda holder: (holder.kind, holder.document.path),
    ]
    for key in keys:
        waiting: dict[object, list[Holder]] = {}
        for old in olds:
            waiting.setdefault(key(old), []).append(old)
        unpaired = []
        for new in news:
            if same := waiting.get(key(new)):
                yield same.pop(), new
            else:
                unpaired.append(new)
        olds, news = [old for same in waiting.values() for old in same], unpaired
    yield from ((old, None) for old in olds)
    yield from ((None, new) for new in news)


def _changes(old: Holder | None, new: Holder | None) -> Iterator[Change]:
    if old and new and _is_same(old, new):
        return
    if old and new and old.name != new.name and old.definition and _is_named(old) and _is_named(new):
        yield from (*_changes(old, None), *_changes(None, new))
        return
    was, now = (holder if holder and not holder.absence else None for holder in (old, new))
    holder = now or was
    if not holder:
        return
    is_session = holder.kind in ("project", "marketplace")
    if now and not was and not is_session:
        tools = by_power(now.agent.tools.sent) if now.agent else []
        reach = (
            "every tool" if now.agent and now.agent.tools.inherits and not now.agent.tools.denied else _listing(tools)
        )
        yield _change(now, "loading", f"starts to load{f', with {reach}' * bool(reach)}", tools, True)
    if was and not now and not is_session:
        why = causes.of_absence(new) if new else Why()
        is_replaced = was.agent is not None and was.name in facts.load("agents")["built_in"]
        message = "no longer loads" + ", so the built-in agent of that name takes its place" * is_replaced
        yield _change(was, "loading", message, (), is_replaced, why)
        if was.definition:
            return
    if was and now and was.agent and now.agent:
        yield from _tool_changes(was.agent, now.agent, now)
    yield from _choice_changes(was, now, holder)
    yield from _ability_changes(was, new, holder)


def _is_named(holder: Holder) -> bool:
    return not (holder.absence or holder.document.fault)


def _is_same(old: Holder, new: Holder) -> bool:
    """The usual case, told cheaply. A hook depends on its script as well."""
    if not (old.definition and new.definition) or new.definition.root["hooks"]:
        return False
    is_alike = old.name == new.name and old.definition.root.value == new.definition.root.value
    return is_alike and bool(old.absence) == bool(new.absence)


def _change(
    holder: Holder, aspect: str, message: str, values: Iterable[str], widens: bool, why: Why | None = None
) -> Change:
    text, span = why or Why()
    path, line = (span.source.path, span.line) if span else (holder.document.path, None)
    masked = tuple(value if value in TOOLS else mask(value) for value in values)
    return Change(holder.kind, mask(holder.name), aspect, mask(message), masked, widens, mask(text), path, line)


def _listing(values: Iterable[str]) -> str:
    return series(code(value, _QUOTED) for value in values)


def _grouped(holder: Holder, moves: Iterable[tuple[str, str, Why, str]]) -> Iterator[Change]:
    """Each move is an aspect, `gained` or `lost`, its cause and its value. Those with one cause make one change."""
    groups: dict[tuple[object, ...], tuple[str, str, Why, list[str]]] = {}
    for aspect, direction, why, value in moves:
        key = (aspect, direction, why.text, why.span and (why.span.source.path, why.span.line))
        groups.setdefault(key, (aspect, direction, why, []))[3].append(value)
    for aspect, direction, why, values in groups.values():
        wording = facts.load("capabilities")["aspects"][aspect]
        message = f"{wording[direction]} {series(values) if aspect == 'invoker' else _listing(values)}"
        yield _change(holder, aspect, message, values, direction in wording["widens"], why)


def _tool_changes(old: Agent, new: Agent, holder: Holder) -> Iterator[Change]:
    named = [tool for agent in (old, new) for tool in (*agent.tools.granted, *causes.denials(agent))]
    moves = []
    for tool in by_power({"mcp__*", *(tool.removesuffix("__*") for tool in named if tool != "mcp__*")}):
        had, has = _reaches(old, tool), _reaches(new, tool)
        if had != has:
            why = causes.of_tool(new, tool)
            if has:
                denial = old.tools.denial_of(tool)
                loss = causes.of_loss(denial.node if denial else old.root["tools"], holder)
                why = loss if loss.text else Why("`disallowedTools` no longer removes it") if denial else why
            moves.append(("tool", "gained" if has else "lost", why, tool))
    return _grouped(holder, moves)


def _reaches(agent: Agent, tool: str) -> bool:
    """Whether the agent can do a tool's work in a session that has the tool."""
    tools = agent.tools
    if tools.covers(tool) or tools.denial_of(tool) or tool in SEARCH | MAIN_ONLY:
        return tools.covers(tool)
    if not tool.startswith("mcp__"):
        return tools.inherits and (tool in CONDITIONAL or agent.document.scope.knows("tools", tool))
    server = server_of(tool)
    own = (item.text or entry.key for item in agent.field("mcpServers").items for entry in item.entries or [item])
    return (
        tools.inherits
        or server in tools.granted
        or f"{server}__*" in tools.granted
        or server[5:] in map(tool_part, own)
    )


def _choice_changes(was: Holder | None, now: Holder | None, holder: Holder) -> Iterator[Change]:
    if holder.agent and not (was and now):
        return
    before, after = was.choices if was else {}, now.choices if now else {}
    for aspect in before | after:
        # Only a project can lack a choice on one side, and then it is in the default mode.
        old, new = before.get(aspect) or mode_choice("default"), after.get(aspect) or mode_choice("default")
        if old.text != new.text:
            why = causes.of_loss(old.node, now) if now and old.node else Why()
            why = why if why.text or not new.node else Why("", new.node.span)
            if holder.agent and new.text == "bypassPermissions":
                why = why._replace(text="today a subagent gets that only from a parent that has it")
            message = f"has {aspect} {code(new.text)} in place of {code(old.text)}"
            yield _change(holder, aspect, message, (old.text, new.text), new.rank > old.rank, why)


def _ability_changes(was: Holder | None, new: Holder | None, holder: Holder) -> Iterator[Change]:
    before, after = _in_force(was), _in_force(new)
    if not (before or after):
        return iter(())
    written = {_kin(ability): ability for ability in new.written} if new else {}
    dead = {_position(ability): ability for ability in new.written if ability.dead} if new else {}
    # A server with other variables, say, keeps its text. That is one change, not a gain and a loss.
    altered = {each[:2] for each in before} & {each[:2] for each in after}
    moves = []
    for ability in _beyond(after, before):
        why = Why("its settings changed" * (ability[:2] in altered), ability.node.span if ability.node else None)
        if was and new and not ability.node:  # It comes of a key that is no longer read.
            why = causes.of_loss(was.document.root.at(ability.node.pointer), new)
        if was or ability.aspect not in ("invoker", "skill"):
            moves.append((ability.aspect, "gained", why, ability.text))
    for ability in _beyond(before, after):
        why = causes.of_loss(ability.node, new) if new else Why()
        if not why.text and (kin := written.get(_kin(ability)) or dead.get(_position(ability))):
            why = causes.of_weakening(ability, kin)
        if ability[:2] not in altered:
            moves.append((ability.aspect, "lost", why, ability.text))
    return _grouped(holder, moves)


def _in_force(holder: Holder | None) -> list[Ability]:
    """An allow rule that a deny or ask rule beats does nothing."""
    if not holder or not holder.abilities:
        return []
    abilities = holder.abilities
    stronger = Coverage(each.rule for each in abilities if each.rule and each.aspect in ("ask", "deny"))
    return [
        each for each in abilities if not (each.aspect == "allow" and each.rule and any(stronger.covering(each.rule)))
    ]


def _position(ability: Ability) -> object:
    return ability.node.tree.source.path, ability.node.pointer


def _kin(ability: Ability) -> object:
    """What an ability keeps when it goes dead."""
    return guards.work(ability.handler) if ability.handler else (ability.aspect, ability.text)


def _beyond(these: list[Ability], those: list[Ability]) -> Iterator[Ability]:
    """Those of the first list that the second neither has nor meets with a broader rule or matcher."""
    known = {ability.identity for ability in those}
    missing = [ability for ability in these if ability.identity not in known]
    rules = Coverage(ability.rule for ability in those if ability.rule and missing)
    alike: dict[object, list[Ability]] = {}
    for ability in those:
        alike.setdefault(_kin(ability), []).append(ability)
    for ability in missing:
        enough = facts.load("capabilities")["aspects"][ability.aspect].get("met_by", ())
        others = [each.handler for each in alike.get(_kin(ability), ()) if each.handler and each.aspect in enough]
        if ability.rule and any(entry.effect in enough for entry in rules.covering(ability.rule)):
            continue
        if not (ability.handler and guards.is_met(ability.handler, others)):
            yield ability
