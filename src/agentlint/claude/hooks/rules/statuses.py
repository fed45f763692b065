"""Whether a handler that means to block by its exit status does."""

import re
from collections.abc import Iterator
from itertools import pairwise

from agentlint.claude.hooks import wording
from agentlint.claude.hooks.code import Code, Exit
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.invocation import locate
from agentlint.claude.hooks.printed import refusing_key
from agentlint.claude.hooks.rules.declaring import hook_rule, problem_class, replacement
from agentlint.claude.hooks.rules.outputs import guard_decision_discarded
from agentlint.finding import Problem
from agentlint.rules.registry import ERROR, WARNING

_TO_BLOCK = "print the reason to stderr, and exit with 2"


def _is_awaited(handler: Handler) -> bool:
    return handler.invocation is not None and not handler.is_async


def _may_deny(handler: Handler) -> bool:
    return any(code.may_deny for code in handler.codes)


def _may_refuse(handler: Handler) -> bool:
    return any(code.may_refuse for code in handler.codes)


@hook_rule("async-guard", ERROR, disarms=True)
def async_guard(handler: Handler) -> Iterator[Problem]:
    """A handler that is written to block has `async: true`.

    Claude Code does not wait for it, so the call goes ahead whatever it decides.
    """
    if not (handler.is_async and handler.invocation and handler.effects.can_block):
        return
    codes = handler.own_codes
    refuses = any(refusing_key(each.data) for code in codes for each in code.prints if each.data)
    is_written_to_block = handler.blocks_on_failure or refuses or any(code.may_exit_2 for code in codes)
    if is_written_to_block and handler.node["asyncRewake"].value is not True:
        message = "an `async` handler runs in the background, so this guard blocks nothing"
        yield Problem(handler.node["async"].key_span, message, "remove `async`")


def _idle_failures(handler: Handler, code: Code) -> Iterator[tuple[Exit, str]]:
    """The deliberate exits that fail and do not block, each with what it says. Mere warnings are left out."""
    # Any failure of a `WorktreeCreate` hook refuses.
    if not handler.effects.exit_2_blocks or handler.blocks_on_failure or handler.effects.stdout == "path":
        return
    for ending in code.exits:
        is_deliberate = ending.status not in (None, 0, 2) and (
            not ending.on_error or wording.fails_closed(ending.words)
        )
        if is_deliberate and not (_may_deny(handler) and _decides(ending)) and not wording.only_warns(ending.words):
            yield ending, ending.words


def _decides(ending: Exit) -> bool:
    """Whether a decision may be on stdout, which counts whatever the status."""
    if any(each.data and not each.to_stderr and refusing_key(each.data) for each in ending.possible):
        return True
    return not (ending.said or ending.message) or any(not each.to_stderr for each in ending.said)


@hook_rule("guard-exits-1", ERROR, fixable=True, disarms=True, when=_is_awaited)
def guard_exits_1(handler: Handler) -> Iterator[Problem]:
    """A hook says that it refuses, and exits with a status other than 2.

    Only 2 blocks. Any other status is an error of the hook, after which the call goes ahead. Python's
    `sys.exit("message")` exits with 1.
    """
    for code in handler.own_codes:
        refusals = [ending for ending, said in _idle_failures(handler, code) if wording.is_refusal(said)]
        # A function that also exits for other reasons would start to block for those too.
        shared = {each.start for each in code.exits if each not in refusals} if refusals else set()
        for ending in refusals:
            span = code.span(ending.start, ending.end)
            is_mendable = len(span.text) == ending.end - ending.start and not ending.is_thrown
            meant, changed = re.subn(r"\b\d+(?=\)?$)", "2", span.text)
            fix = replacement(span, meant) if is_mendable and changed and ending.start not in shared else None
            message = f"this refusal exits with {ending.status}, and only 2 blocks, so `{handler.event}` goes ahead"
            yield problem_class(is_total=not _may_refuse(handler))(span, message, _TO_BLOCK, fix=fix)


@hook_rule("hook-never-blocks", WARNING, when=_is_awaited, unless=[guard_decision_discarded])
def hook_never_blocks(handler: Handler) -> Iterator[Problem]:
    """A hook on an event that can be blocked fails with 1, and has no way to block.

    That is right for a hook that only warns. A check that should stop the call must exit with 2.
    """
    for code in handler.own_codes:
        for ending, said in _idle_failures(handler, code):
            if not (ending.is_thrown or ending.in_other_mode) and _doubts(handler, code, said):
                message = f"this hook exits with {ending.status} and never with 2, so it cannot block `{handler.event}`"
                yield Problem(code.span(ending.start, ending.end), message, f"to block, {_TO_BLOCK}")
                break


