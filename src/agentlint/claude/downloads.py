"""Shell code that runs what it downloads."""

import re
from typing import TYPE_CHECKING

from agentlint.claude.launch import is_interpreter, program

if TYPE_CHECKING:
    from agentlint.syntax.shell import Command

_RUNS_SUBSTITUTION = r"""(\b(ba|z)?sh +-c|\beval) +"?\$\( *$|(\b(ba|z)?sh|source|(^|\s)\.) +<\( *$"""
REMEDY = "commit the script, or check it against a pinned checksum first"


def downloads_run(text: str) -> list["Command"]:
    """Each `curl` or `wget` whose output a shell or an interpreter takes as its program."""
    if "curl" not in text and "wget" not in text:
        return []
    from agentlint.syntax.shell import Script

    commands, found = Script(text).commands, []
    for index, command in enumerate(commands):
        if program(command.name or "") in ("curl", "wget"):
            is_piped = command.after == "|" and any(map(_runs_its_input, commands[index + 1 : index + 2]))
            if is_piped or re.search(_RUNS_SUBSTITUTION, text[max(command.start - 40, 0) : command.start]):
                found.append(command)
    return found


def _runs_its_input(command: "Command") -> bool:
    words = [word.value for word in command.words if word.value not in ("sudo", "env", "-E")]
    if not words or not is_interpreter(words[0]):
        return False
    return "-s" in words or all(word.startswith("-") for word in words[1:])
