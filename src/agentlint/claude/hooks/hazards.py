"""Commands that work, but not on every machine, not all session long, or not safely."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from agentlint.claude import facts
from agentlint.claude.hooks.code import Code, readers
from agentlint.claude.hooks.defects import Cause, Defect
from agentlint.claude.hooks.invocation import PLUGIN, PROJECT, Invocation, locate
from agentlint.claude.launch import program
from agentlint.finding import code as quoted
from agentlint.syntax.shell import Command, Token

if TYPE_CHECKING:
    from agentlint.claude.hooks.handler import Handler

_RUNS_SUBSTITUTION = r"""(\b(ba|z)?sh +-c|\beval) +"?\$\( *$|(\b(ba|z)?sh|source|\s\.) +<\( *$"""


def defects(handler: "Handler") -> Iterator[Defect]:
    call = handler.invocation
    if not call:
        return
    for code in call.codes:
        yield from _downloads(code)
    if not handler.obstacles:
        yield from _bashisms(call)
        yield from _paths(handler, call)
        yield from _personal_paths(call)


def _bashisms(call: Invocation) -> Iterator[Defect]:
    sources = ((launch, source) for launch in call.launches if (source := call.source(launch)))
    scripts = [call.script(launch) for launch, one in sources if (launch.interpreter or readers.shebang(one)) == "sh"]
    for code in (call.line, *scripts):
        if code and code.shell and not code.shell.errors:
            sourced = [Token("source", one.start, one.start + 6) for one in code.shell.commands if one.name == "source"]
            for token in [*code.shell.bashisms, *sourced][:1]:
                message = (
                    f"{quoted(token.text, 20)} needs bash and runs under `/bin/sh`, so it fails on Debian and Ubuntu"
                )
                span = code.span(token.start, token.end)
                yield Defect(Cause.NEEDS_BASH, span, message, "write POSIX shell, or run it with bash", is_fatal=False)


def _paths(handler: "Handler", call: Invocation) -> Iterator[Defect]:
    for launch in call.launches[:1]:
        if not launch.anchor and call.source(launch) and handler.event not in ("SessionStart", "Setup"):
            message = f"{quoted(launch.relative)} is looked for in the working directory, so it is lost after a `cd`"
            start = f"${{{PROJECT}}}/" if call.is_exec else f'"${PROJECT}"/'
            yield Defect(Cause.RELATIVE_PATH, launch.span, message, f"start the path with `{start}`", is_fatal=False)
    anchors = {launch.anchor for launch in call.launches}
    expansions = call.line.shell.expansions if call.line and call.line.shell else []
    for each in [one for one in expansions if one.name in anchors and not one.quoted][:1]:
        message = f"`{each.name}` is not in quotes, so this handler fails where the path has a blank"
        span = locate(call.node, each.start, each.end)
        yield Defect(Cause.UNQUOTED_PATH, span, message, "put the variable in double quotes", is_fatal=False)


def _personal_paths(call: Invocation) -> Iterator[Defect]:
    document = call.owner.document
    if document.name == "settings.local.json" or document.scope.root == document.scope.workspace.home:
        return
    for word in call.words:
        if found := re.search(
            r"""(?<![^\s"'])(/mnt/\w|\w:)?[/\\](Users|home)[/\\](?!linuxbrew|Shared)[\w.-]+""", word.value
        ):
            message = f"{quoted(found[0])} is one person's home folder, so this handler fails on other machines"
            remedy = f"start the path with `${{{PLUGIN if call.owner.plugin else PROJECT}}}`"
            yield Defect(Cause.PERSONAL_PATH, locate(word, *found.span()), message, remedy, is_fatal=False)
            return


def _runs_its_input(command: Command) -> bool:
    words = [word.value for word in command.words if word.value not in ("sudo", "env", "-E")]
    if not words or program(words[0]) not in facts.load("hooks")["interpreters"]:
        return False
    return "-s" in words or all(word.startswith("-") for word in words[1:])


def _downloads(code: Code) -> Iterator[Defect]:
    commands = code.shell.commands if code.shell and re.search("curl|wget", code.text) else []
    for index, command in enumerate(commands):
        if program(command.name or "") not in ("curl", "wget"):
            continue
        is_piped = command.after == "|" and any(map(_runs_its_input, commands[index + 1 : index + 2]))
        if is_piped or re.search(_RUNS_SUBSTITUTION, code.text[max(command.start - 40, 0) : command.start]):
            message = "this hook runs whatever the download holds, with no prompt"
            remedy = "commit the script, or check it against a pinned checksum first"
            yield Defect(
                Cause.DOWNLOAD, code.span(command.start, command.words[0].end), message, remedy, is_fatal=False
            )
