"""Whether a handler starts, and starts on every machine."""

from collections.abc import Iterator

from agentlint.claude.hooks import Handler
from agentlint.claude.hooks.defects import Cause
from agentlint.claude.hooks.rules.defects import report, rule
from agentlint.finding import Problem
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup


@rule("hook-script-missing", ERROR)
def hook_script_missing(handler: Handler) -> Iterator[Problem]:
    """A command names a script that is not there.

    Started directly, it fails and a guard lets everything through. Behind `python3` or `sh` it exits with 2, which
    blocks everything. A script that git ignores, or that the command tests for first, is left alone.
    """
    return report(handler, Cause.MISSING)


@rule("hook-script-outside-plugin", ERROR)
def hook_script_outside_plugin(handler: Handler) -> Iterator[Problem]:
    """A plugin or a skill names its own script by a relative path, or from `CLAUDE_PROJECT_DIR`.

    Both lead into the user's project. A plugin's `bin/` is not on a hook's PATH either.
    """
    return report(handler, Cause.OUTSIDE_PLUGIN)


@rule("hook-script-not-executable", ERROR)
def hook_script_not_executable(handler: Handler) -> Iterator[Problem]:
    """A script is started directly and has no run bit.

    The handler fails, and a guard lets everything through.
    """
    return report(handler, Cause.NOT_EXECUTABLE)


@rule("hook-script-crlf", ERROR)
def hook_script_crlf(handler: Handler) -> Iterator[Problem]:
    """A shell script, or a script that is started by its `#!` line, has CRLF line ends.

    On Linux and macOS the carriage return becomes part of the interpreter's name or of each line's last word.
    """
    return report(handler, Cause.LINE_ENDS)


@rule("hook-script-no-shebang", ERROR)
def hook_script_no_shebang(handler: Handler) -> Iterator[Problem]:
    """A script is started directly and does not begin with `#!`.

    With `args` it cannot be started. Without, the shell reads it as its own code, which works only for a shell script.
    """
    return report(handler, Cause.NO_SHEBANG)


@rule("hook-plugin-variable", ERROR)
def hook_plugin_variable(handler: Handler) -> Iterator[Problem]:
    """A hook outside a plugin uses `CLAUDE_PLUGIN_ROOT` or `CLAUDE_PLUGIN_DATA`.

    Claude Code refuses to run a command with the braced form, and the other form is empty. Only a skill has a root of
    its own, and no skill has the data folder.
    """
    return report(handler, Cause.PLUGIN_VARIABLE)


@rule("hook-placeholder-not-filled", ERROR)
def hook_placeholder_not_filled(handler: Handler) -> Iterator[Problem]:
    """A handler has a placeholder that Claude Code does not fill in.

    The input arrives on stdin, never as `${tool_input.file_path}`. `${user_config.KEY}` works only with `args`. An http
    handler expands nothing in its `url`, and in its headers only what `allowedEnvVars` lists.
    """
    return report(handler, Cause.NOT_SUBSTITUTED)


@rule("hook-args-without-shell", ERROR, fixable=True)
def hook_args_without_shell(handler: Handler) -> Iterator[Problem]:
    """A handler has `args` and is written as if for a shell.

    With `args`, even an empty list, `command` is one program. Quotes and variables stay as they are, and only Claude
    Code's own placeholders, in braces, are filled in.
    """
    return report(handler, Cause.EXEC_FORM)


@rule("hook-shell-syntax", ERROR)
def hook_shell_syntax(handler: Handler) -> Iterator[Problem]:
    """A command is empty, or it or its script leaves a quote, an `if` or a loop open.

    The shell exits with 2 on a syntax error, so a guard blocks every call.
    """
    return report(handler, Cause.SYNTAX)


@rule("hook-server-unscoped", ERROR, fixable=True)
def hook_server_unscoped(handler: Handler) -> Iterator[Problem]:
    """A plugin's `mcp_tool` handler names the plugin's own server without its prefix.

    The server is connected as `plugin:PLUGIN:SERVER`.
    """
    return report(handler, Cause.SERVER)


@rule("hook-server-misspelled", WARNING)
def hook_server_misspelled(handler: Handler) -> Iterator[Problem]:
    """An `mcp_tool` handler nearly names one of your servers.

    Unless a user has a server of that name, the handler fails, and a guard lets everything through.
    """
    return report(handler, Cause.UNFAMILIAR_NAME)


@rule("hook-needs-bash", WARNING)
def hook_needs_bash(handler: Handler) -> Iterator[Problem]:
    """Code that runs under `/bin/sh` uses syntax that only bash has.

    Commands run under `/bin/sh`, even with `shell: bash`. On Debian and Ubuntu that is dash, where `[[` is not found
    and `<<<` is a syntax error.
    """
    return report(handler, Cause.NEEDS_BASH)


@rule("hook-relative-path", WARNING)
def hook_relative_path(handler: Handler) -> Iterator[Problem]:
    """A command names its script by a path from the working directory.

    That follows Claude's `cd`, so the hook stops working in the middle of a session.
    """
    return report(handler, Cause.RELATIVE_PATH)


@rule("hook-unquoted-path", WARNING)
def hook_unquoted_path(handler: Handler) -> Iterator[Problem]:
    """A script's path starts with a variable that is not in quotes.

    The shell splits it wherever the project or the plugin lies in a folder with a blank in its name.
    """
    return report(handler, Cause.UNQUOTED_PATH)


@rule("hook-personal-path", WARNING)
def hook_personal_path(handler: Handler) -> Iterator[Problem]:
    """A hook in a shared file names a path in one person's home folder.

    On every other machine the handler fails, and a guard lets everything through.
    """
    return report(handler, Cause.PERSONAL_PATH)


@rule("hook-timeout-milliseconds", WARNING, fixable=True)
def hook_timeout_milliseconds(handler: Handler) -> Iterator[Problem]:
    """A `timeout` looks like milliseconds.

    It counts seconds, so a hook that hangs holds the session up for a thousand times as long as was meant.
    """
    node = handler.node["timeout"]
    if type(node.value) is int and 1000 <= node.value < 10**9 and node.value % 500 == 0:
        seconds = node.value // 1000 if node.value % 1000 == 0 else node.value / 1000
        message = f"`timeout` counts seconds, so this handler may take {node.value // 60:,} minutes"
        yield Problem(node.span, message, f"write `{seconds}`", fix=edits.set_value(node, seconds))


@RuleGroup("security")("hook-runs-download", WARNING)
def hook_runs_download(handler: Handler) -> Iterator[Problem]:
    """A hook pipes a download into a shell.

    Whoever controls that address runs code on the machine of everyone who opens the project, with no prompt and
    nothing to review.
    """
    return report(handler, Cause.DOWNLOAD)
