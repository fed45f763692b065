"""Whether a handler can start: its placeholders, its syntax and its scripts."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from agentlint.claude import kinds
from agentlint.claude.hooks import launching
from agentlint.claude.hooks.code.unclosed import unclosed
from agentlint.claude.hooks.defects import Cause, Defect
from agentlint.claude.hooks.invocation import PLUGIN, PROJECT, Invocation, locate
from agentlint.claude.launch import program
from agentlint.finding import code
from agentlint.project.files import FILE
from agentlint.source import Span
from agentlint.spelling import near_miss

if TYPE_CHECKING:
    from agentlint.claude.hooks.handler import Handler

_PLACEHOLDERS = f"{PROJECT}|{PLUGIN}|CLAUDE_PLUGIN_DATA"
_INPUT = r"(?:tool|input|file|args|event|prompt|session|command)[\w.]*"
_FROM_STDIN = "read the JSON on stdin, as in `jq -r .tool_input.file_path`"


def defects(handler: "Handler") -> list[Defect]:
    """Only the first: what comes after it is never reached."""
    if handler.type == "mcp_tool":
        return list(_server(handler))
    call = handler.invocation
    if not call:
        return []
    if not call.text.strip():
        return [Defect(Cause.SYNTAX, call.node.span, "the command is empty, so this handler fails", "write a command")]
    for find in (_plugin_variables, _options, _exec_form if call.is_exec else _shell_form, launching.defects):
        if found := next(find(handler, call), None):
            return [found]
    return []


def _find(call: Invocation, pattern: str) -> Iterator[tuple[re.Match[str], Span]]:
    for word in call.words:
        for match in re.finditer(pattern, word.value):
            yield match, locate(word, *match.span())


def _server(handler: "Handler") -> Iterator[Defect]:
    from agentlint.claude.mcp import servers

    node, owner = handler.node["server"], handler.owner
    known = {server.id: server for server in servers.names(owner.plugin or owner.scope).values()}
    if node.value in known:
        return
    scoped = (name for name, server in known.items() if node.value in (server.name, servers.tool_part(name)))
    if owner.plugin and (meant := next(scoped, None)):
        message = f"the plugin's own server is called {code(meant)}, so {launching.failure(handler)}"
        yield Defect(Cause.SERVER, node.extent.find(node.value), message, f"write {code(meant)}", meant)
    elif meant := near_miss(node.value.removeprefix("mcp__"), known):
        message = f"no server here is called {code(node.value)}, so this handler may fail every time"
        yield Defect(Cause.UNFAMILIAR_NAME, node.span, message, f"did you mean {code(meant)}?", is_fatal=False)


def _plugin_variables(handler: "Handler", call: Invocation) -> Iterator[Defect]:
    kind = handler.owner.document.kind
    if kind in (kinds.HOOKS, kinds.PLUGIN, kinds.MARKETPLACE) or "CLAUDE_PLUGIN_" not in handler.command:
        return
    has_root = kind is kinds.SKILL or (
        kind is kinds.COMMAND and (handler.owner.plugin or handler.owner.scope.is_collection)
    )
    pattern = "CLAUDE_PLUGIN_DATA" if has_root else "CLAUDE_PLUGIN_(?:ROOT|DATA)"
    # Claude Code refuses the braced form on sight. The other is merely empty, which matters at the start of a path.
    for match, span in _find(call, rf'\$\{{({pattern})\}}|\$({pattern})(?="?/)'):
        if match[1] or not (f"{match[2]}=" in call.text or match[2] in handler.owner.env):
            name = match[1] or match[2]
            effect = launching.failure(handler) if name == PLUGIN or match[1] else "the path starts at `/`"
            message = f"`{name}` is set only for a plugin's hooks, so {effect}"
            yield Defect(Cause.PLUGIN_VARIABLE, span, message, f"start the path with `${{{PROJECT}}}`")


def _options(handler: "Handler", call: Invocation) -> Iterator[Defect]:
    plugin = handler.owner.plugin
    for match, span in _find(call, r"\$\{user_config\.(\w+)\}") if "user_config" in handler.command else ():
        if not call.is_exec:
            effect = launching.failure(handler, 1 if plugin else 2)
            message = f"{code(match[0])} is refused in a shell command, so {effect}"
            remedy = f"pass it in `args`, or read {code('$CLAUDE_PLUGIN_OPTION_' + match[1].upper())}"
            yield Defect(Cause.NOT_SUBSTITUTED, span, message, remedy)
        elif plugin and not plugin.field("userConfig", match[1]):
            message = f"the plugin has no option {code(match[1])}, so {launching.failure(handler)}"
            yield Defect(Cause.NOT_SUBSTITUTED, span, message, "declare it under `userConfig` in plugin.json")


def _exec_form(handler: "Handler", call: Invocation) -> Iterator[Defect]:
    def defect(span: Span, reason: str, remedy: str, meant: str | None = None) -> Defect:
        message = f"with `args` there is no shell: {reason}, so {launching.failure(handler)}"
        return Defect(Cause.EXEC_FORM, span, message, remedy, meant)

    first, *others = call.text.split()
    paths = (call.path(launch) for launch in call.launches if launch.node is call.node)
    is_file = any(path and handler.owner.scope.files.kind(path) == FILE for path in paths)
    has_arguments = not re.search(r"[/\\]", first) or re.search(r"\.\w+$", first) or re.search(r" [-$]", call.text)
    if others and has_arguments and not is_file:
        yield defect(call.node.span, "all of `command` is one program's name", "move the arguments into `args`")
    if any(word.value in ("-c", "-lc", "-e", "-Command") for word in call.words):
        return
    for _, span in _find(call, r"""^["']\$\{?CLAUDE_\w+"""):
        yield defect(span, "the quotes stay in the path", "drop the quotes")
    for match, span in _find(call, rf"^\$({_PLACEHOLDERS})\b"):
        yield defect(span, f"`{match[0]}` stays as it is", f"write `${{{match[1]}}}`", f"${{{match[1]}}}")
    for match, span in _find(call, rf"^\$([A-Z][A-Z_]{{3,}}|\{{(?!({_PLACEHOLDERS})\}}|user_config\.)[^}}]+\}})"):
        message = f"with `args` there is no shell, so {code(match[0])} is not expanded"
        remedy = "drop `args` to use a variable, or read the input from stdin"
        yield Defect(Cause.EXEC_FORM, span, message, remedy, is_fatal=span.pointer == call.node.pointer)
    for match, span in _find(call, r"^(\|\|?|&&|2?>>?|2>&1)$"):
        message = f"with `args` there is no shell, so `{match[0]}` is passed to the program as an argument"
        yield Defect(Cause.EXEC_FORM, span, message, "write one command line without `args`", is_fatal=False)


