"""Whether a handler that means to block does."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from agentlint.claude.hooks import outputs
from agentlint.claude.hooks.code import Code
from agentlint.claude.hooks.defects import Cause, Defect
from agentlint.claude.hooks.invocation import Invocation, locate

if TYPE_CHECKING:
    from agentlint.claude.hooks.handler import Handler

_REFUSAL = (
    r"(?i)\b(block(ed|ing)|den(ied|ying)|refus(e|ed|ing)|reject(ed|ing)|forbidden|prohibited|disallowed"
    r"|(not|n't|never) (allowed|permitted)|(may|must) not|(is|are) (protected|off.limits))\b|^\W*(block|deny)\b"
)
_NO_REFUSAL = r"(?i)\bwarn|\b(non-?|not |never )block|\badvisory|\bpermission denied|\bcontinuing|\bskipping"
_TROUBLE = (
    r"(?i)not (found|installed|set)|install|usage|invalid|pars(e|ing)|missing|required|could not|failed to|no such"
)


def _means_to_block(handler: "Handler") -> bool:
    return handler.node["onFailure"].text == "block" or any(code.may_refuse for code in handler.codes)


def may_block(handler: "Handler") -> bool:
    call = handler.invocation
    if not handler.group.section.event.can_block or handler.is_async:
        return False
    if not call or _means_to_block(handler):
        return True
    return any(not code or code.is_open_ended for code in map(call.script, call.launches))


def defects(handler: "Handler") -> Iterator[Defect]:
    call, event = handler.invocation, handler.group.section.event
    if not call:
        return
    if handler.is_async:
        if event.can_block and handler.node["asyncRewake"].value is not True and _is_written_to_block(handler, call):
            message = "an `async` handler runs in the background, so this guard blocks nothing"
            yield Defect(Cause.ASYNC, handler.node["async"].key_span, message, "remove `async`")
        return
    exits_2 = any(code.may_exit_2 for code in call.codes)
    denies = any(code.may_deny for code in call.codes)
    for code in call.codes:
        is_shared = is_multipurpose(handler, code)
        if event.is_in("blocking") and handler.node["onFailure"].text != "block" and not is_shared:
            yield from _statuses(handler, code, exits_2=exits_2, denies=denies)
        elif event.is_in("feedback") and not is_shared:
            yield from _too_late(handler, code)
        elif not (event.is_in("blocking") or denies or is_shared):
            yield from _cannot_block(handler, code)
        if not is_shared:
            yield from (found for each in code.prints if (found := outputs.defect(handler, code, each)))
    if event.is_in("blocking") and not denies:
        yield from _lost_status(call)


def is_multipurpose(handler: "Handler", code: Code) -> bool:
    """Whether a script may serve other events too, so that what is wrong for this one may be meant for another."""
    if "hook_event_name" in code.text:
        return True
    call = handler.invocation
    launches = [launch for launch in call.launches if call.script(launch) is code] if call else []
    return any(len(handler.owner.events_by_script[launch.relative]) > 1 for launch in launches)


def _is_written_to_block(handler: "Handler", call: Invocation) -> bool:
    codes = [code for code in call.codes if not is_multipurpose(handler, code)]
    refuses = any(outputs.is_refusal(each.data) for code in codes for each in code.prints if each.data)
    return handler.node["onFailure"].text == "block" or refuses or any(code.may_exit_2 for code in codes)


def _statuses(handler: "Handler", code: Code, *, exits_2: bool, denies: bool) -> Iterator[Defect]:
    for ending in code.exits:
        if ending.status in (None, 0, 2) or ending.on_error or (denies and _decides(code, ending.block)):
            continue
        said, span = code.said_before(ending), code.span(ending.start, ending.end)
        if re.search(_NO_REFUSAL, said):
            continue
        written = span.text if len(span.text) == ending.end - ending.start else ""
        meant = re.sub(r"\d+(?=\)?$)", "2", written) if re.search(r"\d\)?$", written) else None
        remedy = "print the reason to stderr, and exit with 2"
        if re.search(_REFUSAL, said):
            message = f"this refusal exits with {ending.status}, and only 2 blocks, so `{handler.event}` goes ahead"
            yield Defect(Cause.WRONG_STATUS, span, message, remedy, meant, is_fatal=not (exits_2 or denies))
        elif not (exits_2 or denies or code.is_open_ended or re.search(_TROUBLE, said)) and (said or not code.prints):
            message = f"this hook exits with {ending.status} and never with 2, so it cannot block `{handler.event}`"
            yield Defect(Cause.DOUBTFUL_STATUS, span, message, f"to block, {remedy}", is_fatal=False)
            return


def _decides(code: Code, block: tuple[int, ...]) -> bool:
    """Whether a branch may print a decision, which counts whatever the status."""
    prints = code.prints_by_block.get(block, [])
    return not prints or any(not each.to_stderr for each in prints)


def _cannot_block(handler: "Handler", code: Code) -> Iterator[Defect]:
    event = handler.group.section.event
    if not event.compared or event.name == "WorktreeCreate" or event.compared == "model":
        return
    for ending in code.exits:
        if ending.status == 2 and (event.can_block or re.search(_REFUSAL, code.said_before(ending))):
            remedy = "answer in JSON, or use `PreToolUse`" if event.can_block else "use an event that can block"
            message = f"exit 2 does not block `{event.name}`, so this guard blocks nothing"
            yield Defect(Cause.CANNOT_BLOCK, code.span(ending.start, ending.end), message, remedy)
            return


def _too_late(handler: "Handler", code: Code) -> Iterator[Defect]:
    """Exit 2 is the way to give feedback here, so only a message that claims to have blocked is a mistake."""
    for ending in code.exits:
        if ending.status == 2 and re.match(r"(?i)\W*(blocked|denied|refus(ed|ing))\b", code.said_before(ending)):
            message = f"`{handler.event}` comes after the call, so this refusal stops nothing"
            span = code.span(ending.start, ending.end)
            yield Defect(Cause.TOO_LATE, span, message, "to block the call, use `PreToolUse`", is_fatal=False)
            return


def _lost_status(call: Invocation) -> Iterator[Defect]:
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
            yield Defect(Cause.STATUS_LOST, span, message, "end the command with the script")
