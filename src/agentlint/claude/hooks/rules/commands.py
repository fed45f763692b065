"""Whether a handler's command is one that Claude Code and the shell can make sense of."""

import re
from collections.abc import Iterator

from agentlint.claude import kinds
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.invocation import PLUGIN, PROJECT, Invocation, locate
from agentlint.claude.hooks.owner import OwnerKind
from agentlint.claude.hooks.rules.declaring import PartialProblem, hook_rule, problem_class, replacement, rule
from agentlint.claude.launch import EXIT_2_IF_MISSING, is_interpreter, program
from agentlint.claude.mcp import servers
from agentlint.finding import Problem, code
from agentlint.project.files import FILE
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING
from agentlint.source import Span
from agentlint.spelling import near_miss
from agentlint.syntax.shell import Script

_PLACEHOLDERS = f"{PROJECT}|{PLUGIN}|CLAUDE_PLUGIN_DATA"
_INPUT = r"(?:tool|input|file|args|event|prompt|session|command)[\w.]*"
_FROM_STDIN = "read the JSON on stdin, as in `jq -r .tool_input.file_path`"


def _find(call: Invocation, pattern: str) -> Iterator[tuple[re.Match[str], Span]]:
    for word in call.words:
        for match in re.finditer(pattern, word.value):
            yield match, locate(word, *match.span())


@hook_rule("hook-plugin-variable", ERROR, stops=True, once=True)
def hook_plugin_variable(handler: Handler) -> Iterator[Problem]:
    """A hook outside a plugin uses `CLAUDE_PLUGIN_ROOT` or `CLAUDE_PLUGIN_DATA`.

    Claude Code refuses to run a command with the braced form, and the other form is empty. Only a skill has a root of
    its own, and no skill has the data folder.
    """
    owner, call = handler.owner, handler.invocation
    if not call or owner.place is OwnerKind.PLUGIN or "CLAUDE_PLUGIN_" not in handler.command:
        return
    kind = owner.document.kind
    has_root = kind is kinds.SKILL or (kind is kinds.COMMAND and (owner.plugin or owner.scope.is_collection))
    pattern = "CLAUDE_PLUGIN_DATA" if has_root else "CLAUDE_PLUGIN_(?:ROOT|DATA)"
    # Claude Code refuses the braced form on sight. The other is merely empty, which matters at the start of a path.
    for match, span in _find(call, rf'\$\{{({pattern})\}}|\$({pattern})(?="?/)'):
        if match[1] or not (f"{match[2]}=" in call.text or match[2] in owner.env):
            name = match[1] or match[2]
            effect = handler.failure() if name == PLUGIN or match[1] else "the path starts at `/`"
            message = f"`{name}` is set only for a plugin's hooks, so {effect}"
            yield Problem(span, message, _in_place_of_plugin_variable(handler, name))


def _in_place_of_plugin_variable(handler: Handler, name: str) -> str:
    if name == PLUGIN:
        return f"start the path with `{handler.owner.path_start}`"
    return (
        "move the hook to the plugin's hooks.json" if handler.owner.plugin else "name a folder of your own for the data"
    )


@hook_rule("hook-placeholder-not-filled", ERROR, stops=True, unless=[hook_plugin_variable])
def hook_placeholder_not_filled(handler: Handler) -> Iterator[Problem]:
    """A handler has a placeholder that Claude Code does not fill in.

    The input arrives on stdin, never as `${tool_input.file_path}`. `${user_config.KEY}` works only with `args`. An http
    handler expands nothing in its `url`, and in its headers only what `allowedEnvVars` lists.
    """
    if handler.type == "http" and not handler.faults:
        yield from _in_request(handler)
    elif (call := handler.invocation) and (found := next(_in_command(handler, call), None)):
        yield found


