"""One handler, and the code that it runs. `liveness.py` says whether it ever does."""

from functools import cached_property
from typing import TYPE_CHECKING

from agentlint.claude.hooks.answers.effects import Effects, effects_of
from agentlint.claude.hooks.blocks import fatal
from agentlint.claude.hooks.code import Code
from agentlint.claude.hooks.invocation import Invocation
from agentlint.keeping import Keeper
from agentlint.syntax.node import Node

if TYPE_CHECKING:
    from agentlint.claude.hooks.section import MatcherGroup


class Handler(Keeper):
    """One item of a group's `hooks` list. Claude Code drops it if it has `faults`."""

    def __init__(self, group: "MatcherGroup", node: Node) -> None:
        super().__init__()
        self.group = group
        self.owner = group.owner
        self.node = node
        self.type = node["type"].text or ""
        self.is_async = self.type == "command" and node["async"].value is True
        self.violations = self.owner.block.handler_violations(node)
        self.faults = fatal(self.violations)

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

    @property
    def blocks_on_failure(self) -> bool:
        """`onFailure` cannot keep the model from stopping."""
        return self.node["onFailure"].text == "block" and self.effects.block != "resumes"

    @property
    def is_malformed(self) -> bool:
        """Whether Claude Code drops it for its own shape, its group's, or that of all the owner's hooks."""
        return bool(self.faults or self.group.faults) or self.owner.block.loses_all_hooks

    @cached_property
    def invocation(self) -> Invocation | None:
        """None unless it is a well-formed command that agentlint can read."""
        is_readable = self.type == "command" and not self.faults and self.node["shell"].text != "powershell"
        return Invocation(self) if is_readable else None

    @property
    def codes(self) -> list[Code]:
        return self.invocation.codes if self.invocation else []

    @cached_property
    def own_codes(self) -> list[Code]:
        """Without scripts that may serve other events too, where what is wrong for this one may suit another."""
        return [code for code in self.codes if len(self.events_served(code)) == 1]

    def events_served(self, code: Code) -> list[str]:
        """Its own event, then the others that run the script, or that the script tells apart."""
        return [self.event, *sorted((self.owner.events_of(code) | code.events_told_apart) - {self.event})]

    @property
    def effects(self) -> Effects:
        """What its answer can do on its event."""
        return effects_of(self.event)

    @property
    def may_block(self) -> bool:
        """Whether its code could block its event. A script that cannot be read is taken to be able to."""
        call = self.invocation
        if not self.effects.can_block or self.is_async:
            return False
        if not call or self.blocks_on_failure or any(code.may_refuse for code in call.codes):
            return True
        return any(not code or code.is_open_ended for code in map(call.script, call.launches))

    def failure(self, status: int = 1) -> str:
        """What it costs that it fails with a status, as a clause of a message."""
        event = self.group.section.event
        if not self.effects.exit_2_blocks:
            return "this handler fails every time"
        if not self.is_async and (status == 2 or self.blocks_on_failure):
            return f"this handler blocks every {'call that it matches' if event.is_in('guards') else f'`{event.name}`'}"
        return "this handler fails and blocks nothing"
