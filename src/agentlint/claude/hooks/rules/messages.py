"""Whether the words that a hook prints reach anyone."""

import re
from collections.abc import Iterator

from agentlint.claude import facts
from agentlint.claude.hooks.answers import UNKNOWN, effects_of
from agentlint.claude.hooks.code import Code, Print
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.invocation import locate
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
from agentlint.claude.hooks.rules.fields import hook_field_ignored
from agentlint.claude.hooks.rules.outputs import guard_decision_discarded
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


def _silenced_reasons(handler: Handler) -> Iterator[Problem]:
    """The command is one script, whose stderr it sends elsewhere."""
    call = handler.invocation
    if (
        not call
        or handler.is_async
        or len(call.commands) != 1
        or not (code := next(map(call.script, call.launches), None))
    ):
        return
    has_reason = any(each.status == 2 and any(one.to_stderr for one in each.said) for each in code.exits)
    outputs = [each for each in call.commands[0].redirects if ">" in each.operator]
    if has_reason and [each.descriptor for each in outputs] == ["2"]:
        message = "this keeps the script's stderr from Claude Code, so its blocks come without their reason"
        yield Problem(locate(call.node, outputs[0].start, outputs[0].end), message, "remove it")


@hook_rule("block-reason-lost", ERROR, once=True, unless=OBSTACLE_RULES)
def block_reason_lost(handler: Handler) -> Iterator[Problem]:
    """A hook exits with 2, and its reason is not on stderr.

    After exit 2 only stderr is passed on. The model is told "No stderr output", so it cannot mend what it did and tends
    to try again.
    """
    if handler.effects.block == "ignored" or not handler.effects.is_observed:
        return
    yield from _silenced_reasons(handler)
    reader = "the model" if handler.effects.tells_reason else "the user"
    for code in heard_codes(handler):
        for ending in code.exits:
            if ending.status != 2 or ending.in_other_mode:
                continue
            lost = [each for each in ending.said if each.statuses == {2} and _holds_words(each)]
            of_this_block = (each for each in ending.possible if each.statuses == {2} or each.arms == lost[0].arms)
            if lost and not any(_may_tell_reason(each, handler.event) for each in of_this_block):
                first = next((each for each in lost if re.search(r"\w", each.text)), lost[0])
                message = f"after exit 2 only stderr is passed on, so {reader} never gets this reason"
                yield Problem(code.span(first.start, first.end), message, "print it to stderr")


def _may_tell_reason(printed: Print, event: str) -> bool:
    if printed.data is None:
        return printed.to_stderr or not (printed.text or printed.program)
    return printed.to_stderr or is_undecided(printed.data) or bool(answer_to(event, printed).reason)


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
    # Where a run also answers in a way that is heard, the same words may be in that.
    excused: set[Print] = set()
    answers = set(filter(_may_answer, code.prints))
    for ending in code.endings:
        if not answers.isdisjoint(ending.possible):
            excused |= ending.possible
        elif handler.effects.stdout == "model" and not all(each.to_stderr for each in ending.possible):
            excused.update(each for each in ending.possible if each.to_stderr)
    for printed in code.prints:
        if printed in excused or printed.on_error or printed.in_other_mode:
            continue
        if not _is_plain(printed) or not _is_for_a_reader(printed.text):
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


@hook_rule("hook-context-too-long", WARNING, once=True, unless=OBSTACLE_RULES)
def hook_context_too_long(handler: Handler) -> Iterator[Problem]:
    """A hook prints a file that is longer than the 10,000 characters that reach the model.

    The model gets a short preview and the path of a file, which it need not read.
    """
    call, limit = handler.invocation, facts.load("hooks")["max_context"]
    if not call or handler.effects.stdout != "model" or not handler.effects.tells_context:
        return
    for code in heard_codes(handler):
        for command in code.shell.commands if code.shell else ():
            is_printed = (
                command.after != "|" and not command.redirects and command.within <= {"program", "if_statement"}
            )
            for word in command.words[1:] if command.name == "cat" and is_printed else ():
                if (source := call.file_at(word)) and len(source.text.strip()) > limit:
                    message = f"this file has over {limit:,} characters, so the model gets only a preview of it"
                    yield Problem(code.span(word.start, word.end), message, "shorten it, or make it a skill")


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
