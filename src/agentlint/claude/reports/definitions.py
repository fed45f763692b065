"""`show`: what loads, and what each definition ends up with."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from agentlint.capabilities.records import Holder, Tools
from agentlint.claude.capabilities.holders import AgentHolder, SharedHolder, SkillHolder
from agentlint.claude.capabilities.tools import by_power
from agentlint.claude.kinds import SETTINGS
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.reports.unasked import is_live, unasked_lines, unasked_rows
from agentlint.claude.session.session import session_of
from agentlint.claude.skills.skill import Skill
from agentlint.credentials import mask
from agentlint.finding import count, series
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Line, Terminal, width_of
from agentlint.project.document import Stray
from agentlint.source import printable

KINDS = ("agent", "skill", "command", "plugin")
_WIDTHS = {"agent": (9, 34, 10, 11), "skill": (11,)}
"""The most that each column but the last is padded to. An agent's row then fits 80 columns."""
_REACHES = {"delegate": ("delegate", "yellow"), "mcp": ("use MCP", "yellow"), "read": ("read", "green")}


def absence(holder: Holder) -> str | None:
    """Why it gives the user nothing."""
    scope = holder.scope
    if holder.kind == "plugin" and not holder.absence and isinstance(scope, Plugin) and not scope.delivers_something:
        return "it delivers nothing: it has no agent, skill, command, hook, server or other component that loads"
    return holder.absence


def as_data(holder: Holder) -> dict[str, Any]:
    why, tools = absence(holder), holder.tools
    data = _common(holder.host, holder.kind, holder.name, holder.document.path, why)
    if tools:
        agent = holder.agent if isinstance(holder, AgentHolder) else None
        mode, turns = _choice(holder, "mode"), _choice(holder, "turn limit")
        data |= {
            "starts": not why and holder.can_act,
            "tools": [] if why else sorted(tools.offered),
            "model": mask(agent.model if agent else _choice(holder, "model") or "inherit"),
            "permission_mode": mode,
            "max_turns": int(turns) if turns and turns.isdigit() else None,
            "memory": agent and agent.memory_folder,
            "skills": _texts(holder, "skill"),
        }
    elif isinstance(holder, SkillHolder):
        data |= {"run_by": _invokers(holder.skill), "pre_approved": _texts(holder, "allow")}
    return data | {"servers": _texts(holder, "server"), "hooks": _texts(holder, "guard", "gate", "hook")}


def _choice(holder: Holder, name: str) -> str | None:
    """None where it makes none."""
    choice = holder.choices.get(name)
    return choice.text if choice and choice.text not in ("inherit", "none") else None


def _common(host: str, kind: str, name: str, path: str, why: str | None) -> dict[str, Any]:
    place = {"kind": kind, "name": mask(name), "path": shown_path(path), "loads": not why, "reason": why and mask(why)}
    return place | {"host": host, "tools": [], "model": None, "permission_mode": None}


def definitions_data(holders: Sequence[Holder], strays: Sequence[Stray]) -> dict[str, Any]:
    """A file that loads in any place is not listed for another in which it does not."""
    listed = [holder for holder in holders if holder.kind in KINDS]
    loading = {(holder.host, holder.document.real_path) for holder in listed if not absence(holder)}
    rows = [as_data(each) for each in listed if not (absence(each) and (each.host, each.document.real_path) in loading)]
    rows += (_common(stray.scope.host.name, stray.meant, stray.name, stray.path, stray.why) for stray in strays)
    return {"definitions": rows, "unasked": unasked_rows(holders)}


def definitions_text(holders: Sequence[Holder], strays: Sequence[Stray], terminal: Terminal) -> str:
    sections: dict[str, list[Holder]] = {}
    missing = [(stray.path, stray.meant, stray.why) for stray in strays]
    for holder in holders:
        if isinstance(holder, SharedHolder) and not holder.absence:
            missing += ((document.path, document.kind.name, why) for document, why in holder.skipped.items())
        if why := absence(holder):
            missing.append((holder.document.path, holder.kind, why))
        if not why or (holder.absence and holder.can_act and holder.scope.is_plugin):
            sections.setdefault(_title(holder), []).append(holder)
    lines = [line for title, group in sections.items() for line in _section(title, group, terminal)]
    if missing:
        lines.append([("Not loaded", "bold red")])
        for path, kind, why in sorted(missing):
            lines += terminal.wrap([(f"  {shown_path(path)}", "bold"), (f" ({kind}): ", "")], mask(why), indent=4)
        lines.append([])
    loaded = [holder for holder in holders if not absence(holder)]
    return terminal.render([*lines, *terminal.wrap([], _summary(loaded, len(missing)))])


def _title(holder: Holder) -> str:
    scope = holder.scope
    if scope.is_collection:
        return f"Collection in {shown_path(holder.document.base)}"
    what = "Marketplace" if holder.kind == "marketplace" else "Project"
    if scope.is_plugin:
        what = f"Plugin {mask(getattr(scope, 'name', holder.name))}"
    host = next(host for host in scope.workspace.hosts if host.name == holder.host)
    return f"{what} in {shown_path(scope.root)}" + ("" if host.name == "claude" else f", for {host.title}")


