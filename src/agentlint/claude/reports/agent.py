"""`show --agent`: the reason for each thing that one agent ends up with."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agentlint.capabilities.records import Holder, Why
from agentlint.claude import facts
from agentlint.claude.agents.agent import Agent
from agentlint.claude.capabilities.causes import of_tool
from agentlint.claude.capabilities.holders import AgentHolder
from agentlint.claude.capabilities.tools import by_power, denials
from agentlint.claude.layout.projects import Project
from agentlint.claude.plugins.plugin import IGNORED_IN_AGENTS
from agentlint.claude.reports.definitions import as_data, reach
from agentlint.claude.reports.unasked import is_live
from agentlint.claude.tools import CONDITIONAL, RUNNING, SEARCH, WRITING, Standing
from agentlint.credentials import mask
from agentlint.finding import code
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Line, Terminal
from agentlint.schemas.validation import Breach
from agentlint.syntax.node import Node

_SECTIONS = {
    "Skills": ("skill",),
    "Servers": ("server",),
    "Guards": ("guard",),
    "Hooks": ("gate", "hook"),
    "Allows": ("allow",),
    "Asks before": ("ask",),
    "Denies": ("deny",),
}


class Reason(NamedTuple):
    section: str
    subject: str
    why: Why

    @property
    def line(self) -> int | None:
        return self.why.span.line if self.why.span else None


def agents_data(chosen: Sequence[Holder], everyone: Sequence[Holder]) -> list[dict[str, object]]:
    def as_row(reason: Reason) -> dict[str, object]:
        texts = {"section": reason.section.lower(), "subject": mask(reason.subject), "reason": mask(reason.why.text)}
        return {**texts, "line": reason.line}

    return [as_data(holder) | {"reasons": list(map(as_row, _reasons(holder, everyone)))} for holder in chosen]


def agents_text(chosen: Sequence[Holder], everyone: Sequence[Holder], terminal: Terminal) -> str:
    return "\n".join(terminal.render(_page(holder, everyone, terminal)) for holder in chosen)


def _page(holder: Holder, everyone: Sequence[Holder], terminal: Terminal) -> Iterator[Line]:
    yield [(mask(holder.name), "bold"), (f" in {shown_path(holder.document.path)}", "")]
    if holder.absence:
        yield from terminal.wrap([("Not loaded: ", "bold red")], mask(holder.absence))
    elif not holder.can_act:
        yield [("Will not start: ", "bold red"), ("no name in `tools` gives it a tool", "")]
    else:
        yield [("Can: ", ""), reach(holder.tools)]
    section = None
    for reason in _reasons(holder, everyone):
        if reason.section != section:
            yield from ([], [(section := reason.section, "bold underline")])
        is_mighty = section == "Tools" and not (RUNNING | WRITING).isdisjoint(reason.subject.split(", "))
        clause = ", ".join(filter(None, (reason.why.text, f"line {reason.line}" if reason.line else "")))
        text = mask(f"{reason.subject}: {clause}" if clause else reason.subject)
        yield from terminal.wrap([("  ", "")], text, "bold red" if is_mighty else "", indent=4)


def _reasons(holder: Holder, everyone: Sequence[Holder]) -> Iterator[Reason]:
    if not isinstance(holder, AgentHolder):
        yield from _from_records(holder)
    elif not (agent := holder.agent).refusal:
        yield from _tools(agent)
        yield from _fields(agent)
        yield from _abilities(holder)
        yield from (Reason("Ignored", *ignored) for ignored in _ignored(agent))
        for each in holder.written:
            if not is_live(each):
                yield Reason("Ignored", each.text, Why(each.dead or getattr(each.detail, "obstacle", ""), each.place))
        yield from _namesakes(agent, [other.agent for other in everyone if isinstance(other, AgentHolder)])
        for parent in facts.load("capabilities")["modes"]:
            yield Reason("Mode under each parent mode", parent, Why(agent.mode_under(parent)))


def _from_records(holder: Holder) -> Iterator[Reason]:
    """Another host's agent."""
    if holder.tools and not holder.absence:
        yield from (Reason("Tools", tool, Why()) for tool in holder.tools.offered)
        for name, choice in holder.choices.items():
            yield Reason("Fields", name, Why(choice.text, choice.node.span if choice.node else None))
        yield from _abilities(holder)


