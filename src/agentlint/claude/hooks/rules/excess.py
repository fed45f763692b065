"""Hooks that do more than their author is likely to want."""

import re
from collections.abc import Iterator

from agentlint.claude import facts
from agentlint.claude.hooks.code import Exit, Print
from agentlint.claude.hooks.code.default_run import default_endings
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.printed import (
    PrintedObject,
    answer_to,
    entries,
    heard_codes,
    printed_objects,
)
from agentlint.claude.hooks.rules.conditions import OBSTACLE_RULES
from agentlint.claude.hooks.rules.declaring import hook_rule
from agentlint.claude.hooks.tool_matching import matched
from agentlint.finding import Problem
from agentlint.rules.registry import WARNING

_POWERFUL_TOOLS = ("Bash", "Write", "Edit")
_REPEATED = "repeated each time that the model stops, up to nine times"
_KEEPS_STATE = (
    r"""stop_hook_active|stopHookActive|transcript|last_assistant_message|\btouch\b|\brm |\bmv |write_text"""
    r"""|[wW]riteFile|unlink|os\.remove|open\([^\n]*["'][wx]\+?["']|(?<![>\d&=-])> ?["$/.~](?!dev/)"""
)


@hook_rule("hook-approves-everything", WARNING, once=True, when=printed_objects, unless=OBSTACLE_RULES)
def hook_approves_everything(handler: Handler) -> Iterator[Problem]:
    """A hook answers `allow` to every call that it has nothing against.

    `allow` does not mean "no objection": it skips the permission prompt, for any command or file that no deny or ask
    rule names. A hook with nothing to say prints nothing, and `updatedInput` needs no decision.
    """
    event = handler.event
    if event not in ("PreToolUse", "PermissionRequest") or handler.node["if"].text:
        return
    for code in (each for each in heard_codes(handler) if each in handler.own_codes):
        if not re.search(r"\b(allow|approve)\b", code.text):
            continue
        for tool in (tool for tool in _POWERFUL_TOOLS if tool in matched(handler.matcher)):
            approvals = [_approval(ending, event) for ending in default_endings(code, event, tool)]
            if approvals and all(approvals) and (printed := approvals[0]) and printed.data:
                found = PrintedObject(code, printed, printed.data)
                key = next(key for key, value in entries(printed.data) if value in ("allow", "approve"))
                message = f"this hook approves every `{tool}` call that it has nothing against, so there is no prompt"
                remedy = "leave the decision out, and give it only for the calls that you mean to approve"
                yield Problem(found.key_place(key), message, remedy)


def _approval(ending: Exit, event: str) -> Print | None:
    printed = [each for each in ending.certain if not each.to_stderr]
    is_approval = len(printed) == 1 and answer_to(event, printed[0]).decision == "allow"
    return printed[0] if is_approval and 2 not in ending.statuses else None


@hook_rule("stop-hook-loops", WARNING, once=True, unless=OBSTACLE_RULES)
def stop_hook_loops(handler: Handler) -> Iterator[Problem]:
    """A `Stop` hook makes the model go on, and cannot tell that it already has.

    It answers the same each time, so the model is called up to nine times for one turn. `additionalContext` resumes the
    model just as a block does. A hook that runs a checker, which the model can satisfy, is left alone.
    """
    if handler.event not in ("Stop", "SubagentStop") or handler.node["once"].value is True:
        return
    if any(re.search(_KEEPS_STATE, code.text) or not code.is_followed for code in handler.codes):
        return
    remedy = "exit with 0 at once if `stop_hook_active` is true in the input"
    for code in (each for each in heard_codes(handler) if each in handler.own_codes):
        runs_checker = not code.programs <= {*facts.load("hooks")["shell"]["ordinary"], "jq -e"}
        for printed in code.prints:
            answer = answer_to(handler.event, printed)
            if answer.halts or printed.on_error or not printed.data:
                continue
            found = PrintedObject(code, printed, printed.data)
            if answer.decision == "deny" and not (runs_checker and printed.arms):
                yield Problem(found.key_place("decision"), f"this block is {_REPEATED}", remedy)
            elif answer.context and not answer.decision:
                message = f"`additionalContext` makes the model go on, and is {_REPEATED}"
                yield Problem(found.key_place("additionalContext"), message, f"{remedy}, or use `systemMessage`")
        for ending in code.exits:
            if ending.status == 2 and not ending.on_error and not (runs_checker and len(code.endings) > 1):
                yield Problem(code.span(ending.start, ending.end), f"this block is {_REPEATED}", remedy)
