"""OpenCode's agents for `show` and `diff`. The order of their rules counts, so they weigh a change themselves."""

from collections.abc import Iterator, Sequence

from agentlint import paths
from agentlint.agent_files.holders import DefinitionHolder, other_settings
from agentlint.agent_files.host import AgentHost
from agentlint.capabilities.records import (
    ALLOW,
    ASK,
    DENY,
    HARMLESS,
    LIMIT,
    UNJUDGED,
    UNSURE,
    Ability,
    Aspect,
    Holder,
    Move,
)
from agentlint.opencode import kinds
from agentlint.opencode.agent import TOOLS, OpenCodeAgent
from agentlint.opencode.permissions import is_no_looser
from agentlint.project.document import Document
from agentlint.project.scope import Scope

_ASPECTS = {aspect.name: aspect for aspect in (ALLOW, ASK, DENY)}
_ORDER = Aspect("order", "now has", UNSURE, "no longer has", UNSURE, "changes")


def holders(documents: Sequence[Document], host: AgentHost) -> Iterator[Holder]:
    of_projects: dict[Scope, tuple[Document, list[Ability]]] = {}
    for document in documents:
        agents = [agent for agent in host.agents(document) if isinstance(agent, OpenCodeAgent)]
        yield from map(_RuledHolder, agents)
        if abilities := list(_of_the_project(document, agents)):
            of_projects.setdefault(document.scope, (document, []))[1].extend(abilities)
    yield from (Holder("project", "", first, abilities=abilities) for first, abilities in of_projects.values())


def _of_the_project(document: Document, agents: list[OpenCodeAgent]) -> Iterator[Ability]:
    for agent in agents:
        if agent.replaces_built_in and agent.is_disabled:
            yield Ability(LIMIT, f"{agent.name}: disabled", agent.root["disable"] or None)
    if document.kind is kinds.CONFIG:
        ordered = filter(None, (document.root[key] for key in ("permission", "tools")))
        more = (Ability(UNJUDGED, field.key, field, (field.key, repr(field.value))) for field in ordered)
        # A later file overrides an earlier one, so a key that moves to another is not the same.
        place = paths.relative(document.path, document.scope.root).replace(".jsonc", ".json")
        yield from (each._replace(key=(place, each.key)) for each in other_settings(document, *more))


class _RuledHolder(DefinitionHolder):
    def __init__(self, agent: OpenCodeAgent) -> None:
        super().__init__(agent)
        self.rules = agent.agent_rules
        # That a tool is wholly denied shows among the tools.
        shown = [rule for rule in self.rules if rule.action != "deny" or rule.text not in (*TOOLS, "*")]
        order = Ability(_ORDER, "the order of its rules", agent.root["permission"] or None, self._sequence)
        self.written = [*self.written, *(Ability(_ASPECTS[rule.action], rule.text, rule.node) for rule in shown), order]

    @property
    def _sequence(self) -> tuple[tuple[str, str, str], ...]:
        return tuple((rule.tool, rule.pattern, rule.action) for rule in self.rules)

    def weigh(self, moves: list[Move], was: Holder | None, now: Holder | None) -> list[Move]:
        """The order is spoken of only if it alone may let more through."""
        others = [move for move in moves if move.ability.aspect is not _ORDER]
        if not (isinstance(was, _RuledHolder) and isinstance(now, _RuledHolder)):
            return others
        of_rules = [move for move in others if move.ability.aspect.name in _ASPECTS]
        if is_no_looser(was.rules, now.rules):
            return [move._replace(verdict=HARMLESS) if move in of_rules else move for move in others]
        gains_tool = any(has and not was.agent.tools.get(tool, True) for tool, has in now.agent.tools.items())
        return others if gains_tool or any(move.verdict is not HARMLESS for move in of_rules) else moves
