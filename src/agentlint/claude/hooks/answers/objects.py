"""What one JSON object from a hook says, whatever the status."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from agentlint.claude.hooks.answers.effects import effects_of
from agentlint.claude.hooks.answers.fields import SPECIFIC, FieldFaultKind, field_faults

HookDecision = Literal["allow", "ask", "deny", "defer"]


class HookAnswer(NamedTuple):
    """What counts of one handler's output. What a decision does on the event is in its `Effects`."""

    decision: HookDecision | None = None
    """Every block is `deny`."""
    reason: str = ""
    context: tuple[str, ...] = ()
    """The texts for the model, apart from the reason."""
    updated_input: dict[str, Any] | None = None
    halts: bool = False
    """Whether it says `"continue": false` on an event that heeds it, or refuses with `interrupt`."""
    specific: Mapping[str, Any] = {}
    """The `hookSpecificOutput` that was accepted."""
    for_user: tuple[str, ...] = ()
    error: str = ""
    """Why Claude Code counts the handler as failed."""
    losses: tuple[str, ...] = ()
    """Each part of the output that does nothing, with the cause."""


def read_object(event: str, data: Mapping[str, Any]) -> HookAnswer:
    """What one JSON object says, whatever the status."""
    effects, faults = effects_of(event), field_faults(data, event)
    if faults and faults[0].voids_object:
        return HookAnswer(error=f"{faults[0].reason}, so the whole object is discarded: {faults[0].remedy}")
    losses = [f"{fault.reason}: {fault.remedy}".rstrip(": ") for fault in faults if fault.kind is FieldFaultKind.UNREAD]
    if faults and faults[0].kind is FieldFaultKind.OTHER_EVENT:
        block = {key: data[key] for key in ("decision", "reason") if key in data and data.get("decision") == "block"}
        error = f"{faults[0].reason}, so `{SPECIFIC}` is discarded: {faults[0].remedy}"
        return read_object(event, block)._replace(error=error)
    specific = {key: value for key, value in data.get(SPECIFIC, {}).items() if effects.has_field(key)}
    decision, reason = _decision(event, data, specific)
    if "decision" in data and not decision:
        losses.append(f'`{event}` ignores `"decision": "{data["decision"]}"`')
    halts = data.get("continue") is False
    if halts and effects.halt == "ignored":
        losses.append(f'`{event}` ignores `"continue": false`')
    context = [specific[key] for key in ("additionalContext", "initialUserMessage") if specific.get(key)]
    if context and not effects.tells_context:
        losses.append(f"`additionalContext` does not reach the model on `{event}`")
    request = specific.get("decision", {})
    # An empty input is no rewrite in an answer to a prompt, and is one before it.
    rewrite = (request.get("updatedInput") or None) if request else specific.get("updatedInput")
    interrupts = decision == "deny" and request.get("interrupt") is True
    return HookAnswer(
        decision,
        reason,
        context=tuple(context) if effects.tells_context else (),
        updated_input=None if decision == "deny" else rewrite,
        halts=interrupts or (halts and effects.halt != "ignored"),
        specific=specific,
        for_user=tuple(data[key] for key in ("systemMessage", "stopReason") if data.get(key)),
        losses=tuple(losses),
    )


def _decision(event: str, data: Mapping[str, Any], specific: Mapping[str, Any]) -> tuple[HookDecision | None, str]:
    effects = effects_of(event)
    if request := specific.get("decision"):
        return request["behavior"], request.get("message", "") if request["behavior"] == "deny" else ""
    chosen, reason = specific.get("permissionDecision"), data.get("reason", "")
    if chosen == "deny":
        return "deny", specific.get("permissionDecisionReason") or reason
    if data.get("decision") == "block" and effects.block != "ignored":
        return "deny", reason
    if chosen:
        return chosen, specific.get("permissionDecisionReason", "")
    if data.get("decision") == "approve" and effects.has_field("permissionDecision"):
        return "allow", reason
    return None, ""
