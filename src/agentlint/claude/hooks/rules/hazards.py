"""Commands that work, but not on every machine, not all session long, or not safely."""

import re
from collections.abc import Iterator

from agentlint.claude import downloads, facts
from agentlint.claude.hooks.code import Code, readers
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.invocation import PLUGIN, PROJECT, Invocation, locate
from agentlint.claude.hooks.rules.conditions import OBSTACLE_RULES
from agentlint.claude.hooks.rules.declaring import hook_rule
from agentlint.finding import Fix, Problem
from agentlint.finding import code as quoted
from agentlint.rules import edits
from agentlint.rules.registry import WARNING, RuleGroup
from agentlint.syntax.shell import Command, Expansion, Token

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
    scripts = [
        call.script(launch) for launch, one in sources if (launch.interpreter or readers.own_interpreter(one)) == "sh"
    ]
    for code in (call.line, *scripts):
        if code and code.shell and not code.shell.errors:
            sourced = [Token("source", one.start, one.start + 6) for one in code.shell.commands if one.name == "source"]
            for token in [*code.shell.bashisms, *sourced][:1]:
                message = (
                    f"{quoted(token.text, 20)} needs bash and runs under `/bin/sh`, so it fails on Debian and Ubuntu"
                )
                yield Problem(code.span(token.start, token.end), message, "write POSIX shell, or run it with bash")


@hook_rule("hook-fails-on-macos", WARNING, once=True, unless=[*OBSTACLE_RULES, hook_needs_bash])
def hook_fails_on_macos(handler: Handler) -> Iterator[Problem]:
    """A plugin's hook uses what macOS does not come with, such as `mapfile`, `declare -A`, `grep -P` or `timeout`.

    Its bash is version 3.2, and its tools are not GNU's. A script that looks for the program, the system or the version
    of bash first is left alone, as is a command with an alternative after `||`.
    """
    for code in handler.codes if handler.owner.plugin else ():
        for command in code.shell.commands if code.shell else ():
            line = " ".join(word.text for word in command.words[:4])
            for pattern, remedy in facts.load("hooks")["not_on_macos"].items():
                if (found := re.match(pattern, line)) and not _provides_for_macos(code, command):
                    message = f"macOS does not come with {quoted(found[0].strip())}, so this command fails there"
                    yield Problem(code.span(command.start, command.words[0].end), message, remedy)


def _provides_for_macos(code: Code, command: Command) -> bool:
    looks_first = (
        rf"BASH_VERS|OSTYPE|uname|Darwin|(command -v|which|type|hash) g?{command.name}\b|echo [\"'\w]+ \| grep"
    )
    has_alternative = re.compile(r"[^\n]*\|\| *(?!true|:|echo|exit|return|continue)\S").match(code.text, command.end)
    return bool(has_alternative or re.search(looks_first, code.text))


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


@hook_rule("hook-unquoted-path", WARNING, fixable=True, unless=OBSTACLE_RULES)
def hook_unquoted_path(handler: Handler) -> Iterator[Problem]:
    """A script's path starts with a variable that is not in quotes.

    The shell splits it wherever the project or the plugin lies in a folder with a blank in its name.
    """
    call = handler.invocation
    if not (call and call.line and call.line.shell):
        return
    anchors = {launch.anchor for launch in call.launches} & {PROJECT, PLUGIN}
    if unquoted := [each for each in call.line.shell.expansions if each.name in anchors and not each.quoted]:
        first = unquoted[0]
        message = f"`{first.name}` is not in quotes, so this handler fails where the path has a blank"
        span = locate(call.node, first.start, first.end)
        yield Problem(span, message, "put the variable in double quotes", fix=_quoting(call, unquoted))


def _quoting(call: Invocation, expansions: list[Expansion]) -> Fix | None:
    """It is safe: where the path has no blank, the shell makes the same words of it."""
    text, done = "", 0
    for each in expansions:
        if each.start >= done:
            text += f'{call.text[done : each.start]}"{call.text[each.start : each.end]}"'
            done = each.end
    fix = edits.set_value(call.node, text + call.text[done:], safe=True)
    return fix and fix._replace(title="put the variable in double quotes")


@hook_rule("hook-opens-stream", WARNING, once=True, unless=OBSTACLE_RULES)
def hook_opens_stream(handler: Handler) -> Iterator[Problem]:
    """A hook opens `/dev/stdin`, `/dev/stdout` or `/dev/stderr` by its path.

    Claude Code connects a hook by sockets, which Linux cannot open again. The read or the write fails with "No such
    device or address", although it works on macOS and in a terminal.
    """
    remedies = {
        "stdin": "read descriptor 0: plain `cat`, or `readFileSync(0)`",
        "stdout": "print plainly",
        "stderr": "write `>&2`",
    }
    call = handler.invocation
    for code in handler.codes:
        is_fed = code is not call.line and any(each.before == "|" for each in call.commands) if call else False
        for match, span in code.find(r"/dev/(stdin|stdout|stderr)\b") if "/dev/std" in code.text else ():
            if not (is_fed or _is_in_pipeline(code, match.start(), match[1])):
                message = f"`{match[0]}` cannot be opened in a hook on Linux, so this fails there"
                yield Problem(span, message, remedies[match[1]])


def _is_in_pipeline(code: Code, offset: int, stream: str) -> bool:
    """Whether the stream at this place may be a pipe or a text of the script's own, which can be opened."""
    if not code.shell:
        return False
    for command in code.shell.commands:
        if command.start <= offset < max([command.end, *(each.end for each in command.redirects)]):
            if stream == "stdin":
                return command.before == "|" or any(each.operator.startswith("<<") for each in command.redirects)
            is_taken = command.after == "|" or "command_substitution" in command.within
            return command.name == "awk" or (stream == "stdout" and is_taken)
    return True


@hook_rule("hook-personal-path", WARNING, once=True, unless=OBSTACLE_RULES)
def hook_personal_path(handler: Handler) -> Iterator[Problem]:
    """A hook in a shared file names a path in one person's home folder.

    On every other machine the handler fails, and a guard lets everything through.
    """
    call, document = handler.invocation, handler.owner.document
    if not call or document.name == "settings.local.json" or document.scope.is_home:
        return
    for word in call.words:
        if found := re.search(_HOME_FOLDER, word.value):
            message = f"{quoted(found[0])} is one person's home folder, so this handler fails on other machines"
            remedy = f"start the path with `{call.owner.path_start}`, or move the hook to your own settings"
            yield Problem(locate(word, *found.span()), message, remedy)


@RuleGroup("security")("hook-runs-download", WARNING)
def hook_runs_download(handler: Handler) -> Iterator[Problem]:
    """A hook pipes a download into a shell.

    Whoever controls that address runs code on the machine of everyone who opens the project, with no prompt and
    nothing to review.
    """
    for code in handler.codes:
        for command in downloads.downloads_run(code.text) if code.shell else ():
            message = "this hook runs whatever the download holds, with no prompt"
            yield Problem(code.span(command.start, command.words[0].end), message, downloads.REMEDY)
