"""Where a shell command's output goes, and whether it has any."""

import re
from typing import TYPE_CHECKING

from agentlint.claude import facts
from agentlint.claude.hooks.code import steps
from agentlint.claude.hooks.code.steps import Step
from agentlint.claude.hooks.code.values import Special
from agentlint.claude.launch import program
from agentlint.syntax.shell import Command

if TYPE_CHECKING:
    pass

_DESCRIPTORS = {"/dev/stdout": 1, "/dev/stderr": 2}


def end_of(command: Command) -> int:
    return max([command.end, *(each.end for each in command.redirects)])


def changes_of(command: Command) -> list[tuple[int, int | None]]:
    changes: list[tuple[int, int | None]] = []
    for each in command.redirects:
        if ">" in each.operator:
            target = each.target.value if each.target else ""
            source = (
                int(target) if each.operator == ">&" and re.fullmatch("[0-9]", target) else _DESCRIPTORS.get(target)
            )
            descriptors = (1, 2) if each.operator.startswith("&") else (int(each.descriptor[:2] or 1),)
            changes += ((descriptor, source) for descriptor in descriptors)
    return changes


def redirected(command: Command, step: Step) -> Step:
    changes = changes_of(command)
    return steps.Redirected(changes, step) if changes else step


def is_quiet_search(command: Command) -> bool:
    is_quiet = any(re.fullmatch(r"-[a-zA-Z]*q[a-zA-Z]*|--quiet|--silent", word.value) for word in command.words)
    return command.name in ("grep", "egrep", "rg") and is_quiet


def prints_what_it_finds(command: Command) -> bool:
    words = [word.value for word in command.words[:2]]
    return (command.name in ("grep", "egrep", "rg", "which") and not is_quiet_search(command)) or words == [
        "command",
        "-v",
    ]


def reports_on_failure(command: Command) -> bool:
    return _program_of(command) in facts.load("hooks")["shell"]["reporters"]


def _program_of(command: Command) -> str:
    """Behind a runner such as `npx`."""
    names = (program(word.value) for word in command.words if not word.value.startswith("--"))
    return next(
        (name for name in names if name not in ("npx", "bunx", "pnpm", "exec", "uv", "run", "python", "-m")), ""
    )


def output_of(command: Command) -> Step:
    return steps.Write("", Special.STDOUT, command.start, command.end, _program_of(command))