def _abilities(holder: Holder) -> Iterator[Reason]:
    for section, aspects in _SECTIONS.items():
        live = (each for each in holder.written if each.aspect.name in aspects and is_live(each))
        yield from (Reason(section, each.text, Why(each.note, each.place)) for each in live)


def _tools(agent: Agent) -> Iterator[Reason]:
    tools = agent.tools
    inherited = [tool for tool in by_power(tools.sent) if tools.granted[tool].reason == "inherited"]
    if tools.inherits:
        session = [] if tools.denial_of("mcp__*") else ["the session's MCP tools"]
        mighty = [tool for tool in inherited if tool in RUNNING | WRITING]
        for names in filter(None, (mighty, inherited[len(mighty) :] + session)):
            yield Reason("Tools", ", ".join(names), of_tool(agent, names[0]))
    for tool in by_power(tools.granted):
        if tools.granted[tool].reason != "inherited":
            text, span = of_tool(agent, tool)
            if tool in SEARCH and "Bash" in tools.granted:
                text += ", but done through Bash"
            if tool in CONDITIONAL:
                text += ", if the session has it"
            yield Reason("Tools", tool, Why(text, span))
    for tool, entry in denials(agent).items():
        yield Reason("Taken away", tool, Why("removed by `disallowedTools`", entry.span))


def _fields(agent: Agent) -> Iterator[Reason]:
    values = {
        "model": (agent.field("model") and agent.model, "the parent's"),
        "permissionMode": (agent.mode, "the parent's"),
        "maxTurns": (agent.max_turns, "no limit"),
        "memory": (agent.memory_folder, "none"),
    }
    for key, (value, otherwise) in values.items():
        yield Reason("Fields", key, Why(str(value), agent.root[key].span) if value else Why(otherwise))


def _ignored(agent: Agent) -> Iterator[tuple[str, Why]]:
    def key(node: Node, why: str) -> tuple[str, Why]:
        return code(node.key), Why(why, node.key_span)

    for violation in agent.violations:
        if violation.node:
            is_unknown = violation.breach is Breach.UNKNOWN_KEY
            yield key(violation.node, "agents have no such field" if is_unknown else "the value is invalid")
    for name in IGNORED_IN_AGENTS if agent.plugin else ():
        if agent.root[name]:
            yield key(agent.root[name], "a plugin's agent cannot use it")
    tools = agent.tools
    for entry in tools.listed:
        if tools.is_withheld(entry):
            yield code(entry.text), Why("no subagent gets this tool", entry.span)
        elif not tools.tool_of(entry) and tools.judge(entry)[0] is not Standing.STAR:
            yield code(entry.text), Why("names no tool, and grants nothing", entry.span)
        elif entry.pattern not in (None, "*"):
            yield code(f"({entry.pattern})"), Why(f"does not narrow a subagent's {entry.name}", entry.span)
    removed = denials(agent)
    for entry in tools.denied:
        if (tools.tool_of(entry) or entry.name) not in removed:
            yield code(entry.text), Why("takes nothing away", entry.span)


def _namesakes(agent: Agent, others: Sequence[Agent]) -> Iterator[Reason]:
    for other in agent.namesakes:
        yield Reason("Same name", shown_path(other.document.path), Why("only one of the two loads, by directory order"))
    for other in others:
        own, its = _priority(agent), _priority(other)
        if other.id == agent.id and not other.refusal and own and its and own != its:
            verb = "hidden by this one" if own > its else "hides this one"
            yield Reason("Same name", shown_path(other.document.path), Why(verb))
    if agent.id in facts.load("agents")["built_in"]:
        yield Reason("Same name", "the built-in agent", Why("hidden by this one"))


def _priority(agent: Agent) -> int:
    """`--agents` beats a project's agent, which beats the user's. A collection's is in no session, and has 0."""
    scope = agent.document.scope
    if agent.is_json:
        return 3
    if not isinstance(scope, Project):
        return 0
    return 1 if scope.is_home else 2
