"""Variables in a server's entry that reach the server as written."""

import re
from collections.abc import Iterator

from agentlint.claude import facts, launch
from agentlint.claude.mcp.servers import Server, ServerOwner
from agentlint.claude.plugins.plugin import options
from agentlint.claude.settings.merged import merged_settings
from agentlint.finding import Problem, code
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.syntax.node import Node

rule = RuleGroup("mcp")
# Without braces, only a whole word in capitals is taken for a variable: a password may hold a `$` too.
_PLACEHOLDER = (
    r"\$\{(?P<braced>(?:[^{}]|\$?\{[^{}]{0,200}\}){1,300})\}|\{env:(?P<foreign>\w+)\}"
    r"|(?<![^\s=:/@,])(?:\$(?P<bare>[A-Z_][A-Z0-9_]++)\b|%(?P<windows>[A-Z_]{3,}+)%|\$\([a-z][^()]{1,200}\))"
)
_PROJECT = "${CLAUDE_PROJECT_DIR:-.}"


def _values(server: Server) -> Iterator[tuple[str, Node]]:
    """Each string in which variables may be filled in, with its field."""
    if server.violations:
        return
    for field in ("url", "headers") if server.is_remote else ("command", "args", "env"):
        yield from ((field, node) for node in server.node[field].strings)


def _spelling(server: Server, name: str) -> str:
    """How this server has to ask for a variable."""
    return _PROJECT if name == "CLAUDE_PROJECT_DIR" and server.owner is not ServerOwner.PLUGIN else f"${{{name}}}"


def _flaw(server: Server, field: str, found: re.Match[str]) -> tuple[str, str | None] | None:
    """Why a placeholder stays as written, and what to write in its place if that is clear."""
    known, braced = facts.load("mcp"), found["braced"] or ""
    plain = re.fullmatch(r"(\w+|user_config\.[\w-]+)(:-[^{]*)?", braced)
    name = plain[1] if plain else found["bare"] or found["windows"] or found["foreign"] or ""
    if name in known["editor_folders"]:
        return "belongs to an editor", _spelling(server, "CLAUDE_PROJECT_DIR")
    if name in known["editor_variables"] or re.match(r"(env|input|config|command|localEnv):\w|\{", braced):
        variable = "HOME" if name == "userHome" else None
        if braced.startswith("env:"):
            variable = braced.removeprefix("env:")
        return "belongs to another product", variable and _spelling(server, variable)
    is_plugins = name.startswith(("CLAUDE_PLUGIN_", "user_config.")) and not (plain and plain[2])
    if is_plugins and server.owner is not ServerOwner.PLUGIN:
        return "is filled in only for a plugin's server", None
    if field == "args" and server.has_shell:
        return None
    if server.owner is ServerOwner.AGENT and field != "headers":
        return "is not expanded in an agent's own server", None
    if not plain:
        meant = _spelling(server, name) if name else re.sub(r"^(\$\{\w+):?[-=](?!.*\$)", r"\1:-", found[0])
        return "is neither `${NAME}` nor `${NAME:-default}`", meant if meant != found[0] else None
    return ("is not set yet", _PROJECT) if not plain[2] and _spelling(server, name) == _PROJECT else None


@rule("server-variable-literal", ERROR, fixable=True)
def server_variable_literal(server: Server) -> Iterator[Problem]:
    """A variable in a server's entry is in a form or a place in which Claude Code does not expand it.

    Only `${NAME}` and `${NAME:-default}` work, and in an agent's own server only in `headers`. A project's `.mcp.json`
    needs `${CLAUDE_PROJECT_DIR:-.}`, with the default. Arguments that a shell reads are left alone.
    """
    for field, node in _values(server):
        for found in re.finditer(_PLACEHOLDER, node.value):
            if flaw := _flaw(server, field, found):
                why, meant = flaw
                remedy = f"write {code(meant)}" if meant else "use `${NAME}` from the environment, or a plain path"
                if server.owner is ServerOwner.AGENT and field != "headers":
                    meant, remedy = (
                        None,
                        "define the server in `.mcp.json` and name it here, or write out what is no secret",
                    )
                message = f"{code(found[0])} {why}, so it is passed on as written"
                fix = edits.respell(node.span, found[0], meant) if meant else None
                yield Problem(node.span.find(found[0]), message, remedy, fix=fix)
                break


