"""What a hook's code reads, and whether its refusal is heard."""

from collections.abc import Iterator

from agentlint.claude.hooks import Handler
from agentlint.claude.hooks.defects import Cause
from agentlint.claude.hooks.rules.defects import report, rule
from agentlint.finding import Problem
from agentlint.rules.registry import ERROR, WARNING


@rule("async-guard", ERROR)
def async_guard(handler: Handler) -> Iterator[Problem]:
    """A handler that is written to block has `async: true`.

    Claude Code does not wait for it, so the call goes ahead whatever it decides.
    """
    return report(handler, Cause.ASYNC)


@rule("guard-exits-1", ERROR, fixable=True)
def guard_exits_1(handler: Handler) -> Iterator[Problem]:
    """A hook says that it refuses, and exits with a status other than 2.

    Only 2 blocks. Any other status is an error of the hook, after which the call goes ahead. Python's
    `sys.exit("message")` exits with 1.
    """
    return report(handler, Cause.WRONG_STATUS)


@rule("hook-never-blocks", WARNING)
def hook_never_blocks(handler: Handler) -> Iterator[Problem]:
    """A hook on an event that can be blocked fails with 1, and has no way to block.

    That is right for a hook that only warns. A check that should stop the call must exit with 2.
    """
    return report(handler, Cause.DOUBTFUL_STATUS)


@rule("guard-status-lost", ERROR)
def guard_status_lost(handler: Handler) -> Iterator[Problem]:
    """A script blocks by exiting with 2, and the command goes on with `|| true`, a pipe or another command.

    Claude Code sees only the last status, so the guard never blocks.
    """
    return report(handler, Cause.STATUS_LOST)


@rule("event-cannot-block", ERROR)
def event_cannot_block(handler: Handler) -> Iterator[Problem]:
    """A hook refuses with exit 2 on an event that this does not block.

    `PermissionRequest` takes its answer in JSON, and events such as `SessionStart` cannot be blocked at all.
    """
    return report(handler, Cause.CANNOT_BLOCK)


@rule("guard-after-the-call", WARNING)
def guard_after_the_call(handler: Handler) -> Iterator[Problem]:
    """A `PostToolUse` hook says that it has blocked a call.

    The call has run by then. Exit 2 only hands the message to the model.
    """
    return report(handler, Cause.TOO_LATE)


@rule("guard-decision-discarded", ERROR)
def guard_decision_discarded(handler: Handler) -> Iterator[Problem]:
    """A hook refuses in JSON that Claude Code discards.

    The object must be all that stdout holds. `permissionDecision` goes in `hookSpecificOutput`, beside a
    `hookEventName` that names the event, and the older top-level `decision` takes only `approve` or `block`.
    """
    return report(handler, Cause.DECISION_LOST)


@rule("invalid-hook-output", WARNING)
def invalid_hook_output(handler: Handler) -> Iterator[Problem]:
    """A hook prints JSON that fails Claude Code's check.

    The hook counts as failed, and the context or approval in its output is lost.
    """
    return report(handler, Cause.INVALID_OUTPUT)


@rule("hook-variable-never-set", ERROR)
def hook_variable_never_set(handler: Handler) -> Iterator[Problem]:
    """A hook reads a variable that Claude Code does not set, such as `$CLAUDE_FILE_PATH` or `$TOOL_INPUT`.

    It is empty, so a guard sees nothing to refuse. The input arrives as JSON on stdin.
    """
    return report(handler, Cause.UNSET_VARIABLE)


@rule("hook-input-field", ERROR)
def hook_input_field(handler: Handler) -> Iterator[Problem]:
    """A hook reads a field that its input does not have.

    A call's arguments are under `tool_input`, as in `.tool_input.command`. With a default for the missing field, a
    guard allows everything.
    """
    return report(handler, Cause.WRONG_FIELD)


@rule("hook-reads-stdin-twice", ERROR)
def hook_reads_stdin_twice(handler: Handler) -> Iterator[Problem]:
    """A hook reads its input twice.

    The first read takes it all, and the second gets nothing.
    """
    return report(handler, Cause.READ_TWICE)
