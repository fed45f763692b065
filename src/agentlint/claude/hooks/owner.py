"""The hooks of one settings file, plugin file, marketplace entry, agent or skill, and whether they load."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING

from agentlint.claude import kinds, losses
from agentlint.claude.hooks import shape
from agentlint.claude.hooks.defects import Cause, Defect
from agentlint.claude.hooks.events import is_event
from agentlint.claude.hooks.section import Section
from agentlint.claude.hooks.shape import Misshape, Reach, Shape
from agentlint.claude.layout.plugins import Marketplace, Plugin
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.schemas.validation import violations
from agentlint.syntax.node import Node

if TYPE_CHECKING:
    from agentlint.claude.agents.agent import Agent

_REACHES = {
    Reach.HANDLER: "this handler is skipped",
    Reach.GROUP: "this group is skipped",
    Reach.EVENT: "these hooks never run",
    Reach.ALL_HOOKS: "none of this file's hooks will run",
}


class OwnerKind(Enum):
    SETTINGS = auto()
    PLUGIN = auto()
    AGENT = auto()
    SKILL = auto()


PLACES = {
    kinds.SETTINGS: OwnerKind.SETTINGS,
    **dict.fromkeys((kinds.PLUGIN, kinds.HOOKS, kinds.MARKETPLACE), OwnerKind.PLUGIN),
    **dict.fromkeys((kinds.AGENT, kinds.AGENTS_JSON), OwnerKind.AGENT),
    **dict.fromkeys((kinds.SKILL, kinds.COMMAND), OwnerKind.SKILL),
}


class HookOwner:
    """`root` is the map that holds, or should hold, the `hooks` key.

    The models of agents, plugins and settings ask this one whether they load, so it imports them only when it runs.
    """

    def __init__(self, document: Document, root: Node, stray: Misshape | None) -> None:
        self.document = document
        self.root = root
        self.node = root["hooks"]
        self.place = PLACES[document.kind]
        self.scope = document.scope
        self._stray = stray

    @cached_property
    def plugin(self) -> Plugin | None:
        """None too for a marketplace entry whose folder is not at hand."""
        if isinstance(self.scope, Marketplace):
            return self.scope.plugin_of(self.root)
        return self.scope if isinstance(self.scope, Plugin) else None

    @cached_property
    def agent(self) -> "Agent | None":
        from agentlint.claude.agents.agent import agent_at

        return agent_at(self.document, self.root.pointer)

    @property
    def env(self) -> dict[str, object]:
        """The variables that the settings at or above it set."""
        return _settings_env(self.scope)

    @property
    def in_subagent(self) -> bool:
        return self.agent is not None and not self.agent.is_main

    @cached_property
    def _maps(self) -> list[Node]:
        """The maps of events. A manifest may list several, among paths."""
        is_manifest = self.document.kind in (kinds.PLUGIN, kinds.MARKETPLACE)
        return [node for node in (self.node.one_or_many if is_manifest else [self.node]) if node.is_map]

    @cached_property
    def sections(self) -> list[Section]:
        return [Section(self, entry) for events in self._maps for entry in events.entries if is_event(entry.key)]

    @cached_property
    def events_by_script(self) -> dict[str, set[str]]:
        """The events on which each script runs, by its path as written."""
        found: dict[str, set[str]] = {}
        for handler in (each for section in self.sections for group in section.groups for each in group.handlers):
            for launch in handler.invocation.launches if handler.invocation else ():
                found.setdefault(launch.relative, set()).add(handler.event)
        return found

    @cached_property
    def misshapes(self) -> list[Misshape]:
        found = [*self._misshapes(), *(each for section in self.sections for each in section.misshapes)]
        # These two forms forgive nothing within `hooks`.
        if self.document.kind in (kinds.AGENTS_JSON, kinds.MARKETPLACE):
            found = [each._replace(reach=Reach.OWNER) for each in found]
        return [self._stray, *found] if self._stray else found

    def _misshapes(self) -> Iterator[Misshape]:
        kind, node = self.document.kind, self.node
        if kind is kinds.HOOKS:
            reach = Reach.OWNER if any(map(shape.is_group, self.root.items)) else Reach.ALL_HOOKS
            for violation in violations(self.root, "hooks#/$defs/file"):
                yield Misshape(Shape.MALFORMED, violation.node, reach, violation)
            if not (node or self._stray or self.root["modules"]):
                holders = (entry for entry in self.root.entries if entry.value and (entry.is_map or entry.is_list))
                yield from [Misshape(Shape.OUTSIDE, entry, Reach.ALL_HOOKS) for entry in holders][:1]
        if not self._maps and kind not in (kinds.PLUGIN, kinds.MARKETPLACE) and (reach_of_type := self._not_a_map()):
            yield from (Misshape(Shape.MALFORMED, node, reach_of_type, each) for each in violations(node, "hooks"))
        for events in self._maps:
            if shape.is_group(events) and (events["matcher"] or node.is_list):
                yield Misshape(Shape.OUTSIDE, events["hooks"], Reach.OWNER)
                continue
            if events["command"].text and not any(map(is_event, events.value)):
                yield Misshape(Shape.OUTSIDE, events["command"], Reach.HANDLER)
                continue
            for entry in events.entries:
                if not is_event(entry.key) and not self.scope.knows("events", entry.key):
                    yield shape.unknown(entry)

    def _not_a_map(self) -> Reach | None:
        """What it costs that `hooks` is no map. None where it is absent, or blank and harmless."""
        node, is_strict = self.node, self.document.kind in (kinds.AGENT, kinds.AGENTS_JSON, kinds.HOOKS)
        if not node or not (node.value or (is_strict and node.is_list) or self.document.kind is kinds.AGENTS_JSON):
            return None
        return Reach.OWNER if is_strict or any(item.is_map for item in node.items) else Reach.ALL_HOOKS

    @cached_property
    def is_void(self) -> bool:
        return any(each.reach is Reach.OWNER for each in self.misshapes)

    def loss(self, reach: Reach) -> str:
        """What a mistake of that reach costs, as a clause."""
        if reach is not Reach.OWNER:
            return _REACHES[reach]
        if self.place is OwnerKind.SKILL:
            return f"this {self.document.kind} loads with no hooks and no `allowed-tools`"
        if self.document.kind is kinds.MARKETPLACE:
            return "this plugin cannot be installed"
        return "the whole plugin will not load" if self.place is OwnerKind.PLUGIN else losses.of_file(self.document)

    @cached_property
    def defects(self) -> list[Defect]:
        if not self.sections:
            return []
        if self.place is OwnerKind.SKILL and self.root["context"].text == "fork":
            message = "a forked skill's hooks are never registered, so none of them will run"
            remedy = "move them to the agent that the skill runs in, or drop `context: fork`"
            return [Defect(Cause.NOT_REGISTERED, self.node.key_span, message, remedy)]
        if self.document.kind is kinds.COMMAND and self.plugin:
            has_guard = any(section.event.is_in("guards") for section in self.sections)
            message = "a plugin's command cannot have hooks, so none of them will run"
            message += ", and it loses its `allowed-tools`" * (has_guard and bool(self.root["allowed-tools"]))
            return [Defect(Cause.NOT_REGISTERED, self.node.key_span, message, "make it a skill")]
        from agentlint.claude.settings.merged import merged_settings

        if switch := merged_settings(self.scope).hooks_switch:
            message = f"`disableAllHooks` is set in {switch.document.name}, so none of these hooks will run"
            return [Defect(Cause.SWITCHED_OFF, self.node.key_span, message, "remove `disableAllHooks`")]
        return []

    @cached_property
    def absence(self) -> str | None:
        """Why none of the hooks is registered. None if they are."""
        from agentlint.claude.plugins import plugin
        from agentlint.claude.settings import settings
        from agentlint.claude.skills import skill

        if any(each.reach >= Reach.ALL_HOOKS for each in self.misshapes):
            return "the hooks are malformed"
        if self.defects:
            return self.defects[0].message
        if self.place is OwnerKind.SETTINGS:
            return settings.settings_of(self.document).refusal
        if self.place is OwnerKind.SKILL:
            return skill.skill_of(self.document).absence
        if self.agent:
            return self.agent.absence
        return plugin.refusal(self.plugin) if self.plugin else None


@kept
def _settings_env(scope: Scope) -> dict[str, object]:
    from agentlint.claude.settings.merged import settings_around

    return {name: node.value for settings in settings_around(scope) for name, node in settings.env.items()}


@kept
def owners(document: Document) -> list[HookOwner]:
    """Those with any hooks. A plugin's agent has none, whatever it says."""
    kind, root = document.kind, document.root
    if kind not in PLACES or not document.is_native or (kind is kinds.AGENT and document.scope.is_plugin):
        return []
    if kind in (kinds.AGENTS_JSON, kinds.MARKETPLACE):
        roots = root.entries if kind is kinds.AGENTS_JSON else root["plugins"].items
        return [HookOwner(document, each, None) for each in roots if each["hooks"]]
    stray = shape.outside(root)
    return [HookOwner(document, root, stray)] if stray or root["hooks"] or (root and kind is kinds.HOOKS) else []
