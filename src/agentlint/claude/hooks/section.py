"""One event of an owner, and the groups under it."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from agentlint.claude import kinds
from agentlint.claude.hooks.defects import Cause, Defect
from agentlint.claude.hooks.events import Event, event
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.matcher import Form, Matcher
from agentlint.claude.hooks.shape import Misshape, Reach, Shape
from agentlint.schemas.validation import Breach, Violation, violations
from agentlint.syntax.node import Node

if TYPE_CHECKING:
    from agentlint.claude.hooks.owner import HookOwner


class Section:
    """`event` is the one that fires: in a subagent, `Stop` becomes `SubagentStop`."""

    def __init__(self, owner: "HookOwner", node: Node) -> None:
        self.owner = owner
        self.node = node
        self.groups = [MatcherGroup(self, item) for item in node.items]

    @cached_property
    def event(self) -> Event:
        return event("SubagentStop" if self.node.key == "Stop" and self.owner.in_subagent else self.node.key)

    @property
    def misshapes(self) -> Iterator[Misshape]:
        is_guard = event(self.node.key).is_in("guards") and self.node.value is not None
        return (each._replace(reach=Reach.OWNER) if is_guard else each for each in self._misshapes())

    def _misshapes(self) -> Iterator[Misshape]:
        for violation in () if self.node.is_list else violations(self.node, "hooks#/$defs/groups"):
            yield Misshape(Shape.MALFORMED, self.node, Reach.EVENT, violation)
        for group in self.groups:
            if group.is_flat:
                yield Misshape(Shape.FLAT, group.node, Reach.GROUP)
            else:
                yield from (Misshape(Shape.MALFORMED, each.node, Reach.GROUP, each) for each in group.faults)
            for handler in group.handlers:
                yield from (Misshape(Shape.MALFORMED, each.node, Reach.HANDLER, each) for each in handler.faults)

    @cached_property
    def defects(self) -> list[Defect]:
        owner, name, remedy = self.owner, self.node.key, "move it to the settings"
        if not self.groups:
            return []
        if name == "SubagentStart" and owner.in_subagent:
            message = "`SubagentStart` does not fire for an agent's own hooks, so these hooks never run"
            return [Defect(Cause.NEVER_FIRES, self.node.key_span, message, f"{remedy}, with the agent as its matcher")]
        if self.event.is_in("main_only") and owner.in_subagent:
            message = f"`{name}` does not fire in a subagent, so these hooks run only if it is the main agent"
            return [Defect(Cause.MAIN_ONLY, self.node.key_span, message, f"{remedy}, or start it with `--agent`")]
        is_for_later = any(g.matcher.form is not Form.EVERYTHING and g.matcher.matches("compact") for g in self.groups)
        if (
            self.event.is_in("not_in_skills")
            and owner.document.kind in (kinds.SKILL, kinds.COMMAND)
            and not is_for_later
        ):
            message = f"a {owner.document.kind}'s hooks are not registered when `{name}` fires, so these never run"
            return [Defect(Cause.NEVER_FIRES, self.node.key_span, message, f"{remedy}, or to a plugin's hooks.json")]
        return []


class MatcherGroup:
    """A matcher and its handlers."""

    def __init__(self, section: Section, node: Node) -> None:
        self.section = section
        self.owner = section.owner
        self.node = node
        self.is_flat = not node["hooks"] and any(node[key] for key in ("type", "command", "prompt", "url"))
        self.handlers = [Handler(self, item) for item in node["hooks"].items]

    @cached_property
    def violations(self) -> list[Violation]:
        return violations(self.node, "hooks#/$defs/group", ["hooks"] if self.node["hooks"].is_list else [])

    @property
    def faults(self) -> list[Violation]:
        """The violations for which Claude Code drops it."""
        return [each for each in self.violations if each.breach is not Breach.UNKNOWN_KEY]

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.node["matcher"].text or "", strict_list=self.section.event.is_in("strict_lists"))

    @cached_property
    def defects(self) -> list[Defect]:
        from agentlint.claude.hooks import matching

        is_judged = self.matcher.form is not Form.EVERYTHING and self.handlers and not self.section.defects
        return matching.defects(self) if is_judged else []