@rule("server-default-wins", ERROR, fixable=True)
def server_default_wins(server: Server) -> Iterator[Problem]:
    """A plugin's server gives `${CLAUDE_PLUGIN_ROOT}` a default.

    Only the plain form is filled in. With `:-`, the variable counts as unset even inside `sh -c`, and the default
    stands where the plugin's folder was meant.
    """
    for _, node in _values(server) if server.plugin and not server.serves_project_too else ():
        if found := re.search(r"\$\{CLAUDE_PLUGIN_ROOT:-[^{}]*+\}", node.value):
            message = f"{code(found[0])} always gives its default, never the plugin's folder"
            fix = edits.respell(node.span, found[0], "${CLAUDE_PLUGIN_ROOT}")
            yield Problem(node.span.find(found[0]), message, "write `${CLAUDE_PLUGIN_ROOT}`", fix=fix)


@rule("server-variable-unset", WARNING)
def server_variable_unset(server: Server) -> Iterator[Problem]:
    """A local server uses a variable that only its own `env`, or the `env` of the project's settings, defines.

    Neither counts as the entry is expanded. Unless the user's environment has the variable too, it stays as written.
    """
    if server.is_remote or server.owner is ServerOwner.AGENT:
        return
    session_env = merged_settings(server.document.scope).env if server.owner is ServerOwner.PROJECT else {}
    for field, node in _values(server):
        for name in re.findall(r"\$\{(\w++)\}", "" if field == "args" and server.has_shell else node.value):
            own = server.node["env"][name].text
            if own is not None and f"${{{name}" not in own and name not in ("PATH", "HOME"):
                where = "the server's own `env`"
            elif name in session_env:
                where = "the `env` of the project's settings"
            else:
                continue
            message = f"{where} does not count here, so `${{{name}}}` stays as written unless the user has set it"
            yield Problem(node.span.find(f"${{{name}}}"), message, f"give it a default: `${{{name}:-value}}`")
            break


@rule("server-option-undeclared", ERROR)
def server_option_undeclared(server: Server) -> Iterator[Problem]:
    """A plugin's server uses a `${user_config.KEY}` that the manifest does not declare.

    Claude Code drops the server. Without any `userConfig`, the server gets the text as written.
    """
    plugin = server.plugin
    for _, node in _values(server):
        for key in re.findall(r"\$\{user_config\.([^{}]++)\}", node.value):
            if plugin and key not in options(plugin):
                effect = "this server is dropped" if plugin.field("userConfig") else "it is passed on as written"
                remedy = "give the default under `userConfig`" if ":-" in key else "declare it in plugin.json"
                span = node.span.find(f"${{user_config.{key}}}")
                yield Problem(span, f"`userConfig` declares no {code(key)}, so {effect}", remedy)
                return


def _tildes(server: Server, *, in_script: bool) -> Iterator[Node]:
    script = launch.script_at([word.value for word in server.words])
    run = {word.pointer for index, word in enumerate(server.words) if index in (0, script)}
    for field, node in _values(server):
        is_expanded = field == "args" and server.has_shell
        if node.value.startswith("~/") and not is_expanded and (node.pointer in run) == in_script:
            yield node


def _tilde(server: Server, node: Node, consequence: str) -> Problem:
    is_agents = server.owner is ServerOwner.AGENT
    fix = None if is_agents else edits.respell(node.span, "~", "${HOME}")
    remedy = "write the whole path" if is_agents else "write `${HOME}`"
    return Problem(node.span, f"`~` is not expanded, so {consequence}", remedy, fix=fix)


@rule("server-tilde-path", ERROR, fixable=True)
def server_tilde_path(server: Server) -> Iterator[Problem]:
    """The program or script of a server is named from `~`, which only a shell expands."""
    return (_tilde(server, node, "this server fails to start") for node in _tildes(server, in_script=True))


@rule("server-tilde-argument", WARNING, fixable=True)
def server_tilde_argument(server: Server) -> Iterator[Problem]:
    """An argument or a variable of a server starts with `~`.

    The server gets it as written. Some servers expand it themselves, and the others take it for a folder called `~`.
    """
    return (_tilde(server, node, "the server has to do that itself") for node in _tildes(server, in_script=False))
