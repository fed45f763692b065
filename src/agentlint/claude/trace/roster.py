"""The handlers of a session, and which of them an event chooses."""

from functools import cached_property
from typing import NamedTuple

from agentlint.claude import kinds, tools
from agentlint.claude.hooks.answers import HookAnswer, HookOutput
from agentlint.claude.hooks.events import event as event_named
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.owner import HookOwner, OwnerKind, handlers
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.permissions.caller import Caller
from agentlint.claude.permissions.grammar import flaw_of
from agentlint.claude.skills.skill import Skill
from agentlint.claude.trace.tool_use import ToolUse
from agentlint.finding import code
from agentlint.output.paths import shown_path
from agentlint.project.document import Document


class Step(NamedTuple):
    """One handler's part in an event. `output` and `answer` are None unless it was run."""

    event: str
    handler: Handler
    fires: bool
    reason: str
    is_sure: bool = True
    """False where agentlint cannot tell whether it fires."""
    output: HookOutput | None = None
    answer: HookAnswer | None = None


def place_of(handler: Handler) -> str:
    return f"{shown_path(handler.owner.document.path)}:{line_of(handler)}"


def line_of(handler: Handler) -> int:
    """That of what it runs, which tells handlers apart better than their opening braces."""
    named = (node for key in ("command", "url", "tool", "prompt") if (node := handler.node[key]))
    return next(named, handler.node).key_span.line


