"""Shell scripts that `set -e` or `set -u` ends in a case for which they were written."""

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
_SETS_NOUNSET = r"(?m)^(set( -\w+)* -[a-z]*u|set -o nounset)"
_MAX_STATEMENTS = 200
_READS_STATUS = r"\s*+(?:#.*+\s*+)*+(?:\w+=\$\?|if \[\[? \"?\$\?)"


@hook_rule("hook-ends-early", WARNING, once=True, unless=OBSTACLE_RULES)
def hook_ends_early(handler: Handler) -> Iterator[Problem]:
    """`set -e` or `set -u` ends a script in a case that it means to handle.

    `found=$(grep …)` fails when there is no match, and a command that fails is never followed by the line that reads
    `$?`. Under `set -u`, a variable that only an `if` sets ends it too. The script mostly exits with 1, which blocks
    nothing and shows the user a hook error.
    """
    for code in handler.codes:
        if not code.shell or code.shell.errors or "set +" in code.text:
            continue
        if errexit := re.search(_SETS_ERREXIT, code.text):
            yield from _fatal_failures(code, code.shell, errexit.end())
        if re.search(_SETS_NOUNSET, code.text) and not code.is_partial:
            yield from _unbound_variables(code, code.shell)


def _unbound_variables(code: Code, script: Script) -> Iterator[Problem]:
    """Those that only the first branch of an `if` names, and that the next statement to name them is sure to read."""
    statements = script.root.named_children
    for index, branch in enumerate(statements[:_MAX_STATEMENTS]):
        if branch.type != "if_statement" or any(child.type == "else_clause" for child in branch.children):
            continue
        for name in dict.fromkeys(re.findall(r"(?m)^\s*(\w+)=", script.token(branch).text)):
            naming = re.compile(rf"\b{name}\b")
            first, later = naming.search(code.text), naming.search(code.text, branch.end_byte)
            if not first or not later or first.start() < branch.start_byte or code.text[first.end()] != "=":
                continue
            reader = next((each for each in statements[index:] if each.end_byte > later.start()), branch)
            before = code.text[reader.start_byte : later.start()]
            is_read = re.search(r"\$\{?$", before) and not re.match(r":?[-=+?]", code.text[later.end() :][:2])
            may_have_left = re.search(r"\bexit\b", code.text[branch.start_byte : reader.start_byte])
            if is_read and not may_have_left and not re.search(r"[\n#';]|&&|\|\||\(\)", before):
                message = f"only line {code.span(*first.span()).line} sets {quoted(name)}, in an `if`"
                yield Problem(
                    code.span(*later.span()),
                    f"{message}, so `set -u` may end the script here",
                    f"write `${{{name}:-}}`",
                )


def _fatal_failures(code: Code, script: Script, start: int) -> Iterator[Problem]:
    for command in script.commands:
        is_tested = command.after in ("||", "&&", "|", "&") or command.before == "&&"
        is_tested = is_tested or code.text.endswith("! ", 0, command.start)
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
