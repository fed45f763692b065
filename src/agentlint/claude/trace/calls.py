"""The way of one call: PreToolUse, then the rules and the mode, then PermissionRequest if it still asks."""

from collections.abc import Mapping
from typing import Any

from agentlint.claude.permissions import Decision
from agentlint.claude.permissions.caller import Caller
from agentlint.claude.permissions.procedure import request_for
from agentlint.claude.trace.roster import Step, place_of
from agentlint.claude.trace.rulings import safeguard, with_hook
from agentlint.claude.trace.tool_use import ToolUse
from agentlint.claude.trace.tracer import Conclusion, Tracer
from agentlint.claude.trace.verdict import HooksVerdict, answer_of
from agentlint.finding import code, count
from agentlint.project.files import FILE, Files
from agentlint.source import Source

_CHECKED_FIRST = ("Read", "Edit", "Write", "NotebookEdit")


def follow_call(tracer: Tracer, use: ToolUse, given: Mapping[str, Any]) -> Conclusion:
    caller = tracer.caller
    tracer.ruling = caller.decide(use.call)
    if refusal := _refusal(tracer, use, tracer.ruling):
        for event in ("PreToolUse", "PermissionRequest"):
            tracer.pass_over(event, use, "the call is refused before any hook runs")
        return Conclusion("deny", refusal)
    verdict, unheard = tracer.fire("PreToolUse", use, given)
    tracer.told += (*verdict.context, *verdict.reasons)
    use, conclusion = _after_hooks(tracer, use, verdict)
    is_refused_by_hook = verdict.decision == "deny"
    if conclusion.decision == "ask":
        asking, conclusion = conclusion, follow_request(tracer, use, given, conclusion)
        is_refused_by_hook = conclusion is not asking
    else:
        unless = ", unless a `PreToolUse` hook makes it" if unheard and conclusion.decision == "allow" else ""
        tracer.pass_over("PermissionRequest", use, f"the call does not ask{unless}")
    # The turn goes on after a refusal by a rule or by the user.
    if verdict.halter and (conclusion.decision == "allow" or is_refused_by_hook):
        _end_turn(tracer, f'{hook_at(verdict.halter)} says `"continue": false`')
    later = [step for step in tracer.roster.steps("PostToolUse", use.tool, use) if step.fires]
    if later and conclusion.decision != "deny":
        tracer.notes.append(f"the call is followed by {count(len(later), 'handler')}: see `--event PostToolUse`")
    if not unheard or verdict.decision == "deny":
        return conclusion
    # A model's verdict can only block. Any other handler may also approve.
    may_approve = any(step.handler.type not in ("prompt", "agent") for step in unheard)
    is_final = _absence(caller, use, "Agent") or with_hook(caller, use.call, "allow").effect == "deny"
    if conclusion.decision == "deny" and (is_final or not may_approve):
        return conclusion
    return conclusion if conclusion.decision == "unknown" else tracer.unknown(unheard, conclusion.decision)


def _refusal(tracer: Tracer, use: ToolUse, ruling: Decision) -> str | None:
    """Why the call never gets as far as the hooks."""
    caller = tracer.caller
    if reason := caller.lack(use.call) or _absence(caller, use, "Skill"):
        return reason
    rules = request_for(use.call, caller.policy(use.call)).rules_for(use.tool, "deny")
    if removal := next((entry for entry in rules if entry.rule.is_whole_tool), None):
        return f"{removal} removes the tool"
    if _is_path_denied(use, ruling):
        return ruling.reason
    if fault := _input_fault(use, caller.session.project.files):
        tracer.doubts.append(f"no rule or hook is asked about an input that the tool refuses: {fault}")
        return f"the tool refuses the input: {fault}"
    return None


def _absence(caller: Caller, use: ToolUse, tool: str) -> str | None:
    """An unknown skill is refused before the hooks, and an unknown agent after them."""
    return caller.absence(use.call) if use.tool == tool and caller.session.is_complete else None