class Roster:
    """The handlers around a caller. `skill` is one that it has invoked.

    With `lists_all`, those of the other agents and skills are among them, to say why they do not fire.
    """

    def __init__(self, caller: Caller, skill: Skill | None = None, *, lists_all: bool = False) -> None:
        self.caller = caller
        self.skill = skill
        self._session = caller.session
        self._lists_all = lists_all

    @cached_property
    def handlers(self) -> list[Handler]:
        """In the order in which Claude Code gathers them."""
        documents = [file.document for file in reversed(self._session.settings.files)]
        plugins = [scope for scope in self._session.scopes if isinstance(scope, Plugin)]
        documents += (document for plugin in plugins for document in plugin.of(kinds.HOOKS, kinds.PLUGIN))
        found = [handler for document in (*documents, *self._definitions()) for handler in handlers(document)]
        for entry in (plugin.entries[0] for plugin in plugins if plugin.entries):
            found += (each for each in handlers(entry.scope.catalog) if each.owner.root.pointer == entry.node.pointer)
        return found

    def _definitions(self) -> list[Document]:
        """The files of agents and skills."""
        if not self._lists_all:
            own = dict.fromkeys((self.caller.main_agent, self.caller.agent, self.skill))
            return [definition.document for definition in own if definition]
        files = (each for scope in self._session.scopes for each in scope.of(kinds.AGENT, kinds.SKILL, kinds.COMMAND))
        return [document for document in files if "hooks" in document.source.text]

    def steps(self, event: str, value: str | None, use: ToolUse | None) -> list[Step]:
        """`value` is what matchers are compared with, or None where they are ignored."""
        steps = [self._step(event, each, value, use) for each in self.handlers if self._event_of(each) == event]
        # Of two handlers that are the same, the later one runs, with its own options.
        last = {_identity(step.handler): step for step in steps if step.fires}
        for index, step in enumerate(steps):
            if step.fires and (twin := last[_identity(step.handler)]) is not step:
                reason = f"the same handler at {place_of(twin.handler)} runs in its place"
                steps[index] = step._replace(fires=False, reason=reason)
        return steps

    def _event_of(self, handler: Handler) -> str:
        written, agent = handler.group.section.node.key, handler.owner.agent
        return "SubagentStop" if written == "Stop" and agent not in (None, self.caller.main_agent) else written

    def _step(self, event: str, handler: Handler, value: str | None, use: ToolUse | None) -> Step:
        if absence := self._absence(event, handler):
            return Step(event, handler, False, absence)
        matches, reason = _matching(handler, value, is_tool=event_named(event).compared == "tool")
        condition = handler.node["if"].text
        if matches is not False and condition:
            if falsehood := self._falsehood(condition, use):
                return Step(event, handler, False, falsehood)
            reason += f", and its `if`, {code(condition)}, holds"
        return Step(event, handler, matches is not False, reason, is_sure=matches is not None)

    def _absence(self, event: str, handler: Handler) -> str | None:
        """Why it is not among the caller's hooks for the event."""
        owner, known = handler.owner, event_named(event)
        if reason := self._refusal(owner) or owner.unregistered or self._switch(owner) or self._stranger(owner):
            return reason
        if handler.is_malformed:
            return "it is malformed: `agentlint check` says how"
        is_subagents = owner.agent not in (None, self.caller.main_agent)
        if is_subagents and (known.is_in("main_only") or event == "SubagentStart"):
            return f"`{event}` does not fire for a subagent's own hooks"
        if owner.place is OwnerKind.SKILL and known.is_in("not_in_skills"):
            return f"a skill's hooks are not registered when `{event}` fires"
        return None if known.takes(handler.type) else f"`{event}` cannot run a handler of type `{handler.type}`"

    def _refusal(self, owner: HookOwner) -> str | None:
        if owner.place is OwnerKind.SETTINGS:
            refusal = next(file for file in self._session.settings.files if file.document is owner.document).refusal
            return refusal and f"Claude Code skips the whole file: {refusal}"
        return owner.refusal and f"it does not load: {owner.refusal}"

    def _switch(self, owner: HookOwner) -> str | None:
        settings = self._session.settings
        is_managed = any(file.document is owner.document and file.layer == "managed" for file in settings.files)
        if (switch := settings.hooks_switch) and (switch.layer == "managed" or not is_managed):
            return f"`disableAllHooks` is set in {shown_path(switch.document.path)}"
        if settings.is_on("allowManagedHooksOnly") and not is_managed:
            return "the managed settings have `allowManagedHooksOnly`"
        return None

    def _stranger(self, owner: HookOwner) -> str | None:
        """Why an agent's or a skill's hooks are not this caller's."""
        if owner.agent and owner.agent not in (self.caller.agent, self.caller.main_agent):
            return f"it is only for the agent {code(owner.agent.id)}"
        if owner.place is OwnerKind.SKILL and not (self.skill and self.skill.document is owner.document):
            return "it counts only once its skill has been invoked"
        return None

    def _falsehood(self, condition: str, use: ToolUse | None) -> str | None:
        """Why an `if` does not hold."""
        from agentlint.claude.trace.conditions import holds

        if not use:
            return "it has an `if`, which is tested only on the events of one call"
        if holds(condition, use, self.caller.policy(use.call)):
            return None
        flaw = flaw_of(condition, "if")
        return f"its `if`, {code(condition)}, is " + (f"never true: {flaw.reason}" if flaw else "false")


def _matching(handler: Handler, value: str | None, *, is_tool: bool) -> tuple[bool | None, str]:
    """Whether its matcher matches, with a clause that says so. None where the pattern is too costly to try."""
    matcher = handler.group.matcher
    if not matcher.text:
        return True, "it has no matcher"
    if value is None:
        return True, "this event ignores matchers"
    if matcher.is_invalid:
        return False, f"the matcher {code(matcher.text)} is not a valid regular expression"
    former_names = [alias for alias, tool in tools.ALIASES.items() if is_tool and tool == value]
    verdicts = [matcher.matches(name) for name in (value, *former_names)]
    if True in verdicts:
        return True, f"the matcher {code(matcher.text)} matches"
    if None in verdicts:
        return None, f"the matcher {code(matcher.text)} is too costly to try"
    return False, f"the matcher {code(matcher.text)} does not match {code(value)}"


def _identity(handler: Handler) -> tuple[object, ...]:
    owner = handler.owner
    source = owner.document if owner.place is OwnerKind.SKILL else owner.plugin
    written = (repr(handler.node[key].value) for key in ("command", "args", "url", "server", "tool", "input", "prompt"))
    return (source, handler.type, handler.node["if"].text or "", *written)
