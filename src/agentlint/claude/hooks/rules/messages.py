"""Whether the words that a hook prints reach anyone."""

import re
from collections.abc import Iterator

from agentlint.claude import facts
from agentlint.claude.hooks.answers import UNKNOWN, effects_of
from agentlint.claude.hooks.code import Code, Print
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.printed import (
    SPECIFIC,
    PrintedObject,
    answer_to,
    entries,
    heard_codes,
    is_undecided,
    printed_objects,
    refusing_key,
)
from agentlint.claude.hooks.rules.conditions import OBSTACLE_RULES
from agentlint.claude.hooks.rules.declaring import hook_rule
from agentlint.claude.hooks.rules.outputs import guard_decision_discarded, hook_field_ignored
from agentlint.claude.hooks.rules.statuses import guard_exits_1, hook_never_blocks
from agentlint.finding import Problem
from agentlint.finding import code as quoted
from agentlint.rules.registry import ERROR, WARNING

_ADVICE = (
    r"(?i)\b(remember|reminder|consider|please|you|your|should|must|make sure|ensure|don'?t|do not|never|always"
    r"|warning|tip|hint|important|suggest\w*|recommend\w*|instead|avoid|prefer|before \w+ing)\b|⚠|💡"
)
_PROGRESS = (
    r"(?i)^\W*(\[[^\]]*\]\W*)?(\w+(ed|ing)|no|all|done|ok|ran|built|sent|wrote)\b|…\s*$|\.\.\.\s*$|ed[.!]$|[✓✔✅]"
)
_TROUBLE = (
    r"(?i)\bnot (found|installed|set|available)|\binstall|usage|debug|\bskip|\bfail|\berror|could ?n.t|cannot|unable"
    r"|unavailable|invalid|timed? ?out|succe|complete|\bpassed|corrupt"
)


def _is_for_a_reader(text: str) -> bool:
    """Whether a text advises or informs, unlike a line for the log."""
    text = text.strip()
    if re.search(_TROUBLE, text) or text.startswith("{") or len(re.findall(r"[^\W\d]{2,}", text)) < 3:
        return False
    is_sentence = text.endswith((".", "!")) and len(text.split()) > 3 and not re.search(_PROGRESS, text)
    return is_sentence or bool(re.search(_ADVICE, text))


def _is_plain(printed: Print) -> bool:
    return printed.data is None and bool(printed.text.strip()) and not printed.text.lstrip().startswith("{")


def _holds_words(printed: Print) -> bool:
    guessed = facts.load("hooks")["guessed"]
    keys = {key for key, _ in entries(printed.data or {})}
    return _is_plain(printed) or not keys.isdisjoint((*guessed["texts"], *guessed["unread_texts"]))


def _may_answer(printed: Print) -> bool:
    """Whether a print may be a JSON object, which can carry the same words."""
    is_blank = printed.data is not None and printed.data.keys() <= {"continue", "suppressOutput"}
    return not (printed.to_stderr or printed.program or is_blank) and (
        not _is_plain(printed) or printed.text.startswith("…")
    )


@hook_rule("block-reason-lost", ERROR, once=True)
def block_reason_lost(handler: Handler) -> Iterator[Problem]:
    """A hook exits with 2, and prints its reason to stdout.

    After exit 2 only stderr is passed on. The model is told "No stderr output", so it cannot mend what it did and tends
    to try again.
    """
    if handler.effects.block == "ignored" or not handler.effects.is_observed:
        return
    for code in heard_codes(handler):
        for ending in code.exits:
            others = [each for each in ending.possible if each.statuses == {2} or each in ending.said]
            is_told = any(
                each.to_stderr or answer_to(handler.event, each).reason or not (each.text or each.data or each.program)
                for each in others
            )
            lost = [each for each in ending.said if each.statuses == {2} and _holds_words(each)]
            if (
                ending.status == 2
                and lost
                and not (is_told or ending.in_other_mode or any(is_undecided(each.data or {}) for each in lost))
            ):
                reader = "the model" if handler.effects.tells_reason else "the user"
                first = next((each for each in lost if re.search(r"\w", each.text)), lost[0])
                message = f"after exit 2 only stderr is passed on, so {reader} never gets this reason"
                yield Problem(code.span(first.start, first.end), message, "print it to stderr")


def _why_lost(printed: Print, event: str) -> str | None:
    effects, statuses = effects_of(event), printed.statuses
    if not (effects.tells_context and effects.is_observed and statuses):
        return None
    if not printed.to_stderr:
        if effects.stdout != "model":
            return None if 2 in statuses else f"plain stdout does not reach the model on `{event}`"
        is_failing = statuses.isdisjoint({0, None}) and (2 not in statuses or effects.block == "ignored")
        return "stdout reaches the model only with exit 0" if is_failing else None
    if statuses == {0}:
        return "with exit 0, stderr goes only to the debug log"
    # The user is shown the stderr of a hook that fails, which may be all that one on a single branch wants.
    is_context = effects.stdout == "model" and not printed.arms and statuses.isdisjoint({0, 2, None})
    return f"stderr does not reach the model on `{event}`" if is_context else None