def _in_request(handler: Handler) -> Iterator[Problem]:
    url, allowed = handler.node["url"], [item.text for item in handler.node["allowedEnvVars"].items]
    if found := re.search(r"\$\{\w+\}|\$[A-Z][A-Z_]+", url.value):
        message = f"variables are not expanded in `url`, so the request holds {code(found[0])} as it stands"
        remedy = "write the address out, and pass secrets in `headers`"
        yield PartialProblem(url.extent.find(found[0]), message, remedy)
    for header in handler.node["headers"].entries:
        for found in re.finditer(r"\$\{?([A-Z_][A-Z0-9_]*)\}?", header.value):
            if found[1] not in allowed:
                message = f"{code(found[1])} is not in `allowedEnvVars`, so it is empty in this header"
                yield PartialProblem(header.extent.find(found[0]), message, "add it to `allowedEnvVars`")


def _in_command(handler: Handler, call: Invocation) -> Iterator[Problem]:
    if "user_config" in handler.command:
        yield from _plugin_options(handler, call)
    if call.line and call.line.shell:
        yield from _input_placeholders(handler, call, call.line.shell)
    for command in call.commands:
        has_interpreter = program(command.name or "") in ("bash", "sh", "python", "node")
        for word in command.words[: 2 if has_interpreter else 1]:
            if word.value.startswith("~/") and not word.text.startswith("~"):
                message = "these quotes keep `~` from being expanded, so the script is not found"
                yield Problem(locate(call.node, word.start, word.end), message, "write `$HOME`, in double quotes")
            elif not word.computed and (
                literal := re.match(rf"\$\{{?(?:{PROJECT}|{PLUGIN}|HOME)\}}?(?=/)", word.value)
            ):
                message = f"these quotes keep `{literal[0]}` from being expanded, so the script is not found"
                yield Problem(locate(call.node, word.start, word.end), message, "use double quotes")


def _plugin_options(handler: Handler, call: Invocation) -> Iterator[Problem]:
    plugin = handler.owner.plugin
    for match, span in _find(call, r"\$\{user_config\.(\w+)\}"):
        if not call.is_exec:
            remedy = f"pass it in `args`, or read {code('$CLAUDE_PLUGIN_OPTION_' + match[1].upper())}"
            message = f"{code(match[0])} is refused in a shell command, so {handler.failure(1 if plugin else 2)}"
            yield Problem(span, message, remedy if plugin else "only a plugin has options: write the value out")
        elif plugin and not plugin.field("userConfig", match[1]):
            message = f"the plugin has no option {code(match[1])}, so {handler.failure()}"
            yield Problem(span, message, "declare it under `userConfig` in plugin.json")


def _input_placeholders(handler: Handler, call: Invocation, script: Script) -> Iterator[Problem]:
    for match in re.finditer(rf"\$\{{(?=\w+\.){_INPUT}\}}|\$?\{{\{{ ?{_INPUT} ?\}}\}}", call.text):
        span, literals = locate(call.node, *match.span()), script.nodes("raw_string", "heredoc_body")
        if "{{" in match[0]:
            message = f"{code(match[0])} is not filled in, so the command gets it as it stands"
            yield PartialProblem(span, message, _FROM_STDIN)
        elif not any(node.start_byte < match.start() < node.end_byte for node in literals):
            message = f"{code(match[0])} is not filled in, and the shell refuses it, so {handler.failure(2)}"
            yield Problem(span, message, _FROM_STDIN)