def _shell_form(handler: "Handler", call: Invocation) -> Iterator[Defect]:
    script = call.line and call.line.shell
    if not script:
        return
    effect = launching.failure(handler, status=2)
    for match in re.finditer(rf"\$\{{(?=\w+\.){_INPUT}\}}|\$?\{{\{{ ?{_INPUT} ?\}}\}}", call.text):
        span = locate(call.node, *match.span())
        if "{{" in match[0]:
            message = f"{code(match[0])} is not filled in, so the command gets it as it stands"
            yield Defect(Cause.NOT_SUBSTITUTED, span, message, _FROM_STDIN, is_fatal=False)
        elif not any(
            node.start_byte < match.start() < node.end_byte for node in script.nodes("raw_string", "heredoc_body")
        ):
            message = f"{code(match[0])} is not filled in, and the shell refuses it, so {effect}"
            yield Defect(Cause.NOT_SUBSTITUTED, span, message, _FROM_STDIN)
    if missing := unclosed(script):
        yield Defect(Cause.SYNTAX, call.node.span, f"the command lacks {missing}, so {effect}", f"add {missing}")
    for command in call.commands:
        for word in command.words[: 1 + (program(command.name or "") in ("bash", "sh", "python", "node"))]:
            if not word.computed and (literal := re.match(rf"\$\{{?(?:{PROJECT}|{PLUGIN})\}}?(?=/)", word.value)):
                message = f"these quotes keep `{literal[0]}` from being expanded, so the script is not found"
                yield Defect(
                    Cause.NOT_SUBSTITUTED, locate(call.node, word.start, word.end), message, "use double quotes"
                )
