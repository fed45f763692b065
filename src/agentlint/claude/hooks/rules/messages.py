"""Whether the words that a hook prints reach anyone."""

import re
from collections.abc import Iterator
from itertools import pairwise

from agentlint.claude import facts
from agentlint.claude.hooks import wording
from agentlint.claude.hooks.answers import UNKNOWN, effects_of
from agentlint.claude.hooks.code import Code, Print
from agentlint.claude.hooks.code.shell_output import reports_on_failure
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.printed import (
    SPECIFIC,
    PrintedObject,
    answer_to,
    entries,
    heard_codes,
    holds_text,
    is_undecided,
    printed_objects,
    refusing_key,
)
from agentlint.claude.hooks.rules.conditions import OBSTACLE_RULES
from agentlint.claude.hooks.rules.declaring import hook_rule
from agentlint.claude.hooks.rules.fields import hook_field_ignored
from agentlint.claude.hooks.rules.outputs import guard_decision_discarded
from agentlint.claude.hooks.rules.statuses import (
    event_cannot_block,
    guard_exits_1,
    guard_status_lost,
    hook_never_blocks,
)
from agentlint.finding import Problem
from agentlint.rules.registry import ERROR, WARNING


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
    if not statuses.isdisjoint({0, None}) or (2 in statuses and effects.block != "ignored"):
        return None
    if effects.block == "feedback":
        return "stderr reaches the model only with exit 2"
    # The user is shown the stderr of a hook that fails, which may be all that a single branch wants.
    return f"stderr does not reach the model on `{event}`" if effects.stdout == "model" and not printed.arms else None


def _how_to_tell(event: str) -> str:
    effects = effects_of(event)
    if effects.stdout == "model":
        return "print it to stdout, and exit with 0"
    for_user = "print it as `systemMessage` in JSON for the user"
    if effects.block == "resumes":
        return f"{for_user}; to have the model go on, exit with 2 unless `stop_hook_active` is true"
    if effects.block == "feedback":
        return f"for the model, print it to stderr and exit with 2, or as `{SPECIFIC}.additionalContext` in JSON"
    return f"{for_user}, or as `{SPECIFIC}.additionalContext` for the model"


def _may_carry_words(printed: Print) -> bool:
    """Whether a print may be an answer in JSON with a message in it."""
    if printed.to_stderr or printed.program:
        return False
    if printed.data is not None:
        return holds_text(printed.data) or is_undecided(printed.data)
    return not printed.is_plain_text or printed.text.startswith("…")


def _lost_texts(handler: Handler, code: Code) -> Iterator[Problem]:
    reads_stdout = handler.effects.stdout == "model"
    heard = [each for each in code.prints if _may_carry_words(each)]
    for printed in code.prints:
        if (
            printed.on_error
            or printed.in_other_mode
            or not (printed.is_plain_text and wording.is_for_a_reader(printed.text))
        ):
            continue
        # Where the same run answers in a way that is heard, this may be a copy for the log.
        others = [each for each in code.prints if not each.to_stderr] if reads_stdout and printed.to_stderr else heard
        if any(map(printed.is_along_with, others)):
            continue
        reasons = [_why_lost(printed, event) for event in handler.events_served(code)]
        if all(reasons):
            message = f"{reasons[0]}, so this message is lost"
            yield Problem(code.span(printed.start, printed.end), message, _how_to_tell(handler.event))


def _lost_reports(handler: Handler, code: Code) -> Iterator[Problem]:
    """A checker whose status is thrown away, in a hook that has no other way to the model."""
    if not code.shell or any(each.may_refuse or each.is_partial for each in handler.codes) or printed_objects(handler):
        return
    commands = code.shell.commands
    for command, following in pairwise(commands):
        is_masked = (command.after, following.name) in (("|", "head"), ("|", "tail"), ("||", "true"))
        is_kept = "command_substitution" in command.within or any(
            each.descriptor != "2" for one in (command, following) for each in one.redirects
        )
        only_checks = reports_on_failure(command) and not any("--fix" in word.value for word in command.words)
        if only_checks and is_masked and not is_kept and following.after != "|":
            message = f"plain stdout does not reach the model on `{handler.event}`, so this report is lost"
            yield Problem(code.span(command.start, command.end), message, "end the command with `>&2 || exit 2`")


def _lost_fields(handler: Handler, found: PrintedObject) -> Iterator[Problem]:
    printed, answer = found.printed, answer_to(handler.event, found.printed)
    if printed.to_stderr or printed.in_other_mode or printed.on_error or printed.not_json or printed.statuses == {2}:
        return
    is_told = answer.context or answer.for_user or (answer.reason and answer.decision != "allow")
    is_denial, remedy = answer.decision == "deny", _how_to_tell(handler.event)
    if is_told or answer.error or is_undecided(found.data) or (refusing_key(found.data) and not is_denial):
        return
    if is_denial:
        remedy = "write `reason`, at the top level"
    elif handler.effects.stdout == "model":
        remedy = f"print it as plain text, or as `{SPECIFIC}.additionalContext`"
    for key, value in entries(found.data):
        text = value if isinstance(value, str) else ""
        is_message = value is UNKNOWN or (text and is_denial) or wording.is_for_a_reader(text)
        if key in ("reason", "permissionDecisionReason") and wording.is_advice(text):
            message = f"the model gets `{key}` only with a refusal, so this message is lost"
            yield Problem(found.key_place(key), message, remedy)
        elif key in facts.load("hooks")["guessed"]["unread_texts"] and is_message:
            yield Problem(found.key_place(key), f"Claude Code reads no `{key}` here, so this message is lost", remedy)


@hook_rule(
    "hook-message-lost",
    WARNING,
    once=True,
    unless=[
        *OBSTACLE_RULES,
        event_cannot_block,
        guard_exits_1,
        guard_status_lost,
        hook_never_blocks,
        guard_decision_discarded,
        hook_field_ignored,
    ],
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
            yield from _lost_reports(handler, code) if handler.event == "PostToolUse" else ()
    for found in printed_objects(handler) if handler.effects.reaches_model else ():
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
