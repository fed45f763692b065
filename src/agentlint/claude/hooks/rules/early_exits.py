"""Shell scripts that `set -e` ends before they get to the test which was written for that very case."""

import re
from collections.abc import Iterator

from agentlint.claude.hooks.code import Code
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.rules.conditions import OBSTACLE_RULES
from agentlint.claude.hooks.rules.declaring import hook_rule
from agentlint.finding import Problem
from agentlint.finding import code as quoted
from agentlint.rules.registry import WARNING
from agentlint.syntax.shell import Command, Script

_SETS_ERREXIT = r"(?m)^(set( -\w+)* -[a-z]*e|set -o errexit|#!\S*sh -e)"
_READS_STATUS = r"\s*(?:#.*\s*)*(?:\w+=\$\?|if \[\[? \"?\$\?)"


@hook_rule("hook-ends-before-its-test", WARNING, once=True, unless=OBSTACLE_RULES)
def hook_ends_before_its_test(handler: Handler) -> Iterator[Problem]:
    """Under `set -e`, a script tests for a failure that has already ended it.

    `found=$(grep …)` fails when there is no match, and a command that fails is never followed by the line that reads
    `$?`. The script exits with that status, mostly 1, which blocks nothing and shows the user a hook error.
    """
    for code in handler.codes:
        errexit = re.search(_SETS_ERREXIT, code.text)
        if code.shell and errexit and not code.shell.errors and not re.search(r"set \+\w*[eo]", code.text):
            yield from _fatal_failures(code, code.shell, errexit.end())


def _fatal_failures(code: Code, script: Script, start: int) -> Iterator[Problem]:
    for command in script.commands:
        is_tested = command.after in ("||", "&&", "|", "&") or command.before == "&&"
        if command.start < start or is_tested or not command.within <= {"program", "if_statement", "else_clause"}:
            continue
        end = max([command.end, *(each.end for each in command.redirects)])
        if re.compile(_READS_STATUS).match(code.text, end) and not re.search(r"\|\|", code.text[command.start : end]):
            message = "`set -e` ends the script when this fails, so the next line only ever sees a `$?` of 0"
            yield Problem(code.span(command.start, command.end), message, "keep the status with `|| status=$?`")
        elif name := _empty_result_expected(script, command):
            message = f"`set -e` ends the script when grep finds nothing, before the test of {quoted(name)}"
            yield Problem(code.span(command.start, command.end), message, "end the substitution with `|| true`")


def _empty_result_expected(script: Script, command: Command) -> str | None:
    """The variable that takes what grep finds, if a later line asks whether it is empty."""
    written = script.text[command.start : command.end]
    assigned = re.match(r"""(\w+)="?\$\(""", written)
    if not assigned or command.words or command.within - {"program"} or re.search(r"\|\||&&|; ", written):
        return None
    names = re.findall(r"(?:\$\(|\|)[\s\\]*(\w+) ", written)
    can_fail = "grep" in (names if "pipefail" in script.text else names[-1:])
    is_tested = re.compile(rf"""-[nz] "?\$\{{?{assigned[1]}\b""").search(script.text, command.end)
    return assigned[1] if can_fail and is_tested else None
