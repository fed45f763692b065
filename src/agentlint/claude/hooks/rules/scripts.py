"""Whether the scripts that a command names are there, and fit to run."""

import os
import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.claude.hooks.code.unclosed import unclosed
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.invocation import CONFIG, PLUGIN, PROJECT, Invocation, Launch, is_also_a_project
from agentlint.claude.hooks.rules.commands import COMMAND_RULES
from agentlint.claude.hooks.rules.declaring import hook_rule, problem_class
from agentlint.claude.launch import EXIT_2_IF_MISSING, is_missing, lacks_run_bit
from agentlint.finding import Problem, code
from agentlint.keeping import kept
from agentlint.project.files import FILE
from agentlint.project.scope import Scope
from agentlint.rules.registry import ERROR
from agentlint.source import Source, Span

_SCRIPT_FOLDERS = (".", ".claude/hooks", "hooks", "scripts", "hooks/scripts", ".claude/scripts", "bin")


@kept
def _present(handler: Handler) -> list[tuple[Launch, Source]]:
    call = handler.invocation
    return [(launch, source) for launch in call.launches if (source := call.source(launch))] if call else []


@kept
def _absent(handler: Handler) -> list[tuple[Invocation, Launch]]:
    """The scripts that the command needs and that cannot be read."""
    call = handler.invocation
    if not call:
        return []
    needed = (*call.launches, *call.handed_on, *_from_bin(call))
    return [(call, each) for each in needed if not (each.is_optional or call.source(each))]


def _from_bin(call: Invocation) -> list[Launch]:
    """A command that starts with a program from the plugin's `bin/`. A package's own may well be installed."""
    plugin, name = call.owner.plugin, "".join(call.text.split()[:1])
    if not plugin or call.launches or "package.json" in plugin.files.entries(plugin.root):
        return []
    return [Launch("", name, "", call.node, None)] if name in plugin.files.entries(f"{plugin.root}/bin") else []


def _among(scope: Scope, root: str, relative: str, folders: tuple[str, ...]) -> str | None:
    found = (paths.join(root, f"{folder}/{relative}") for folder in folders)
    inside = (path for path in found if paths.is_within(path, root) and scope.files.kind(path) == FILE)
    return next((paths.relative(path, root) for path in inside), None)


def _write(call: Invocation, start: str, relative: str) -> str:
    """The remedy for a path. Only a shell needs the quotes, and only a shell removes them."""
    return "write " + code(f"{start}/{relative}" if call.is_exec else f'"{start}"/{relative}', 200)


def _without_script(handler: Handler, launch: Launch) -> str:
    """Claude Code lets the model stop where the exit 2 is that of a missing script."""
    blocks = launch.interpreter in EXIT_2_IF_MISSING and handler.effects.block != "resumes"
    return handler.failure(2 if blocks else 1)


@hook_rule("hook-script-outside-plugin", ERROR, stops=True, once=True, when=_absent, unless=COMMAND_RULES)
def hook_script_outside_plugin(handler: Handler) -> Iterator[Problem]:
    """A plugin or a skill names its own script by a relative path, or from `CLAUDE_PROJECT_DIR`.

    Both lead into the user's project. A plugin's `bin/` is not on a hook's PATH either.
    """
    for call, launch in _absent(handler):
        bundle = call.folder(PLUGIN)
        if not bundle or launch.anchor not in ("", PROJECT) or launch in call.handed_on:
            continue
        found = _among(handler.owner.scope, bundle, launch.relative, _SCRIPT_FOLDERS if launch.is_on_path else (".",))
        # A repository that is its own plugin may have a `.claude/` for its developers.
        if found and not (launch.anchor and found.startswith(".claude/")):
            where = "on PATH" if launch.is_on_path else "in the user's project"
            holder = "plugin" if handler.owner.plugin else "skill"
            message = f"{code(launch.relative)} is part of the {holder} but is looked for {where}"
            remedy = _write(call, f"${{{PLUGIN}}}", found)
            yield Problem(launch.span, f"{message}, so {_without_script(handler, launch)}", remedy)


