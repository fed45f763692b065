"""Whether Claude Code acts on the JSON that a hook prints."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agentlint.claude import facts
from agentlint.claude.hooks.answers import FieldFault, FieldFaultKind, effects_of, field_faults
from agentlint.claude.hooks.code import Print
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.printed import (
    DECISION_KEYS,
    SPECIFIC,
    PrintedObject,
    answer_to,
    is_undecided,
    printed_objects,
    refusing_key,
)
from agentlint.claude.hooks.rules.declaring import hook_rule
from agentlint.finding import Problem
from agentlint.finding import code as quoted
from agentlint.rules.registry import ERROR, WARNING

_DENIAL = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'


class _Loss(NamedTuple):
    """Why an object is discarded. `word` is the one to point at."""

    word: str
    reason: str
    remedy: str


def _as_loss(fault: FieldFault, found: PrintedObject, event: str) -> _Loss:
    word, remedy = str(fault.path[-1]), fault.remedy
    if fault.path == (SPECIFIC, "hookEventName"):
        named = found.data[SPECIFIC].get("hookEventName")
        word = named if isinstance(named, str) else SPECIFIC
        if not effects_of(event).fields and effects_of(event).stdout == "model":
            remedy = f"print plain text: `{event}` has no `{SPECIFIC}`"
    elif fault.kind is FieldFaultKind.MISSING:
        word = SPECIFIC
    elif fault.kind is FieldFaultKind.BAD_VALUE and word in DECISION_KEYS[:2] and len(fault.path) < 3:
        # Offering every choice would invite `approve`, which skips the prompt.
        refusal = "block" if len(fault.path) == 1 else "deny"
        if event != "PermissionRequest" or len(fault.path) == 1:
            remedy = (
                f"write `{refusal}`"
                if refusing_key(found.data)
                else f"leave `{word}` out to let things take their course"
            )
    return _Loss(word, fault.reason, remedy)


def why_void(found: PrintedObject, event: str) -> _Loss | None:
    if reason := found.printed.not_json:
        return _Loss("{", reason, "let jq, `json.dumps` or `JSON.stringify` write it")
    faults = (each for each in field_faults(found.data, event) if each.kind is not FieldFaultKind.UNREAD)
    return next((_as_loss(fault, found, event) for fault in faults), None)


def _crowded_out(found: PrintedObject) -> _Loss | None:
    """Other output on stdout makes plain text of it all."""
    for other in sorted(found.printed.beside, key=lambda each: each.start):
        line = found.code.span(other.start, other.end).line
        if other.program:
            return _Loss(
                "{",
                f"{quoted(other.program)} on line {line} prints to stdout too",
                "send its output to stderr, or to /dev/null",
            )
        if other.data is not None and not other.data.get("async"):
            return _Loss("{", f"line {line} prints a second object to stdout", "print one object, and then exit")
        if re.match(r"""[^\w{$%"…]*[A-Za-z]{2}""", other.text):
            return _Loss("{", f"line {line} prints other text to stdout", "send that text to stderr")
    return None


def _refuses(printed: Print, event: str) -> bool:
    return answer_to(event, printed).decision in ("deny", "ask")


def _lost_refusal(found: PrintedObject, key: str, event: str) -> _Loss | None:
    code, printed, data = found
    effects = effects_of(event)
    if 2 in printed.statuses and effects.block != "ignored":
        return None  # Exit 2 blocks whatever was printed.
    if _refuses(printed, event):
        if data.get("async") is True:
            return _Loss("async", '`"async": true` sends the hook to the background', "remove it")
        if data.get("continue") is False and event == "Stop":
            return _Loss("continue", '`"continue": false` stops the model whatever else is said', "remove it")
        return _crowded_out(found)
    # Beside a refusal that counts, one in another form is for another program, or for the log.
    is_spare = printed.in_other_mode or code.serves_other_hosts or any(_refuses(each, event) for each in code.prints)
    if printed.to_stderr:
        is_decision = key in DECISION_KEYS and not is_spare and set(data) <= {*facts.load("answers")["fields"], key}
        return _Loss("{", "a decision is read from stdout, not stderr", "print it to stdout") if is_decision else None
    if (void := why_void(found, event)) or is_spare or is_undecided(data):
        return void
    if key not in DECISION_KEYS and not effects.can_block:
        return None
    unread = next((each for each in field_faults(data, event) if key in each.path or "decision" in each.path), None)
    reason = unread.reason if unread else f'`{event}` ignores `"decision": "block"`'
    return _Loss(key, reason, _how_to_refuse(event))


def _how_to_refuse(event: str) -> str:
    if event == "PreToolUse":
        return f"print `{_DENIAL}`"
    if event == "PermissionRequest":
        return f'put `"decision": {{"behavior": "deny"}}` in `{SPECIFIC}`'
    if effects_of(event).exit_2_blocks:
        return 'print `{"decision": "block", "reason": "…"}`'
    return "use `PreToolUse`" if effects_of(event).block == "feedback" else "use an event that can block"


def _halts_in_place_of_refusing(found: PrintedObject, event: str) -> bool:
    is_alone = not refusing_key(found.data) and not is_undecided(found.data) and 2 not in found.printed.statuses
    return event == "PreToolUse" and found.data.get("continue") is False and is_alone and not found.printed.to_stderr


@hook_rule("guard-decision-discarded", ERROR, disarms=True, when=printed_objects)
def guard_decision_discarded(handler: Handler) -> Iterator[Problem]:
    """A hook refuses in JSON that Claude Code discards.

    The object must be all that stdout holds, and one bad value, even a `null`, voids all of it. `permissionDecision`
    goes in `hookSpecificOutput`, beside a `hookEventName` that names the event, and the older top-level `decision`
    takes only `approve` or `block`. `"continue": false` ends the turn only after the call has run.
    """
    for found in printed_objects(handler):
        events = handler.events_served(found.code)
        if key := refusing_key(found.data):
            losses = [_lost_refusal(found, key, event) for event in events]
            if (loss := losses[0]) and all(losses):
                yield Problem(found.place(loss.word), f"{loss.reason}, so this refusal is discarded", loss.remedy)
        elif all(_halts_in_place_of_refusing(found, event) for event in events):
            message = '`"continue": false` ends the turn only after the call has run, so this refusal stops nothing'
            yield Problem(found.key_place("continue"), message, _how_to_refuse("PreToolUse"))


def _lost_output(found: PrintedObject, event: str) -> _Loss | None:
    if found.printed.not_json and found.data.keys().isdisjoint(facts.load("answers")["fields"]):
        return None
    answer = answer_to(event, found.printed)
    # Where plain text reaches the model, context does so even as a part of such text. Two objects are no such text.
    is_told_anyway = effects_of(event).stdout == "model" and not all(each.data for each in found.printed.beside)
    is_at_stake = answer.decision or answer.updated_input or (answer.context and not is_told_anyway)
    return why_void(found, event) or (_crowded_out(found) if is_at_stake else None)


@hook_rule("invalid-hook-output", WARNING, when=printed_objects)
def invalid_hook_output(handler: Handler) -> Iterator[Problem]:
    """A hook prints JSON that fails Claude Code's check.

    One wrong type, `null` or unknown word voids the whole object, and so does any other text on stdout. The context or
    approval in it is lost.
    """
    for found in printed_objects(handler):
        if not (refusing_key(found.data) or found.printed.to_stderr or found.printed.statuses == {2}):
            losses = [_lost_output(found, event) for event in handler.events_served(found.code)]
            if (loss := losses[0]) and all(losses):
                yield Problem(found.place(loss.word), f"{loss.reason}, so this output is discarded", loss.remedy)