def _input_fault(use: ToolUse, files: Files) -> str | None:
    """A file that is missing or cannot be read is taken to hold whatever the call needs."""
    if stray := use.stray_field:
        return f"it has no field {code(stray)}"
    if fault := use.fault:
        return fault
    path, old = use.call.argument, use.input.get("old_string")
    if use.tool != "Edit" or not old or files.kind(path) != FILE:
        return None
    try:
        text = Source(path, files.read(files.real(path))).text
    except OSError:
        return None
    return None if old in text.replace("\r\n", "\n") else "`old_string` is not in the file"


def _is_path_denied(use: ToolUse, ruling: Decision) -> bool:
    entry = ruling.entry
    return use.tool in _CHECKED_FIRST and entry is not None and entry.effect == "deny"


def _after_hooks(tracer: Tracer, use: ToolUse, verdict: HooksVerdict) -> tuple[ToolUse, Conclusion]:
    """The call as it now stands, and what PreToolUse, the rules and the mode make of it."""
    caller, hook = tracer.caller, hook_at(verdict.leader)
    if verdict.decision == "deny":
        return use, Conclusion("deny", f"{hook} blocks the call")
    if verdict.decision == "defer":
        tracer.doubts.append("`defer` is meant for print mode, and an interactive session may go on with the call")
        _end_turn(tracer, f"{hook} defers the call")
        return use, Conclusion("deny", f"{hook} defers the call, which ends a print-mode run without it")
    if verdict.updated_input is not None:
        use = _rewritten(tracer, use, verdict.updated_input)
        if tracer.told and (not tracer.ruling or _is_path_denied(use, tracer.ruling)):
            tracer.told.clear()
            tracer.notes.append("the new input is refused at once, so the hooks' `additionalContext` is lost")
        if use.fault:
            return use, _refused_rewrite(use, verdict)
    decision = with_hook(caller, use.call, verdict.decision, hook)
    if decision.effect != "deny" and (absence := _absence(caller, use, "Agent")):
        return use, Conclusion("deny", absence)
    tracer.doubts += caller.doubts(use.call, decision)
    return use, Conclusion(decision.effect, decision.reason)


def follow_request(tracer: Tracer, use: ToolUse, given: Mapping[str, Any], asking: Conclusion) -> Conclusion:
    """`asking` stands if no handler answers the prompt."""
    verdict, unheard = tracer.fire("PermissionRequest", use, given)
    tracer.told += verdict.reasons
    conclusion = _after_request(tracer, use, verdict) if verdict.leader else asking
    if verdict.leader and answer_of(verdict.leader).halts:
        _end_turn(tracer, f"{hook_at(verdict.leader)} says `interrupt`")
    return tracer.unknown(unheard, conclusion.decision) if unheard else conclusion


def _after_request(tracer: Tracer, use: ToolUse, verdict: HooksVerdict) -> Conclusion:
    caller, hook = tracer.caller, hook_at(verdict.leader)
    if verdict.decision == "deny":
        return Conclusion("deny", f"{hook} refuses in the user's place")
    if verdict.updated_input is not None:
        use = _rewritten(tracer, use, verdict.updated_input)
        if use.fault:
            return _refused_rewrite(use, verdict)
        if reason := safeguard(caller, use.call):
            return Conclusion("deny", f"{hook} rewrites the call, so it is judged again with no prompt: {reason}")
    ruling = caller.decide(use.call)
    if ruling.entry and ruling.entry.effect == "deny":
        return Conclusion("deny", f"{ruling.reason}, whatever {hook} says")
    return Conclusion("allow", f"{hook} approves in the user's place")


def _rewritten(tracer: Tracer, use: ToolUse, updated_input: dict[str, Any]) -> ToolUse:
    use = tracer.rewritten = ToolUse(use.tool, updated_input).coerced()
    tracer.ruling = None if use.fault else tracer.caller.decide(use.call)
    return use


def _refused_rewrite(use: ToolUse, verdict: HooksVerdict) -> Conclusion:
    reason = f"{hook_at(verdict.rewriter)} replaces the whole input, and the tool refuses the new one: {use.fault}"
    return Conclusion("deny", reason)


def _end_turn(tracer: Tracer, cause: str) -> None:
    tracer.told.clear()
    tracer.notes.append(f"{cause}, so the turn ends before the model is told anything")


def hook_at(step: Step | None) -> str:
    return f"the hook at {place_of(step.handler)}" if step else "a hook"