@hook_rule(
    "hook-args-without-shell",
    ERROR,
    fixable=True,
    stops=True,
    once=True,
    unless=[hook_plugin_variable, hook_placeholder_not_filled],
)
def hook_args_without_shell(handler: Handler) -> Iterator[Problem]:
    """A handler has `args` and is written as if for a shell.

    With `args`, even an empty list, `command` is one program. Quotes and variables stay as they are, and only Claude
    Code's own placeholders, in braces, are filled in.
    """
    call = handler.invocation
    if not call or not call.is_exec or not call.text.strip():
        return

    def fails(reason: str, status: int = 1) -> str:
        return f"with `args` there is no shell: {reason}, so {handler.failure(status)}"

    if _holds_arguments(call):
        yield Problem(call.node.span, fails("all of `command` is one program's name"), "move the arguments into `args`")
    if any(word.value in ("-c", "-lc", "-e", "-Command") for word in call.words):
        return
    for _, span in _find(call, r"""^["']\$\{?CLAUDE_\w+"""):
        yield Problem(span, fails("the quotes stay in the path"), "drop the quotes")
    for match, span in _find(call, rf"^\$({_PLACEHOLDERS})\b"):
        braced = f"${{{match[1]}}}"
        yield Problem(span, fails(f"`{match[0]}` stays as it is"), f"write `{braced}`", fix=replacement(span, braced))
    for word in call.words[: 2 if is_interpreter(call.text) else 1]:
        if home := re.match(r"(~|\$HOME|\$\{HOME\})(?=/)", word.value):
            status = 2 if word is not call.node and program(call.text) in EXIT_2_IF_MISSING else 1
            yield Problem(
                locate(word, *home.span()),
                fails(f"`{home[0]}` stays as it is", status),
                "write the absolute path, or one command line without `args`",
            )
    for match, span in _find(call, rf"^\$([A-Z][A-Z_]{{3,}}|\{{(?!({_PLACEHOLDERS})\}}|user_config\.)[^}}]+\}})"):
        message = f"with `args` there is no shell, so {code(match[0])} is not expanded"
        remedy = "drop `args` to use a variable, or read the input from stdin"
        yield problem_class(is_total=span.pointer == call.node.pointer)(span, message, remedy)
    for match, span in _find(call, r"^(\|\|?|&&|2?>>?|2>&1)$"):
        message = f"with `args` there is no shell, so `{match[0]}` is passed to the program as an argument"
        yield PartialProblem(span, message, "write one command line without `args`")


def _holds_arguments(call: Invocation) -> bool:
    """Whether `command` is a program and its arguments, and not a path with a blank in it."""
    first, *others = call.text.split()
    found = (call.path(launch) for launch in call.launches if launch.node is call.node)
    if not others or any(path and call.owner.scope.files.kind(path) == FILE for path in found):
        return False
    return bool(not re.search(r"[/\\]", first) or re.search(r"\.\w+$", first) or re.search(r" [-$]", call.text))


def _calls_server(handler: Handler) -> bool:
    return handler.type == "mcp_tool" and not handler.faults


@hook_rule("hook-server-unscoped", ERROR, fixable=True, stops=True, once=True, when=_calls_server)
def hook_server_unscoped(handler: Handler) -> Iterator[Problem]:
    """A plugin's `mcp_tool` handler names the plugin's own server without its prefix.

    The server is connected as `plugin:PLUGIN:SERVER`.
    """
    node, known = handler.node["server"], handler.owner.session.servers.values()
    if not handler.owner.plugin or any(server.id == node.value for server in known):
        return
    for server in known:
        if node.value in (server.name, servers.tool_part(server.id)):
            span = node.extent.find(node.value)
            message = f"the plugin's own server is called {code(server.id)}, so {handler.failure()}"
            yield Problem(span, message, f"write {code(server.id)}", fix=replacement(span, server.id))


@hook_rule("hook-server-misspelled", WARNING, when=_calls_server, unless=[hook_server_unscoped])
def hook_server_misspelled(handler: Handler) -> Iterator[Problem]:
    """An `mcp_tool` handler nearly names one of your servers.

    Unless a user has a server of that name, the handler fails, and a guard lets everything through.
    """
    node, known = handler.node["server"], [server.id for server in handler.owner.session.servers.values()]
    if node.value not in known and (meant := near_miss(node.value.removeprefix("mcp__"), known)):
        message = f"no server here is called {code(node.value)}, so this handler may fail every time"
        yield Problem(node.span, message, f"did you mean {code(meant)}?")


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


COMMAND_RULES = (hook_plugin_variable, hook_placeholder_not_filled, hook_args_without_shell, hook_server_unscoped)
"""What these find comes before any script is looked for."""
