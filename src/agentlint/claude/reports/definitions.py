"""`show`: what loads, and what each definition ends up with."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from agentlint.claude.agents.agent import Agent
from agentlint.claude.capabilities import Holder
from agentlint.claude.capabilities.causes import denials
from agentlint.claude.capabilities.changes import by_power
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.skills.skill import Skill
from agentlint.claude.tools import RUNNING, WRITING
from agentlint.credentials import mask
from agentlint.finding import count, series
from agentlint.output.json import dump
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Line, Terminal, width_of
from agentlint.project.document import Stray
from agentlint.project.scope import Scope
from agentlint.source import printable

KINDS = ("agent", "skill", "command", "plugin")
_WIDTHS = {"agent": (9, 34, 10, 11), "skill": (11,)}
"""The most that each column but the last is padded to. An agent's row then fits 80 columns."""
EXTRAS = {
    "skills": ("skill",),
    "servers": ("server",),
    "guards": ("guard",),
    "hooks": ("gate", "hook"),
    "programs": ("program",),
}
"""The aspects that are listed under each label."""


def absence(holder: Holder) -> str | None:
    """As `check` sees it: of two agents with one name only the first loads, and one with no tools still does."""
    return holder.agent.absence if holder.agent else holder.absence


def as_data(holder: Holder) -> dict[str, Any]:
    agent, why = holder.agent, absence(holder)
    data = _common(holder.kind, holder.name, holder.document.path, why)
    if agent:
        data |= {
            "starts": not why and agent.tools.can_start,
            "tools": [] if why else agent.tools.sent,
            "model": mask(agent.model),
            "permission_mode": agent.mode,
            "max_turns": agent.max_turns,
            "memory": agent.memory_folder,
            "skills": _texts(holder, "skill"),
        }
    elif isinstance(holder.definition, Skill):
        data |= {"run_by": _invokers(holder.definition), "pre_approved": _texts(holder, "allow")}
    return data | {"servers": _texts(holder, "server"), "hooks": _texts(holder, "guard", "gate", "hook")}


def _common(kind: str, name: str, path: str, why: str | None) -> dict[str, Any]:
    place = {"kind": kind, "name": mask(name), "path": shown_path(path), "loads": not why, "reason": why and mask(why)}
    return place | {"tools": [], "model": None, "permission_mode": None}


def definitions_json(holders: Sequence[Holder], strays: Sequence[Stray]) -> str:
    """A file that loads in any place is not listed for another in which it does not."""
    loading = {holder.document.real_path for holder in holders if not absence(holder)}
    rows = [as_data(holder) for holder in holders if not (absence(holder) and holder.document.real_path in loading)]
    rows += (_common(stray.meant, stray.name, stray.path, stray.why) for stray in strays)
    return dump({"definitions": rows})


def definitions_text(holders: Sequence[Holder], strays: Sequence[Stray], terminal: Terminal) -> str:
    folders: dict[str, list[Holder]] = {}
    missing = [(stray.path, stray.meant, stray.why) for stray in strays]
    for holder in holders:
        if why := absence(holder):
            missing.append((holder.document.path, holder.kind, why))
        else:
            folder = holder.document.base if holder.scope.is_collection else holder.scope.root
            folders.setdefault(_title(holder.scope, folder), []).append(holder)
    lines = [line for title, group in folders.items() for line in _section(title, group, terminal)]
    if missing:
        lines.append([("Not loaded", "bold red")])
        for path, kind, why in sorted(missing):
            lines += terminal.wrap([(f"  {shown_path(path)}", "bold"), (f" ({kind}): ", "")], mask(why), indent=4)
        lines.append([])
    loaded = [holder for group in folders.values() for holder in group]
    return terminal.render([*lines, *terminal.wrap([], _summary(loaded, len(missing)))])


def _title(scope: Scope, folder: str) -> str:
    what = (
        f"Plugin {mask(scope.name)}"
        if isinstance(scope, Plugin)
        else "Collection"
        if scope.is_collection
        else "Project"
    )
    return f"{what} in {shown_path(folder)}"


def _section(title: str, holders: list[Holder], terminal: Terminal) -> Iterator[Line]:
    yield from terminal.wrap([], title, "bold underline", indent=2)
    for plugin in (holder for holder in holders if holder.kind == "plugin"):
        yield from _details(_extras(plugin), 2, terminal)
    tables = [group for kind in KINDS[:-1] if (group := [holder for holder in holders if holder.kind == kind])]
    for group in tables:
        yield from (*_table(group, terminal), [])
    yield from [] if tables else [[]]


def _summary(loaded: Sequence[Holder], missing: int) -> str:
    totals = Counter(holder.kind for holder in loaded)
    mighty = sum(holder.agent.tools.can_change_things for holder in loaded if holder.agent)
    sentences = [f"Loaded: {series(count(totals[kind], kind) for kind in KINDS if totals[kind]) or 'nothing'}."]
    sentences += [f"{count(mighty, 'agent')} can write or run commands."] * bool(totals["agent"])
    return " ".join(sentences + [f"Not loaded: {missing}."] * bool(missing))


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
        if holder:
            yield from _details(_extras(holder), widths[0] + 6, terminal)


def _cells(holder: Holder) -> list[tuple[str, str]]:
    """A name goes without its plugin's, which the section's title has."""
    name = holder.name.removeprefix(f"{holder.scope.name}:") if isinstance(holder.scope, Plugin) else holder.name
    title, definition = (printable(mask(name)), "bold"), holder.definition
    if not isinstance(definition, Agent):
        return [(", ".join(_invokers(definition) if definition else ()) or "nobody", ""), title]
    cells = (printable(mask(definition.model)), definition.mode or "inherit", str(definition.max_turns or "-"))
    return [reach(definition), title, *((cell, "") for cell in cells)]


def reach(agent: Agent) -> tuple[str, str]:
    """The most that it can do, and its style. Capitals stand out where there is no colour."""
    tools = agent.tools
    powers = [word for word, names in (("RUN", RUNNING), ("WRITE", WRITING)) if not names.isdisjoint(tools.granted)]
    if powers:
        return " ".join(powers), "bold red"
    if "Agent" in tools.granted:
        return "delegate", "yellow"
    if tools.inherits or agent.field("mcpServers").items or any(tool.startswith("mcp__") for tool in tools.granted):
        return "use MCP", "yellow"
    return ("read", "green") if tools.granted else ("nothing", "dim")


def _extras(holder: Holder) -> Iterator[tuple[str, str]]:
    if agent := holder.agent:
        yield "tools", _tools(agent)
        yield "memory", agent.memory_folder or ""
    yield "pre-approves", ", ".join(_texts(holder, "allow"))
    yield from ((label, "; ".join(_texts(holder, *aspects))) for label, aspects in EXTRAS.items())


def _tools(agent: Agent) -> str:
    tools = agent.tools
    if not tools.can_start:
        return "none, so it will not start"
    if not tools.inherits:
        return ", ".join(by_power(tools.granted)) or "none"
    denied = by_power(denials(agent))
    return f"all but {', '.join(denied)}" if denied else "all"


def _details(details: Iterable[tuple[str, str]], indent: int, terminal: Terminal) -> Iterator[Line]:
    for label, text in details:
        if text:
            yield from terminal.wrap([(" " * indent, ""), (f"{label}: ", "dim")], text)


def _invokers(skill: Skill) -> list[str]:
    return ["model"] * skill.model_may_run + ["user"] * skill.user_may_run


def _texts(holder: Holder, *aspects: str) -> list[str]:
    return [mask(ability.text) for ability in holder.abilities if ability.aspect in aspects]
