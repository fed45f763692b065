"""One event of an owner, and the groups under it."""

from functools import cached_property
from typing import TYPE_CHECKING

from agentlint.claude.hooks.blocks import fatal, is_flat
from agentlint.claude.hooks.events import Event, event
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.matcher import Matcher
from agentlint.keeping import Keeper
from agentlint.syntax.node import Node

if TYPE_CHECKING:
    from agentlint.claude.hooks.owner import HookOwner


class Section(Keeper):
    """An event's entry in `hooks`, with its groups."""

    def __init__(self, owner: "HookOwner", node: Node) -> None:
        super().__init__()
        self.owner = owner
        self.node = node
        self.groups = [MatcherGroup(self, item) for item in node.items]

    @cached_property
    def event(self) -> Event:
        """The one that fires: in a subagent, `Stop` becomes `SubagentStop`."""
        return event("SubagentStop" if self.node.key == "Stop" and self.owner.in_subagent else self.node.key)


class MatcherGroup(Keeper):
    """A matcher and its handlers. Claude Code drops it if it has `faults`."""

    def __init__(self, section: Section, node: Node) -> None:
        super().__init__()
        self.section = section
        self.owner = section.owner
        self.node = node
        self.is_flat = is_flat(node)
        self.violations = self.owner.block.group_violations(node)
        self.faults = fatal(self.violations)
        self.handlers = [Handler(self, item) for item in node["hooks"].items]

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.node["matcher"].text or "", strict_list=self.section.event.is_in("strict_lists"))