def _how_to_tell(event: str) -> str:
    effects = effects_of(event)
    if effects.stdout == "model":
        return "print it to stdout, and exit with 0"
    for_user = "print it as `systemMessage` in JSON for the user"
    if effects.block == "resumes":
        return f"{for_user}; to have the model go on, exit with 2 unless `stop_hook_active` is true"
    return f"{for_user}, or as `{SPECIFIC}.additionalContext` for the model"


def _lost_texts(handler: Handler, code: Code) -> Iterator[Problem]:
    for printed in code.prints:
        if printed.on_error or printed.in_other_mode or not _is_plain(printed) or not _is_for_a_reader(printed.text):
            continue
        companions = {each for ending in printed.endings for each in ending.possible}
        has_stdout = handler.effects.stdout == "model" and any(not each.to_stderr for each in companions)
        if any(map(_may_answer, companions)) or (printed.to_stderr and has_stdout):
            continue
        reasons = [_why_lost(printed, event) for event in handler.events_served(code)]
        if all(reasons):
            message = f"{reasons[0]}, so this message is lost"
            yield Problem(code.span(printed.start, printed.end), message, _how_to_tell(handler.event))


def _lost_fields(handler: Handler, found: PrintedObject) -> Iterator[Problem]:
    printed, event = found.printed, handler.event
    answer = answer_to(event, printed)
    if printed.to_stderr or printed.in_other_mode or printed.on_error or printed.not_json or printed.statuses == {2}:
        return
    is_told = answer.context or answer.for_user or (answer.reason and answer.decision != "allow")
    if is_told or answer.error or is_undecided(found.data) or not handler.effects.reaches_model:
        return
    if refusing_key(found.data) and answer.decision != "deny":
        return
    for key, value in entries(found.data):
        is_advice = isinstance(value, str) and re.search(_ADVICE, value) and _is_for_a_reader(value)
        if key in ("reason", "permissionDecisionReason") and is_advice:
            yield Problem(
                found.key_place(key),
                f"the model gets `{key}` only with a refusal, so this message is lost",
                _how_to_tell(event),
            )
        elif key in facts.load("hooks")["guessed"]["unread_texts"] and (
            value is UNKNOWN or (isinstance(value, str) and (answer.decision == "deny" or _is_for_a_reader(value)))
        ):
            remedy = "write `reason`, at the top level" if answer.decision == "deny" else _how_to_tell(event)
            if handler.effects.stdout == "model" and not answer.decision:
                remedy = f"print it as plain text, or as `{SPECIFIC}.additionalContext`"
            yield Problem(
                found.key_place(key), f"Claude Code reads no {quoted(key)} here, so this message is lost", remedy
            )


@hook_rule(
    "hook-message-lost",
    WARNING,
    once=True,
    unless=[*OBSTACLE_RULES, guard_exits_1, hook_never_blocks, guard_decision_discarded, hook_field_ignored],
)
def hook_message_lost(handler: Handler) -> Iterator[Problem]:
    """A hook prints advice where nobody reads it.

    Plain stdout reaches the model only from `SessionStart` and the prompt's events, and stderr only with exit 2.
    Anywhere else a message needs JSON: `additionalContext` for the model, or `systemMessage` for the user. Lines that
    only log what the hook did are left alone.
    """
    for code in heard_codes(handler):
        if code.is_followed:
            yield from _lost_texts(handler, code)
    for found in printed_objects(handler):
        if found.code in handler.own_codes and not found.code.serves_other_hosts:
            yield from _lost_fields(handler, found)


@hook_rule("worktree-hook-gives-no-path", ERROR, unless=OBSTACLE_RULES)
def worktree_hook_gives_no_path(handler: Handler) -> Iterator[Problem]:
    """A `WorktreeCreate` hook prints no path.

    Such a hook takes the place of `git worktree`, and its last line must be the folder that it made. One that only logs
    or notifies makes every attempt to create a worktree fail.
    """
    call = handler.invocation
    if handler.effects.stdout != "path" or not call or not all(code.is_followed for code in call.codes):
        return
    if sum(each.event == handler.event for each in handler.owner.handlers) > 1:
        return
    started = [command for command in call.commands if not any(each.command is command for each in call.launches)]
    codes = [code for code in call.codes if code is not call.line or started]
    prints = (each for code in codes for each in code.prints if not each.to_stderr)
    may_be_path = any(each.data is None and not re.match(r"[^/…]+$", each.text) for each in prints)
    is_unseen = any(ending.has_unseen_stdout for code in codes for ending in code.endings)
    if codes and all(map(call.script, call.launches)) and not may_be_path and not is_unseen:
        message = "this hook replaces `git worktree` and prints no path, so no worktree can be made"
        yield Problem(handler.group.section.node.key_span, message, "remove it, or make the folder and print its path")