@hook_rule("user-hook-path", ERROR, stops=True, once=True, unless=COMMAND_RULES)
def user_hook_path(handler: Handler) -> Iterator[Problem]:
    """A user's own hook names its script by a path that does not lead to the user's folder.

    It runs in whichever project is open, so a relative path and `CLAUDE_PROJECT_DIR` lead there. `CLAUDE_CONFIG_DIR` is
    set only if the user sets it.
    """
    call, user = handler.invocation, handler.owner.user_folder
    if not call or not user:
        return
    is_config_unset = user.claude_folder == f"{user.workspace.home}/.claude" and CONFIG not in os.environ
    for launch in (each for each in call.launches if not each.is_optional):
        name, effect = code(launch.relative), _without_script(handler, launch)
        if (
            launch.anchor == CONFIG
            and is_config_unset
            and CONFIG not in handler.owner.env
            and not re.search(f"{CONFIG}:?-", call.text)
        ):
            message = f"`{CONFIG}` is not set, so {effect}"
            yield Problem(call.node.extent.find(CONFIG), message, f"write `${{{CONFIG}:-$HOME/.claude}}`")
        elif launch.anchor in ("", PROJECT) and not (is_also_a_project(user) and user.root == user.boundary):
            inside = launch.relative.removeprefix("./").removeprefix(".claude/")
            if found := _among(user, user.claude_folder, inside, (".", "hooks") if launch.is_on_path else (".",)):
                where = "on PATH" if launch.is_on_path else "in the open project"
                start = (
                    f"${{{CONFIG}}}"
                    if user.is_private and user.claude_folder != f"{user.workspace.home}/.claude"
                    else "$HOME/.claude"
                )
                remedy = "write its absolute path" if call.is_exec else _write(call, start, found)
                yield Problem(
                    launch.span, f"{name} is in the user's folder but is looked for {where}, so {effect}", remedy
                )


@hook_rule(
    "hook-script-missing",
    ERROR,
    stops=True,
    once=True,
    when=_absent,
    unless=[*COMMAND_RULES, hook_script_outside_plugin, user_hook_path],
)
def hook_script_missing(handler: Handler) -> Iterator[Problem]:
    """A command names a script that is not there.

    Started directly, it fails and a guard lets everything through. Behind `python3` or `sh` it exits with 2, which
    blocks everything. A script that git ignores, or that the command tests for first, is left alone.
    """
    scope, user = handler.owner.scope, handler.owner.user_folder
    for call, launch in _absent(handler):
        root, path, name = call.folder(launch.anchor), call.path(launch), code(launch.relative)
        # A copy of a user's folder may lack what the real one, or each project, has.
        if not root or (user and not user.is_private):
            continue
        effect = _without_script(handler, launch)
        elsewhere = None if root == "/" else _among(scope, root, paths.name(launch.relative), _SCRIPT_FOLDERS)
        if launch.is_on_path and elsewhere:
            remedy = _write(call, f"${{{PROJECT}}}", elsewhere)
            yield Problem(launch.span, f"{name} is looked for on PATH, so {effect}", remedy)
        elif path and _is_gone(handler, path) and not _is_completed_by_node(scope, path, launch):
            sibling = scope.files.meant_name(path)
            meant = paths.relative(f"{paths.parent(path)}/{sibling}", root) if sibling else elsewhere
            remedy = f"did you mean {code(meant)}?" if meant else "add the script, or correct the path"
            # A runner still starts without the script that it is handed.
            problem = problem_class(is_total=launch in call.launches)
            yield problem(launch.span, f"there is no {name}, so {effect}", remedy)


def _is_gone(handler: Handler, path: str) -> bool:
    """On the user's own machine, no build or install is still to come."""
    scope, user = handler.owner.scope, handler.owner.user_folder
    return not scope.files.kind(path) if user and user.is_private else is_missing(scope, path)


def _is_completed_by_node(scope: Scope, path: str, launch: Launch) -> bool:
    return bool(launch.interpreter) and any(scope.files.entry(f"{path}.{ending}") for ending in ("js", "ts"))


_BEFORE_THE_FILE = (*COMMAND_RULES, hook_script_outside_plugin, user_hook_path, hook_script_missing)


