"""Whether the reason for a block reaches anyone."""

import re
from collections.abc import Iterator

from agentlint.claude import facts
from agentlint.claude.hooks.code import Code, Exit, Print
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.invocation import locate
from agentlint.claude.hooks.printed import (
    answer_to,
    heard_codes,
    holds_text,
    is_undecided,
)
from agentlint.claude.hooks.rules.conditions import OBSTACLE_RULES
from agentlint.claude.hooks.rules.declaring import hook_rule
from agentlint.claude.launch import is_interpreter, is_script
from agentlint.finding import Problem
from agentlint.finding import code as quoted
from agentlint.rules.registry import ERROR


@hook_rule("block-reason-lost", ERROR, once=True, unless=OBSTACLE_RULES)
def block_reason_lost(handler: Handler) -> Iterator[Problem]:
    """A hook exits with 2, and its reason is not on stderr.

    After exit 2 only stderr is passed on. The model is told "No stderr output", so it cannot mend what it did and tends
    to try again. Checkers such as `tsc`, `eslint` and `pytest` report on stdout.
    """
    if handler.effects.block == "ignored" or not handler.effects.is_observed or handler.is_async:
        return
    yield from _redirected_away(handler)
    reader = "the model" if handler.effects.tells_reason else "the user"
    for code in heard_codes(handler):
        for ending in code.exits:
            if lost := _reason_on_stdout(code, ending, handler.event):
                what = f"the report of {quoted(lost.program)}" if lost.program else "this reason"
                message = f"after exit 2 only stderr is passed on, so {reader} never gets {what}"
                yield Problem(code.span(lost.start, lost.end), message, "print it to stderr")


def _redirected_away(handler: Handler) -> Iterator[Problem]:
    """The command is one script, whose stderr it sends elsewhere."""
    call = handler.invocation
    if not call or len(call.commands) != 1 or not call.launches:
        return
    code = call.script(call.launches[0])
    has_reason = code and any(each.status == 2 and any(one.to_stderr for one in each.said) for each in code.exits)
    outputs = [each for each in call.commands[0].redirects if ">" in each.operator]
    if has_reason and [each.descriptor for each in outputs] == ["2"]:
        message = "this keeps the script's stderr from Claude Code, so its blocks come without their reason"
        yield Problem(locate(call.node, outputs[0].start, outputs[0].end), message, "remove it")


def _is_told(printed: Print, event: str) -> bool:
    """An object counts at any status."""
    answer = answer_to(event, printed)
    return bool(answer.reason or answer.context)


def _reason_on_stdout(code: Code, ending: Exit, event: str) -> Print | None:
    if ending.status != 2 or ending.in_other_mode:
        return None
    of_this_block = [
        each for each in code.prints if each in ending.possible and (each.statuses == {2} or each in ending.said)
    ]
    for each in of_this_block:
        if each.to_stderr or (each.data and (is_undecided(each.data) or _is_told(each, event))):
            return None
    lost = [each for each in of_this_block if each.statuses == {2} and (each in ending.said or each.program)]
    worded = [
        each for each in lost if (each.is_plain_text and re.search(r"\w", each.text)) or holds_text(each.data or {})
    ]
    if worded:
        return worded[0]
    # A text that is not written out may be an answer in JSON, if the hook makes one or relays one.
    may_relay = any(not name or is_interpreter(name) or is_script(name) for name in code.programs)
    if code.may_deny or may_relay or code.is_partial:
        return None
    for each in lost:
        if each.program in facts.load("hooks")["shell"]["reporters"] or not (each.program or each.text or each.data):
            return each
    return None
