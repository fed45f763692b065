"""What a shell script reads: its variables, and the fields of the JSON on stdin."""

import re
from collections.abc import Iterator

from agentlint.claude.hooks.code.parts import Code, Field, Variable
from agentlint.syntax.shell import Command, Script, Word

_JQ_OPTIONS = {"--arg": 2, "--argjson": 2, "--slurpfile": 2, "--rawfile": 2, "--indent": 1}


def note_variables(code: Code, script: Script, *, includes_others: bool) -> None:
    assigned = {assignment.name for assignment in script.assignments}
    assigned.update(
        word.value
        for command in script.commands
        if command.name in ("read", "local", "declare", "export", "mapfile", "printf")
        for word in command.words
    )
    assigned.update(each.name for each in script.expansions if each.operator.endswith("="))
    for each in script.expansions:
        is_default = code.text.endswith((":-", ':-"'), 0, each.start)
        may_be_set = (includes_others or script.errors) and not each.name.startswith("CLAUDE_")
        if not (is_default or may_be_set or each.name in assigned):
            code.variables.append(Variable(each.name, each.start, each.end, each.defaulted))


def has_fallback(script: Script, variable: Variable) -> bool:
    """Whether the script tests the variable, or stores it where it later stores something else."""
    for assignment in script.assignments:
        if assignment.start <= variable.start < assignment.end:
            return any(each.name == assignment.name and each.start > assignment.start for each in script.assignments)
    for command in script.commands:
        if command.start <= variable.start < command.end:
            is_file_test = any(word.value in ("-f", "-x", "-d", "-e", "-r") for word in command.words[1:3])
            has_other_way = bool(script.nodes("else_clause", "elif_clause")) or bool(
                re.search(r"\|\| (?!true|:|exit)", script.text[command.end :])
            )
            return command.name in ("[", "[[", "test") and is_file_test and has_other_way
    return False


def operands(command: Command) -> list[Word]:
    """The arguments of jq or cat that are no options."""
    found, skip = [], 0
    for word in command.words[1:]:
        if skip:
            skip -= 1
        elif word.value.startswith("-"):
            skip = _JQ_OPTIONS.get(word.value, 0)
        else:
            found.append(word)
    return found


def takes_stdin(command: Command) -> bool:
    """Whether it is a jq or a cat that reads whatever is piped to it, to the end."""
    files = [word for word in operands(command) if word.value != "/dev/stdin"]
    if command.name not in ("jq", "cat") or len(files) != (command.name == "jq"):
        return False
    return not any(
        re.fullmatch(r"-\w*[nfV]\w*|--(null-input|version|help|from-file)", word.value) for word in command.words
    )


def jq_fields(word: Word) -> Iterator[Field]:
    """The paths from the top of the input in a jq filter: those before its first pipe."""
    head = word.text.partition("|")[0]
    if not re.search(r"\b(map|any|all|\w+_by|with_entries)\(", head):
        for match in re.finditer(r"""(?:^["']?|(?<=[\s(,/+]))\.([A-Za-z_]\w*(?:\.\w+)?)""", head):
            yield Field(match[1], word.start + match.start(1) - 1, word.start + match.end())
