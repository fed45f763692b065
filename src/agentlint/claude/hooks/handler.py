"""One handler: whether it loads, can fire and can start, and whether it can block.

Most runs meet no handler, so the modules that judge one are imported when they are first needed.
"""

from functools import cached_property
from typing import TYPE_CHECKING

from agentlint.claude.hooks.defects import Defect
from agentlint.claude.hooks.events import is_type
from agentlint.schemas.validation import Breach, Violation, violations
from agentlint.syntax.node import Node

if TYPE_CHECKING:
    from agentlint.claude.hooks.code import Code
    from agentlint.claude.hooks.invocation import Invocation
    from agentlint.claude.hooks.section import MatcherGroup


class Handler:
    def __init__(self, group: "MatcherGroup", node: Node) -> None:
        self.group = group
        self.owner = group.owner
        self.node = node
        self.type = node["type"].text or ""
        self.is_async = self.type == "command" and node["async"].value is True

    @property
    def event(self) -> str:
        """The event that fires, which for a subagent's `Stop` is `SubagentStop`."""
        return self.group.section.event.name

    @property
    def matcher(self) -> str:
        """Empty where there is none."""
        return self.group.matcher.text

    @property
    def command(self) -> str:
        """What it runs: a command line, a URL, a server and its tool, or a prompt. It may hold a credential."""
        keys = ("command", "args", "url", "server", "tool", "prompt")
        return " ".join(string.value for key in keys for string in self.node[key].strings)

    @cached_property
    def violations(self) -> list[Violation]:
        return violations(self.node, f"hooks#/$defs/{self.type if is_type(self.type) else 'handler'}")

    @cached_property
    def faults(self) -> list[Violation]:
        """The violations for which Claude Code drops it."""
        return [each for each in self.violations if each.breach is not Breach.UNKNOWN_KEY]

    @cached_property
    def invocation(self) -> "Invocation | None":
        """None unless it is a well-formed command that agentlint can read."""
        from agentlint.claude.hooks.invocation import Invocation

        is_readable = self.type == "command" and not self.faults and self.node["shell"].text != "powershell"
        return Invocation(self) if is_readable else None

    @property
    def codes(self) -> list["Code"]:
        return self.invocation.codes if self.invocation else []

    @cached_property
    def obstacles(self) -> list[Defect]:
        """What keeps it from being chosen or started."""
        from agentlint.claude.hooks import conditions, starting

        return [] if self.faults else [*conditions.defects(self), *starting.defects(self)]

    @cached_property
    def defects(self) -> list[Defect]:
        """The obstacles, and what goes wrong once it runs."""
        from agentlint.claude.hooks import hazards, inputs, verdicts

        return [*self.obstacles, *verdicts.defects(self), *inputs.defects(self), *hazards.defects(self)]

    @cached_property
    def absence(self) -> str | None:
        """Why it never runs. None if it loads, can fire and can start."""
        if self.faults or self.group.faults:
            return "it is malformed"
        found = (*self.group.section.defects, *self.group.defects, *self.obstacles)
        return self.owner.absence or next((defect.message for defect in found if defect.is_fatal), None)

    @property
    def is_live(self) -> bool:
        return self.absence is None

    @property
    def is_guard(self) -> bool:
        """Whether it is live and can block its event. A script that cannot be read is taken to be able to."""
        from agentlint.claude.hooks import verdicts

        return self.is_live and verdicts.may_block(self) and not any(defect.is_fatal for defect in self.defects)
