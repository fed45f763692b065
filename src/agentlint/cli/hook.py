import json
import os
import sys

import click

from agentlint import UserError
from agentlint.cli import complain


# Exit status 2 would hand our own failure to the model, so not even a stray argument may cause it.
@click.command(context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def command() -> None:
    """Check the file that Claude just edited, as a hook.

    It reads a PostToolUse event on stdin, and prints the errors and warnings for Claude.

    Exit status: 0, or 1 if it could not run.
    """
    from agentlint.engine.relevance import may_matter

    try:
        if (path := _edited_path()) and may_matter(path):
            _reply(path)
    except (UserError, OSError) as error:
        complain(str(error))
        sys.exit(1)


def _edited_path() -> str | None:
    from agentlint import paths

    try:
        event = None if sys.stdin.isatty() else json.load(sys.stdin.buffer)
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        raise UserError("`hook` needs a PostToolUse event as JSON on stdin; to check a file, use `agentlint check`")
    given = event.get("tool_input")
    path = given.get("file_path") if isinstance(given, dict) else None
    return paths.absolute(path) if isinstance(path, str) and os.path.isfile(path) else None


def _reply(path: str) -> None:
    from agentlint.engine.single import check_file
    from agentlint.finding import Severity
    from agentlint.output.terminal import show
    from agentlint.project.files import DiskFiles
    from agentlint.report.hook import hook_reply

    if findings := [each for each in check_file(DiskFiles(), path) if each.severity is not Severity.INFO]:
        show(hook_reply(path, findings))