def _section(title: str, holders: list[Holder], terminal: Terminal) -> Iterator[Line]:
    groups = ([each for each in holders if each.kind == kind and not each.absence] for kind in KINDS[:-1])
    blocks = [list(_table(group, terminal)) for group in groups if group]
    blocks += filter(None, [list(unasked_lines(holders, terminal))])
    if blocks or holders[0].kind == "plugin":
        yield from terminal.wrap([], title, "bold underline", indent=2)
        for block in blocks or [[]]:
            yield from (*block, [])


def _summary(loaded: Sequence[Holder], missing: int) -> str:
    totals = Counter(holder.kind for holder in loaded if holder.kind in KINDS)
    aspects = Counter(each.aspect.name for holder in loaded for each in holder.abilities if is_live(each))
    totals["hook"] = aspects["guard"] + aspects["gate"] + aspects["hook"]
    totals["server"] = aspects["server"]
    pools = [holder for holder in loaded if isinstance(holder, SharedHolder)]
    totals["settings file"] = sum(
        each.kind is SETTINGS and each not in one.skipped for one in pools for each in one.documents
    )
    nouns = (*KINDS, "hook", "server", "settings file")
    sentences = [f"Loaded: {series(count(totals[noun], noun) for noun in nouns if totals[noun]) or 'nothing'}."]
    if totals["agent"]:
        mighty = sum(not {"run", "write"}.isdisjoint(holder.tools.powers) for holder in loaded if holder.tools)
        sentences.append(f"{count(mighty, 'agent')} can write or run commands.")
    if missing:
        sentences.append(f"Not loaded: {missing}.")
    return " ".join(sentences)


def _table(group: list[Holder], terminal: Terminal) -> Iterator[Line]:
    kind = group[0].kind
    titles = ("CAN", "AGENT", "MODEL", "MODE", "TURNS") if kind == "agent" else ("RUN BY", kind.upper())
    rows = [[(title, "dim") for title in titles], *map(_cells, group)]
    limits = _WIDTHS["agent" if kind == "agent" else "skill"]
    widths = [min(max(width_of(row[column][0]) for row in rows), limit) for column, limit in enumerate(limits)]
    for row, holder in zip(rows, [None, *group], strict=True):
        line: list[tuple[str, str]] = []
        used, start = 0, 2
        for (text, style), width in zip(row, [*widths, 0], strict=True):
            if used >= start:  # The cell before was too long, so the row goes on below.
                yield line
                line, used = [], 0
            line += [(" " * (start - used), ""), (text, style)]
            used, start = start + width_of(text), start + width + 2
        yield line
        for label, text in _details(holder) if holder else ():
            if text:
                yield from terminal.wrap([(" " * (widths[0] + 6), ""), (f"{label}: ", "dim")], text)


def _cells(holder: Holder) -> list[tuple[str, str]]:
    """A name goes without its plugin's, which the section's title has."""
    name = holder.name.partition(":")[2] if holder.scope.is_plugin and ":" in holder.name else holder.name
    title = (printable(mask(name)), "bold")
    if isinstance(holder, SkillHolder):
        return [(", ".join(_invokers(holder.skill)) or "nobody", ""), title]
    data = as_data(holder)
    cells = (
        printable(data["model"] or "inherit"),
        data["permission_mode"] or "inherit",
        str(data.get("max_turns") or "-"),
    )
    return [reach(holder.tools), title, *((cell, "") for cell in cells)]


def reach(tools: Tools | None) -> tuple[str, str]:
    """The most that an agent can do, and its style. Capitals stand out where there is no colour."""
    powers = tools.powers if tools else ()
    if mighty := [power.upper() for power in ("run", "write") if power in powers]:
        return " ".join(mighty), "bold red"
    return next((shown for power, shown in _REACHES.items() if power in powers), ("nothing", "dim"))


def _details(holder: Holder) -> Iterable[tuple[str, str]]:
    if holder.tools:
        yield "tools", _tools(holder, holder.tools)
    if isinstance(holder, AgentHolder):
        yield "memory", holder.agent.memory_folder or ""
    yield "skills", "; ".join(_texts(holder, "skill"))


def _tools(holder: Holder, tools: Tools) -> str:
    if not holder.can_act:
        return "none, so it will not start"
    if tools.has("*"):
        withheld = (
            tools.withheld
            if isinstance(holder, AgentHolder)
            else [each for each in tools.decided if not tools.has(each)]
        )
        return f"all but {', '.join(withheld)}" if withheld else "all"
    names = by_power(holder.agent.tools.granted) if isinstance(holder, AgentHolder) else tools.offered
    return ", ".join(names) or "none"


def _invokers(skill: Skill) -> list[str]:
    override = None if skill.plugin else session_of(skill.document.scope).settings.value("skillOverrides", skill.name)
    offer = override.text if override else "on"
    may_run = {
        "model": skill.model_may_run
        and not skill.is_unlisted_for_want_of_text
        and offer not in ("off", "user-invocable-only"),
        "user": skill.user_may_run and offer != "off",
    }
    return [who for who, may in may_run.items() if may]


def _texts(holder: Holder, *aspects: str) -> list[str]:
    found = () if holder.absence else holder.abilities
    return [mask(ability.text) for ability in found if ability.aspect.name in aspects and is_live(ability)]
