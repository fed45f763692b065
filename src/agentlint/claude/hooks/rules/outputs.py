"""Whether Claude Code acts on the JSON that a hook prints."""

import re
from collections.abc import Iterator
from typing import Any

from agentlint.claude.hooks.code import Code, Print
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.rules.declaring import hook_rule
from agentlint.finding import Problem
from agentlint.finding import code as quoted
from agentlint.rules.registry import ERROR, WARNING
from agentlint.source import Span

_DECISIONS = {"decision": ("approve", "block"), "permissionDecision": ("allow", "deny", "ask", "defer")}
_REFUSING = ("deny", "block", "ask", "denied", "blocked", "reject")
_DENIAL = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'


def is_refusal(data: dict[str, Any]) -> bool:
    values = (data.get(key) for key in ("decision", "permissionDecision", "behavior"))
    inner = (value for value in data.values() if isinstance(value, dict))
    return any(str(value).lower() in _REFUSING for value in values) or any(map(is_refusal, inner))


def _objects(handler: Handler) -> Iterator[tuple[Code, Print, dict[str, Any]]]:
    for code in () if handler.is_async else handler.own_codes:
        yield from ((code, printed, printed.data) for printed in code.prints if printed.data)


def _place(code: Code, printed: Print, word: str) -> Span:
    start = max(code.text.find(word, printed.start, printed.end), printed.start)
    return code.span(start, start + len(word) if code.text.startswith(word, start) else printed.end)


@hook_rule("guard-decision-discarded", ERROR, disarms=True)
def guard_decision_discarded(handler: Handler) -> Iterator[Problem]:
    """A hook refuses in JSON that Claude Code discards.

    The object must be all that stdout holds. `permissionDecision` goes in `hookSpecificOutput`, beside a
    `hookEventName` that names the event, and the older top-level `decision` takes only `approve` or `block`.
    """
    for code, printed, data in _objects(handler):
        # Exit 2 blocks whatever was printed.
        exits_2 = any(each.status == 2 and printed.block[: len(each.block)] == each.block for each in code.exits)
        if (
            is_refusal(data)
            and not exits_2
            and (fault := _invalid(data, handler.event) or _unheard(handler, code, printed))
        ):
            word, reason, remedy = fault
            yield Problem(_place(code, printed, word), f"{reason}, so this refusal is discarded", remedy)


@hook_rule("invalid-hook-output", WARNING)
def invalid_hook_output(handler: Handler) -> Iterator[Problem]:
    """A hook prints JSON that fails Claude Code's check.

    The hook counts as failed, and the context or approval in its output is lost.
    """
    for code, printed, data in _objects(handler):
        if not is_refusal(data) and (fault := _invalid(data, handler.event)):
            word, reason, remedy = fault
            yield Problem(_place(code, printed, word), f"{reason}, so this output is discarded", remedy)


def _invalid(data: dict[str, Any], event: str) -> tuple[str, str, str] | None:
    """The word at fault, why the object fails Claude Code's check of it, and the remedy."""
    specific = data.get("hookSpecificOutput")
    if isinstance(specific, dict):
        remedy = f'write `"hookEventName": "{event}"` in it'
        if "hookEventName" not in specific:
            return "hookSpecificOutput", "`hookSpecificOutput` has no `hookEventName`", remedy
        if isinstance(named := specific["hookEventName"], str) and named != event:
            return named, f"`hookEventName` is {quoted(named)} in a `{event}` hook", remedy
    for key, holder in (("decision", data), ("permissionDecision", specific)):
        value = holder.get(key) if isinstance(holder, dict) else None
        if isinstance(value, str) and value not in _DECISIONS[key]:
            choices = "`approve` or `block`" if key == "decision" else "`allow`, `deny` or `ask`"
            return key, f"`{key}` cannot be {quoted(value)}", f"write {choices}"
    return None


def _unheard(handler: Handler, code: Code, printed: Print) -> tuple[str, str, str] | None:
    """Why a refusal that passes the check still decides nothing."""
    data = printed.data or {}
    specific = data.get("hookSpecificOutput") or {}
    if printed.to_stderr:
        return "{", "a decision is read from stdout, not stderr", "print it to stdout"
    if data.get("decision") != "block" and isinstance(specific, dict):
        if "permissionDecision" in specific and handler.event not in (
            "PreToolUse",
            "PreModelSwitch",
            "PreSkillShellCommand",
        ):
            return "permissionDecision", f"`{handler.event}` has no `permissionDecision`", "use `PreToolUse`"
        if "permissionDecision" in data and "hookSpecificOutput" not in code.text:
            return "permissionDecision", "`permissionDecision` is not read at the top level", f"print `{_DENIAL}`"
        if handler.event == "PreToolUse" and "decision" in specific and "permissionDecision" not in specific:
            return "decision", "`hookSpecificOutput` has no field `decision` here", f"print `{_DENIAL}`"
    for length in range(len(printed.block) + 1):
        for other in code.prints_by_block.get(printed.block[:length], [])[:100]:
            is_reached = other.start < printed.start or length == len(printed.block)
            if is_reached and not other.to_stderr and re.match(r"""[^\w{$%"]*[A-Za-z]{2}""", other.text):
                line = code.span(other.start, other.end).line
                return "{", f"line {line} prints other text to stdout", "send that text to stderr"
    return None