def _doubts(handler: Handler, code: Code, said: str) -> bool:
    """Whether a failure that names neither a refusal nor a trouble is all that the hook has."""
    if wording.is_refusal(said) or wording.may_be_own_trouble(said) or _may_refuse(handler) or code.is_open_ended:
        return False
    return bool(said or not code.prints)


@hook_rule("event-cannot-block", ERROR, disarms=True, when=_is_awaited)
def event_cannot_block(handler: Handler) -> Iterator[Problem]:
    """A hook refuses with exit 2 on an event that this does not block.

    `PermissionRequest` takes its answer in JSON, and events such as `SessionStart` cannot be blocked at all.
    """
    event = handler.group.section.event
    if handler.effects.block != "ignored" or _may_deny(handler):
        return
    if event.compared in ("", "model"):
        return
    for code in handler.own_codes:
        for ending in code.exits:
            if ending.status == 2 and (handler.effects.can_block or wording.is_refusal(ending.words)):
                remedy = (
                    "answer in JSON, or use `PreToolUse`"
                    if handler.effects.can_block
                    else "use an event that can block"
                )
                message = f"exit 2 does not block `{event.name}`, so this guard blocks nothing"
                yield Problem(code.span(ending.start, ending.end), message, remedy)
                break


@hook_rule("guard-after-the-call", WARNING, when=_is_awaited)
def guard_after_the_call(handler: Handler) -> Iterator[Problem]:
    """A `PostToolUse` hook says that it has blocked a call.

    The call has run by then. Exit 2 only hands the message to the model.
    """
    # Exit 2 is the way to give feedback here, so only a message that claims to have blocked is a mistake.
    for code in handler.own_codes if handler.effects.block == "feedback" else ():
        for ending in code.exits:
            if ending.status == 2 and re.match(r"(?i)\W*(blocked|denied|refus(ed|ing))\b", ending.words):
                message = f"`{handler.event}` comes after the call, so this refusal stops nothing"
                yield Problem(code.span(ending.start, ending.end), message, "to block the call, use `PreToolUse`")
                break


def _swallowed(code: Code) -> Iterator[Problem]:
    may_get_out = any(2 in each.statuses for each in code.endings) or code.is_open_ended
    if may_get_out or not code.is_followed or re.search(r"set -\w*e|errexit|\$\?|sh -e", code.text):
        return
    for ending in code.swallowed_exits:
        span = code.span(ending.start, ending.end)
        if ending.status == 2 and code.language == "python":
            yield Problem(
                span, "a bare `except` catches this exit, so this guard blocks nothing", "write `except Exception`"
            )
        elif ending.status == 2:
            message = "this exit ends only a subshell, so this guard blocks nothing"
            yield Problem(span, message, "group with `{ …; }`, or follow the subshell or pipeline with `|| exit 2`")


@hook_rule("guard-status-lost", ERROR, disarms=True, when=_is_awaited)
def guard_status_lost(handler: Handler) -> Iterator[Problem]:
    """A script blocks by exiting with 2, and the command goes on with `|| true`, a pipe or another command.

    Claude Code sees only the last status, so the guard never blocks. Nor does it if the exit lies in a subshell, such
    as a loop behind a pipe, or if a bare `except` in Python catches it.
    """
    call = handler.invocation
    if not call or not handler.effects.exit_2_blocks or _may_deny(handler):
        return
    for code in handler.own_codes:
        yield from _swallowed(code)
    commands = [each for each in call.commands if not each.within - {"program"}]
    following = dict(pairwise(commands))
    for launch in call.launches:
        command, script = launch.command, call.script(launch)
        if not command or not script or not script.may_exit_2 or re.search(r"\$\?|pipefail|set -e|exit 2", call.text):
            continue
        after = following.get(command)
        is_masked = after and after.name in ("true", ":", "exit", "echo") and after.words[-1].value != "exit"
        if command.after == "&" or (after and (command.after in ("|", ";") or (command.after == "||" and is_masked))):
            start = call.text.find(command.after, command.end)
            span = locate(call.node, start, after.end if after else start + 1)
            message = f"what follows `{command.after}` replaces the script's exit 2, so this guard blocks nothing"
            if command.after == "&":
                message = "`&` runs the script in the background, so this guard blocks nothing"
            yield Problem(span, message, "end the command with the script")