@hook_rule("hook-script-not-executable", ERROR, stops=True, once=True, when=_present, unless=_BEFORE_THE_FILE)
def hook_script_not_executable(handler: Handler) -> Iterator[Problem]:
    """A script is started directly and has no run bit.

    The handler fails, and a guard lets everything through.
    """
    for launch, source in _present(handler):
        if not launch.interpreter and lacks_run_bit(handler.owner.scope, source.path):
            message = f"{code(paths.name(source.path))} is not executable, so {handler.failure()}"
            yield Problem(launch.span, message, "run `chmod +x` on it, and commit the mode")


@hook_rule(
    "hook-script-crlf",
    ERROR,
    stops=True,
    once=True,
    when=_present,
    unless=[*_BEFORE_THE_FILE, hook_script_not_executable],
)
def hook_script_crlf(handler: Handler) -> Iterator[Problem]:
    """A shell script, or a script that is started by its `#!` line, has CRLF line ends.

    On Linux and macOS the carriage return becomes part of the interpreter's name or of each line's last word.
    """
    remedy = "save it with LF line ends, and keep them with `eol=lf` in .gitattributes"
    for launch, source in _present(handler):
        first_line = source.text[:200].partition("\n")[0]
        span = Span(source, 0, len(first_line.rstrip()))
        if not launch.interpreter and first_line.startswith("#!") and first_line.endswith("\r"):
            effect = handler.failure().replace("this", "its")
            yield Problem(span, f"the CRLF line end becomes part of the `#!` line, so {effect}", remedy)
        elif launch.interpreter in ("bash", "sh", "dash") and "\r\n" in source.text:
            message = "the shell reads each CRLF line end as part of a word, so this script does not run as written"
            yield Problem(span, message, remedy)


_BEFORE_THE_TEXT = (*_BEFORE_THE_FILE, hook_script_not_executable, hook_script_crlf)


@hook_rule("hook-script-no-shebang", ERROR, stops=True, once=True, when=_present, unless=_BEFORE_THE_TEXT)
def hook_script_no_shebang(handler: Handler) -> Iterator[Problem]:
    """A script is started directly and does not begin with `#!`.

    With `args` it cannot be started. Without, the shell reads it as its own code, which works only for a shell script.
    """
    for launch, source in _present(handler):
        is_foreign = source.path.endswith((".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl"))
        lacks_shebang = not source.data.startswith(b"#!") and source.text.strip() and "\0" not in source.text[:1000]
        if not launch.interpreter and lacks_shebang and (is_foreign or not launch.command):
            effect = "the shell tries to run it and fails" if launch.command else handler.failure()
            message = f"{code(paths.name(source.path))} does not start with a `#!` line, so {effect}"
            yield Problem(launch.span, message, "add one, or name the interpreter in the command")


@hook_rule("hook-shell-syntax", ERROR, stops=True, once=True, unless=[*_BEFORE_THE_TEXT, hook_script_no_shebang])
def hook_shell_syntax(handler: Handler) -> Iterator[Problem]:
    """A command is empty, or it or its script leaves a quote, an `if` or a loop open.

    The shell exits with 2 on a syntax error, so a guard blocks every call.
    """
    call = handler.invocation
    if not call:
        return
    if not call.text.strip():
        yield Problem(call.node.span, "the command is empty, so this handler fails", "write a command")
    if call.line and call.line.shell and (missing := unclosed(call.line.shell)):
        yield Problem(call.node.span, f"the command lacks {missing}, so {handler.failure(2)}", f"add {missing}")
    for launch, source in _present(handler):
        script = call.script(launch)
        if script and script.shell and (missing := unclosed(script.shell)):
            message = f"{code(paths.name(source.path))} lacks {missing}, so the shell stops there and exits with 2"
            error = script.shell.errors[0]
            yield Problem(script.span(error.start, error.end), message, f"add {missing}")


START_RULES = (*_BEFORE_THE_TEXT, hook_script_no_shebang, hook_shell_syntax)
"""Every reason why a handler that is chosen does not start."""
