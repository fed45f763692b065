"""Reads a hook that is written in shell."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agentlint.claude.hooks.code.objects import read_object
from agentlint.claude.hooks.code.parts import Block, Code, Exit, Field, Print, Variable
from agentlint.syntax.shell import Command, Script, Word

_BRANCHES = frozenset(
    {"if_statement", "elif_clause", "else_clause", "case_item", "do_group", "function_definition", "list"}
)
_CAPTURED = frozenset({"command_substitution", "process_substitution"})
_JQ_OPTIONS = {"--arg": 2, "--argjson": 2, "--slurpfile": 2, "--rawfile": 2, "--indent": 1}


def read(code: Code) -> None:
    script = code.shell = Script(code.text)
    names = {command.name for command in script.commands}
    includes = not names.isdisjoint({"source", ".", "eval"})
    code.is_partial = bool(script.errors) or includes or "exec" in names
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
        if (
            not is_default
            and each.name not in assigned
            and (each.name.startswith("CLAUDE_") or not (includes or script.errors))
        ):
            code.variables.append(Variable(each.name, each.start, each.end, each.defaulted))
    code.reads_stdin = not names.isdisjoint({"cat", "jq", "read"}) or "stdin" in code.text
    if script.errors:
        return
    settings = _settings(script)
    for command, setting in settings.items():
        if command.name == "exit" and "command_substitution" not in command.within:
            status = command.words[1].value if len(command.words) > 1 else ""
            number = int(status) if re.fullmatch("[0-9]{1,3}", status) else None
            code.exits.append(Exit(number, command.start, command.end, setting.block))
        elif printed := _print(command, setting.block):
            code.prints.append(printed)
    if "exec" not in names:
        _read_input(code, script, settings)


class _Setting(NamedTuple):
    """Where a command stands."""

    block: Block = ()
    always_runs: bool = True
    is_piped: bool = False


def _settings(script: Script) -> dict[Command, _Setting]:
    """From the top down, since tree-sitter searches the tree anew for each node's parent."""
    found, stack = {}, [(script.root, _Setting())]
    while stack:
        node, outer = stack.pop()
        found[node.id], kind, children = outer, node.type, node.children
        for index, child in enumerate(children):
            inner = outer
            if kind in _BRANCHES:
                # `a && b && c` is one branch. What follows `else` or `||` is no part of the branch before it.
                start = (child if index and children[index - 1].type == "||" else node).start_byte
                is_new = child.type not in ("elif_clause", "else_clause") and (start,) != outer.block[-1:]
                is_test = (kind, index) in (("list", 0), ("if_statement", 1))
                inner = _Setting(outer.block + (start,) * is_new, outer.always_runs and is_test, outer.is_piped)
            elif kind == "heredoc_redirect" or (kind == "pipeline" and index):
                inner = outer._replace(is_piped=True)
            stack.append((child, inner))
    return {command: found[command.node.id] for command in script.commands}


def _print(command: Command, block: Block) -> Print | None:
    if command.name not in ("echo", "printf", "cat", "jq") or command.after in ("|", "|&"):
        return None
    outputs = [each for each in command.redirects if ">" in each.operator and each.descriptor in ("", "1")]
    target = outputs[-1].target.value if outputs and outputs[-1].target else "1"
    if target not in ("1", "2", "/dev/stderr") or not _CAPTURED.isdisjoint(command.within):
        return None
    if command.name == "cat":
        text = "".join(each.body for each in command.redirects)
    elif command.name == "jq":
        text = "".join(word.value for word in _operands(command)[:1])
    else:
        text = " ".join(word.value for word in command.words[1:] if not re.fullmatch(r"-[neE]+|%s(\\n)?", word.value))
    data = read_object(text)
    if not text.strip() or (command.name == "jq" and data is None):
        return None
    # A here-document's text lies after its command.
    end = max([command.end, *(each.end for each in command.redirects)]) + len(text) * (command.name == "cat")
    return Print(text, command.start, end, block, target != "1", data)


def _operands(command: Command) -> list[Word]:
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


def _takes_stdin(command: Command, setting: _Setting) -> bool:
    """Whether it is a jq or cat that consumes the hook's own input."""
    if command.name not in ("jq", "cat") or len(_operands(command)) != (command.name == "jq"):
        return False
    if any(re.fullmatch(r"-\w*[nfV]\w*|--(null-input|version|help|from-file)", word.value) for word in command.words):
        return False
    is_fed = setting.is_piped or any(each.operator.startswith("<") for each in command.redirects)
    return not is_fed and command.before not in ("|", "|&") and "function_definition" not in command.within


def _read_input(code: Code, script: Script, settings: dict[Command, _Setting]) -> None:
    readers = [command for command in script.commands if _takes_stdin(command, settings[command])]
    for second in readers[1:2] if readers and settings[readers[0]].always_runs else ():
        if second.before != "||" and not any(each.operator == ">" and not each.descriptor for each in second.redirects):
            code.second_read = second.start, second.end
    captures = {each.start for each in readers if each.name == "cat"}
    values = [(each.name, each.value) for each in script.assignments if each.value and each.value.value != "{}"]
    holders = {name for name, value in values if value.start + value.text.find("$(") + 2 in captures}
    holders -= {name for name, value in values if not re.fullmatch(r"\$\(cat\b[^|]*(\|\|.*)?\)", value.value)}
    for before, command in zip([None, *script.commands], script.commands, strict=False):
        if command.name != "jq":
            continue
        sources = [each.target for each in command.redirects if each.operator == "<<<"]
        is_piped = before is not None and command.before == "|"
        if before and is_piped and before.name in ("echo", "printf"):
            sources.append(before.words[-1])
        is_fed = any(word and word.value.strip("${}") in holders for word in sources)
        if is_fed or _takes_stdin(command, settings[command]) or (before and is_piped and before.start in captures):
            code.fields += (field for word in _operands(command)[:1] for field in _fields(word))


def _fields(word: Word) -> Iterator[Field]:
    """The paths from the top of the input in a jq filter: those before its first pipe."""
    head = word.text.partition("|")[0]
    if not re.search(r"\b(map|any|all|\w+_by|with_entries)\(", head):
        for match in re.finditer(r"""(?:^["']?|(?<=[\s(,/+]))\.([A-Za-z_]\w*(?:\.\w+)?)""", head):
            yield Field(match[1], word.start + match.start(1) - 1, word.start + match.end())
