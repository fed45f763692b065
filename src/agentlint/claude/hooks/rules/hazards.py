"""Commands that work, but not on every machine, not all session long, or not safely."""

import re
from collections.abc import Iterator

from agentlint.claude import facts
from agentlint.claude.hooks.code import readers
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.invocation import PLUGIN, PROJECT, locate
from agentlint.claude.hooks.rules.conditions import OBSTACLE_RULES
from agentlint.claude.hooks.rules.declaring import hook_rule
from agentlint.claude.launch import program
from agentlint.finding import Problem
from agentlint.finding import code as quoted
from agentlint.rules.registry import WARNING, RuleGroup
from agentlint.syntax.shell import Command, Token

_RUNS_SUBSTITUTION = r"""(\b(ba|z)?sh +-c|\beval) +"?\$\( *$|(\b(ba|z)?sh|source|\s\.) +<\( *$"""
_HOME_FOLDER = r"""(?<![^\s"'])(/mnt/\w|\w:)?[/\\](Users|home)[/\\](?!linuxbrew|Shared)[\w.-]+"""


@hook_rule("hook-needs-bash", WARNING, unless=OBSTACLE_RULES)
def hook_needs_bash(handler: Handler) -> Iterator[Problem]:
    """Code that runs under `/bin/sh` uses syntax that only bash has.

    Commands run under `/bin/sh`, even with `shell: bash`. On Debian and Ubuntu that is dash, where `[[` is not found
    and `<<<` is a syntax error.
    """
    call = handler.invocation
    if not call:
        return
    sources = ((launch, source) for launch in call.launches if (source := call.source(launch)))
    scripts = [call.script(launch) for launch, one in sources if (launch.interpreter or readers.shebang(one)) == "sh"]
    for code in (call.line, *scripts):
        if code and code.shell and not code.shell.errors:
            sourced = [Token("source", one.start, one.start + 6) for one in code.shell.commands if one.name == "source"]
            for token in [*code.shell.bashisms, *sourced][:1]:
                message = (
                    f"{quoted(token.text, 20)} needs bash and runs under `/bin/sh`, so it fails on Debian and Ubuntu"
                )
                yield Problem(code.span(token.start, token.end), message, "write POSIX shell, or run it with bash")


@hook_rule("hook-relative-path", WARNING, unless=OBSTACLE_RULES)
def hook_relative_path(handler: Handler) -> Iterator[Problem]:
    """A command names its script by a path from the working directory.

    That follows Claude's `cd`, so the hook stops working in the middle of a session.
    """
    call = handler.invocation
    if not call or not call.launches or handler.event in ("SessionStart", "Setup"):
        return
    launch = call.launches[0]
    if not launch.anchor and call.source(launch):
        message = f"{quoted(launch.relative)} is looked for in the working directory, so it is lost after a `cd`"
        start = f"${{{PROJECT}}}/" if call.is_exec else f'"${PROJECT}"/'
        yield Problem(launch.span, message, f"start the path with `{start}`")


@hook_rule("hook-unquoted-path", WARNING, once=True, unless=OBSTACLE_RULES)
def hook_unquoted_path(handler: Handler) -> Iterator[Problem]:
    """A script's path starts with a variable that is not in quotes.

    The shell splits it wherever the project or the plugin lies in a folder with a blank in its name.
    """
    call = handler.invocation
    if not (call and call.line and call.line.shell):
        return
    anchors = {launch.anchor for launch in call.launches}
    for each in call.line.shell.expansions:
        if each.name in anchors and not each.quoted:
            message = f"`{each.name}` is not in quotes, so this handler fails where the path has a blank"
            yield Problem(locate(call.node, each.start, each.end), message, "put the variable in double quotes")


@hook_rule("hook-personal-path", WARNING, once=True, unless=OBSTACLE_RULES)
def hook_personal_path(handler: Handler) -> Iterator[Problem]:
    """A hook in a shared file names a path in one person's home folder.

    On every other machine the handler fails, and a guard lets everything through.
    """
    call, document = handler.invocation, handler.owner.document
    if not call or document.name == "settings.local.json" or document.scope.root == document.scope.workspace.home:
        return
    for word in call.words:
        if found := re.search(_HOME_FOLDER, word.value):
            message = f"{quoted(found[0])} is one person's home folder, so this handler fails on other machines"
            remedy = f"start the path with `${{{PLUGIN if call.owner.plugin else PROJECT}}}`"
            yield Problem(locate(word, *found.span()), message, remedy)


@RuleGroup("security")("hook-runs-download", WARNING)
def hook_runs_download(handler: Handler) -> Iterator[Problem]:
    """A hook pipes a download into a shell.

    Whoever controls that address runs code on the machine of everyone who opens the project, with no prompt and
    nothing to review.
    """
    for code in handler.codes:
        commands = code.shell.commands if code.shell and re.search("curl|wget", code.text) else []
        for index, command in enumerate(commands):
            if program(command.name or "") not in ("curl", "wget"):
                continue
            is_piped = command.after == "|" and any(map(_runs_its_input, commands[index + 1 : index + 2]))
            if is_piped or re.search(_RUNS_SUBSTITUTION, code.text[max(command.start - 40, 0) : command.start]):
                message = "this hook runs whatever the download holds, with no prompt"
                remedy = "commit the script, or check it against a pinned checksum first"
                yield Problem(code.span(command.start, command.words[0].end), message, remedy)


def _runs_its_input(command: Command) -> bool:
    words = [word.value for word in command.words if word.value not in ("sudo", "env", "-E")]
    if not words or program(words[0]) not in facts.load("hooks")["interpreters"]:
        return False
    return "-s" in words or all(word.startswith("-") for word in words[1:])
