"""Whether Claude Code acts on the JSON that a hook prints."""

import re
from typing import TYPE_CHECKING, Any

from agentlint.claude.hooks.code import Code, Print
from agentlint.claude.hooks.defects import Cause, Defect
from agentlint.finding import code as quoted

if TYPE_CHECKING:
    from agentlint.claude.hooks.handler import Handler

_DECISIONS = {"decision": ("approve", "block"), "permissionDecision": ("allow", "deny", "ask", "defer")}
_REFUSING = ("deny", "block", "ask", "denied", "blocked", "reject")
_DENIAL = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'


def is_refusal(data: dict[str, Any]) -> bool:
    values = (data.get(key) for key in ("decision", "permissionDecision", "behavior"))
    inner = (value for value in data.values() if isinstance(value, dict))
    return any(str(value).lower() in _REFUSING for value in values) or any(map(is_refusal, inner))


def defect(handler: "Handler", code: Code, printed: Print) -> Defect | None:
    data, span = printed.data, code.span
    if not data:
        return None
    refuses = is_refusal(data)
    # Exit 2 blocks whatever was printed.
    if refuses and any(each.status == 2 and printed.block[: len(each.block)] == each.block for each in code.exits):
        return None
    fault = _invalid(data, handler.event) or (_unheard(handler, code, printed) if refuses else None)
    if not fault:
        return None
    word, reason, remedy = fault
    start = max(code.text.find(word, printed.start, printed.end), printed.start)
    place = span(start, start + len(word)) if code.text.startswith(word, start) else span(start, printed.end)
    if refuses:
        return Defect(Cause.DECISION_LOST, place, f"{reason}, so this refusal is discarded", remedy)
    return Defect(Cause.INVALID_OUTPUT, place, f"{reason}, so this output is discarded", remedy, is_fatal=False)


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


def _unheard(handler: "Handler", code: Code, printed: Print) -> tuple[str, str, str] | None:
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
