"""Follows a call or an event from its description to its conclusion."""

import os
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

from agentlint import UserError
from agentlint.claude.hooks.answers import effects_of
from agentlint.claude.hooks.events import is_event, meant_event
from agentlint.claude.permissions import Call
from agentlint.claude.permissions.caller import Caller
from agentlint.claude.session.session import Session
from agentlint.claude.skills.skill import Skill
from agentlint.claude.trace import calls
from agentlint.claude.trace.events import known_events, shape_of_event
from agentlint.claude.trace.roster import Roster
from agentlint.claude.trace.tool_use import ToolUse
from agentlint.claude.trace.tracer import Conclusion, Tracer
from agentlint.claude.trace.verdict import HooksVerdict, answer_of
from agentlint.finding import code


class Occasion(NamedTuple):
    """What is to be followed. `input` adds to the call's input, or with no call to the event's."""

    event: str = "PreToolUse"
    call: Call | None = None
    input: Mapping[str, Any] = {}
    mode: str | None = None
    agent: str | None = None
    skill: str | None = None


class Trace(NamedTuple):
    event: str
    conclusion: Conclusion
    record: Tracer


def _check_event(event: str) -> None:
    if event in known_events():
        return
    if is_event(event):
        raise UserError(f"the input of `{event}` has not been observed, so agentlint cannot follow it")
    meant = meant_event(event)
    raise UserError(f"{code(event)} is not an event" + (f"; did you mean `{meant}`?" if meant else ""))


class Course:
    """An occasion, made ready in a session. Whatever is wrong with it raises UserError here, before anything runs.

    `blaming` is given the name of each field that is checked, so that it can add the place to the error.
    """

    def __init__(
        self,
        session: Session,
        occasion: Occasion,
        blaming: Callable[[str], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        with blaming("event"):
            _check_event(occasion.event)
        with blaming("agent"):
            self.caller = Caller(session, occasion.mode, occasion.agent)
        self.event = "SubagentStop" if occasion.event == "Stop" and occasion.agent else occasion.event
        with blaming("skill"):
            self.skill = _find_skill(session, occasion.skill) if occasion.skill else None
        with blaming("event"):
            self.use, self.fields = _call_and_fields(self.event, occasion, self.caller)

    def follow(self, *, runs: bool) -> Trace:
        with Tracer(Roster(self.caller, self.skill, lists_all=True), runs=runs) as tracer:
            if self.use and self.event == "PreToolUse":
                conclusion = calls.follow_call(tracer, self.use, self.fields)
            elif self.use and self.event == "PermissionRequest":
                unanswered = Conclusion("ask", "no hook answers in the user's place")
                conclusion = calls.follow_request(tracer, self.use, self.fields, unanswered)
            else:
                conclusion = _follow_event(tracer, self.event, self.use, self.fields)
        return Trace(self.event, conclusion, tracer)


def _find_skill(session: Session, name: str) -> Skill:
    if name in session.skills:
        return session.skills[name]
    meant = session.meant_skill(name)
    raise UserError(f"there is no skill {code(name)}" + (f"; did you mean {code(meant)}?" if meant else ""))


def _call_and_fields(event: str, occasion: Occasion, caller: Caller) -> tuple[ToolUse | None, dict[str, Any]]:
    call, fields = occasion.call, dict(occasion.input)
    if "call" not in shape_of_event(event).has:
        if call:
            raise UserError(f"`{event}` is not about a call; give its fields as the input, with no call")
        return None, fields
    if call:
        return ToolUse.of(call, fields, caller.policy(call)), {}
    tool, given = fields.pop("tool_name", None), fields.pop("tool_input", {})
    if not isinstance(tool, str) or not isinstance(given, dict):
        raise UserError(f"`{event}` needs a call, such as 'Bash(git push)'")
    call = ToolUse(tool, given).call
    return ToolUse.of(call, given, caller.policy(call)), fields


def _follow_event(tracer: Tracer, event: str, use: ToolUse | None, given: Mapping[str, Any]) -> Conclusion:
    effects = effects_of(event)
    verdict, unheard = tracer.fire(event, use, given)
    conclusion, is_heard = _conclude(tracer, event, verdict)
    if is_heard:
        tracer.told += (*verdict.context, *verdict.reasons)
    elif verdict.context:
        tracer.notes.append("no request follows, so the model is told nothing")
    if not effects.is_observed and any(step.fires for step in tracer.steps):
        tracer.doubts.append(f"what an answer does on `{event}` is documented, and has not been observed")
    if unheard and conclusion.decision != "deny" and (effects.can_block or not tracer.runs):
        return tracer.unknown(unheard, conclusion.decision)
    return conclusion


def _conclude(tracer: Tracer, event: str, verdict: HooksVerdict) -> tuple[Conclusion, bool]:
    """With whether the model gets the hooks' texts."""
    effects = effects_of(event)
    subject, blocker, halter = effects.subject, calls.hook_at(verdict.leader), calls.hook_at(verdict.halter)
    blocks = verdict.decision == "deny"
    if event == "PreSkillShellCommand":  # A skill can neither wait for approval nor take another command.
        blocks = verdict.decision not in (None, "allow") or verdict.updated_input is not None
        blocker = calls.hook_at(verdict.leader or verdict.rewriter)
    if verdict.halter and effects.halt == "refuses":
        return Conclusion("deny", f'{halter} says `"continue": false`, which drops the prompt'), False
    if verdict.halter and not (blocks and (event == "SubagentStop" or effects.block == "ends")):
        return Conclusion("allow", f'{halter} says `"continue": false`, which ends the turn'), False
    if effects.block == "resumes" and (blocks or verdict.context):
        return Conclusion("deny", f"{blocker} makes the model go on"), True
    if blocks and effects.block == "feedback":
        return Conclusion("allow", f"{subject} has been made, so {blocker} can only tell the model"), True
    if blocks:
        verb = "ends" if effects.block == "ends" else "blocks"
        return Conclusion("deny", f"{blocker} {verb} {subject}"), effects.tells_reason
    if verdict.decision == "ask":
        return Conclusion("ask", f"{blocker} asks"), True
    if effects.stdout == "path" and (missing := _missing_worktree(tracer)):
        return Conclusion("deny", f"the last line of stdout, {code(missing)}, is not a folder"), False
    return Conclusion("allow", f"no hook {'blocks' if effects.can_block else 'can block'} {subject}"), True


def _missing_worktree(tracer: Tracer) -> str | None:
    named = (answer_of(step).specific["worktreePath"] for step in tracer.steps if answer_of(step).specific)
    root = tracer.caller.session.project.root
    return next((path for path in named if not os.path.isdir(os.path.join(root, path))), None)
