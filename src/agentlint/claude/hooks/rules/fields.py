"""Single fields of a hook's JSON that do nothing, or do harm."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from agentlint.claude import facts
from agentlint.claude.hooks.answers import UNKNOWN, FieldFaultKind, effects_of, field_faults
from agentlint.claude.hooks.code import Code
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.printed import (
    DECISION_KEYS,
    SPECIFIC,
    PrintedObject,
    answer_to,
    printed_objects,
)
from agentlint.claude.hooks.rules.declaring import hook_rule
from agentlint.claude.hooks.rules.outputs import why_void
from agentlint.claude.hooks.tool_inputs import tool_inputs
from agentlint.finding import Problem
from agentlint.rules.registry import ERROR
from agentlint.spelling import respelling

_WORTH_HAVING = ("additionalContext", "updatedInput", "updatedToolOutput", "updatedMCPToolOutput", "systemMessage")
_REASONS = ("reason", "permissionDecisionReason")


def _ignored_fields(found: PrintedObject, event: str) -> Iterator[tuple[str, str, str]]:
    """Each key that is passed over at a cost, with the message and the remedy."""
    effects, answer = effects_of(event), answer_to(event, found.printed)
    given = _keys_given(found.code, event)
    for fault in field_faults(found.data, event):
        key = str(fault.path[-1])
        value = (found.data[SPECIFIC] if len(fault.path) > 1 else found.data).get(key)
        meant = respelling(key, (*_WORTH_HAVING, *_REASONS, *DECISION_KEYS))
        if fault.kind is not FieldFaultKind.UNREAD or not value:
            continue
        if not meant:
            is_all_it_says = len(fault.path) > 1 and given.isdisjoint(_WORTH_HAVING) and not answer.decision
            if is_all_it_says and "context" in key.lower() and effects.has_field("additionalContext"):
                yield key, f"{fault.reason}, so it is dropped", f"put the text in `{SPECIFIC}.additionalContext`"
            continue
        remedy = fault.remedy if meant == key else f"write `{meant}`, {_home_of(meant)}"
        is_approval = meant in DECISION_KEYS and value in ("allow", "approve") and effects.can_approve
        if meant in _REASONS and answer.decision == "deny" and not answer.reason:
            yield key, f"{fault.reason}, so the model is not told why", _reason_remedy(found, event)
        elif is_approval and given.isdisjoint(DECISION_KEYS):
            remedy = f"remove it, or to skip the prompt, {_how_to_approve(event)}"
            yield key, f"{fault.reason}, so this approval does nothing", remedy
        elif meant in _WORTH_HAVING and meant not in given:
            if meant == "additionalContext" and effects.block == "resumes":
                remedy = f"write `systemMessage` for the user; in `{SPECIFIC}`, context makes the model go on"
            is_plain = meant == "additionalContext" and not effects.has_field(meant) and effects.stdout == "model"
            yield key, f"{fault.reason}, so it is dropped", "print the text plainly" if is_plain else remedy
    if "additionalContext" in answer.specific and not effects.tells_context:
        yield "additionalContext", f"`additionalContext` does not reach the model on `{event}`", "use `SessionStart`"


@lru_cache(maxsize=16)
def _keys_given(code: Code, event: str) -> set[str]:
    return {key for each in code.prints if each.data and not each.to_stderr for key in _read_keys(each.data, event)}


def _read_keys(data: dict[Any, Any], event: str) -> set[str]:
    """Those that stand where Claude Code reads them."""
    specific = data.get(SPECIFIC)
    inner = [key for key in specific if effects_of(event).has_field(key)] if isinstance(specific, dict) else []
    return {*inner, *(key for key in data if key in facts.load("answers")["fields"])}


def _home_of(key: str) -> str:
    return "at the top level" if key in facts.load("answers")["fields"] else f"in `{SPECIFIC}`"


def _reason_remedy(found: PrintedObject, event: str) -> str:
    if event == "PermissionRequest":
        return "write `message`, beside `behavior`"
    key = "reason" if found.data.get("decision") == "block" else "permissionDecisionReason"
    return f"write `{key}`, {_home_of(key)}"


def _how_to_approve(event: str) -> str:
    field = '"decision": {"behavior": "allow"}' if event == "PermissionRequest" else '"permissionDecision": "allow"'
    return f'put `{field}` in `{SPECIFIC}`, with `"hookEventName": "{event}"`'


@hook_rule("hook-field-ignored", ERROR, when=printed_objects)
def hook_field_ignored(handler: Handler) -> Iterator[Problem]:
    """A field of a hook's JSON stands at the wrong level, is misspelled, or belongs to another event.

    Claude Code passes over it without a word, so the context, reason, approval or new input in it is lost. A copy for
    another program is left alone if the hook also prints the field where Claude Code reads it.
    """
    for found in printed_objects(handler):
        printed, events = found.printed, handler.events_served(found.code)
        if printed.to_stderr or printed.in_other_mode or printed.statuses == {2} or not handler.effects.is_observed:
            continue
        if found.code.serves_other_hosts or any(why_void(found, event) for event in events):
            continue
        if all(any(_ignored_fields(found, each)) for each in events):
            for key, message, remedy in _ignored_fields(found, handler.event):
                yield Problem(found.key_place(key), message, remedy)
        if len(events) == 1:
            yield from _ignored_result(handler, found)


def _ignored_result(handler: Handler, found: PrintedObject) -> Iterator[Problem]:
    """A built-in tool's result is replaced only by a value of its own shape."""
    specific = found.data.get(SPECIFIC)
    if handler.event != "PostToolUse" or not isinstance(specific, dict) or not tool_inputs(handler):
        return
    remedy = "give `updatedToolOutput` a changed copy of `tool_response`"
    if isinstance(specific.get("updatedToolOutput"), str) and handler.matcher == "Bash":
        message = "a string cannot replace Bash's result, so it is dropped"
        yield Problem(found.key_place("updatedToolOutput"), message, remedy)
    elif "updatedMCPToolOutput" in specific and "updatedToolOutput" not in specific:
        message = "`updatedMCPToolOutput` is read only after an MCP tool, so it is dropped"
        yield Problem(found.key_place("updatedMCPToolOutput"), message, remedy)


@hook_rule("hook-rewrite-incomplete", ERROR, when=printed_objects)
def hook_rewrite_incomplete(handler: Handler) -> Iterator[Problem]:
    """A hook's `updatedInput` holds only the fields that it changes.

    It replaces the whole input, and a call that then lacks a required field is refused.
    """
    for found in printed_objects(handler):
        rewrite = answer_to(handler.event, found.printed).updated_input
        written = dict(found.data[SPECIFIC]).get("updatedInput") if rewrite is not None else None
        if not isinstance(written, dict) or UNKNOWN in written or not (inputs := tool_inputs(handler)):
            continue
        missing = [[key for key in each.required if key not in written] for each in inputs]
        if all(missing):
            message = f"`updatedInput` replaces the whole input and lacks `{missing[0][0]}`, so the call is refused"
            yield Problem(found.key_place("updatedInput"), message, "start from a copy of `tool_input`")
