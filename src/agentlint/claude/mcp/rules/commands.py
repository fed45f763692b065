"""What a valid entry runs or connects to, where that must fail."""

import re
from collections.abc import Iterator
from itertools import pairwise

from agentlint import paths
from agentlint.claude import facts, launch
from agentlint.claude.mcp.servers import Server, ServerOwner
from agentlint.finding import Problem, code
from agentlint.keeping import kept
from agentlint.project.files import FILE
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup, hardening
from agentlint.syntax.node import Node

rule = RuleGroup("mcp")
_PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}"


def _locate(server: Server, text: str) -> str | None:
    """The place in the repository that a path names as the server starts. None where that cannot be told."""
    scope = server.document.scope
    if server.plugin:
        root, rest = server.plugin.root, text.removeprefix(_PLUGIN_ROOT + "/")
        is_known = rest != text
    else:
        root = scope.root
        rest = text.removeprefix("${CLAUDE_PROJECT_DIR:-.}/") if server.owner is ServerOwner.PROJECT else text
        is_known = server.owner is not ServerOwner.PLUGIN and not scope.is_collection
    return paths.join(root, rest) if is_known and _is_relative(rest) else None


def _is_relative(text: str) -> bool:
    return bool(text) and not re.search(r"^[/~-]|[$%\\:<{]", text)


def _exists(server: Server, path: str | None) -> bool:
    return path is not None and server.document.scope.files.entry(path) is not None


def _script(server: Server) -> Node | None:
    index = None if _joined(server) else launch.script_at([word.value for word in server.words])
    return None if index is None else server.words[index]


@kept
def _joined(server: Server) -> Node | None:
    """The command, or the first argument of a well-known program, where it holds several words and is no path."""
    for index, word in enumerate(server.words[:2]):
        parts = re.sub(r"\$\{[^{}]*+\}", "$", word.value).split()
        if len(parts) < 2 or _exists(server, _locate(server, word.value)):
            continue
        has_option = any(re.match(r"--?\w", part) for part in parts)
        if index == 0:
            is_bare = not re.search(r"[/\\$]", parts[0])
            if is_bare or has_option or launch.is_launcher(parts[0]) or launch.is_script(parts[0]):
                return word
        elif has_option or parts[0] == "run" or launch.is_script(parts[0]):
            # A short option may take the rest as its value, as Python's `-W ignore` does.
            is_one_value = "=" in parts[0] or re.match(r"-[^-muy]", parts[0])
            return word if launch.is_launcher(server.words[0].value) and not is_one_value else None
    return None


@rule("arguments-not-split", ERROR)
def arguments_not_split(server: Server) -> Iterator[Problem]:
    """A server's `command`, or its first argument, holds several words.

    No shell reads them. `npx -y notes` is looked up as one program, and the server fails.
    """
    if word := _joined(server):
        role = "the name of one program" if word.key == "command" else "one argument"
        message = f"{code(word.value)} is taken as {role}, so this server fails to start"
        yield Problem(word.span, message, "give each argument as an item of `args`")


@rule("option-joined-to-value", WARNING)
def option_joined_to_value(server: Server) -> Iterator[Problem]:
    """An item of a server's `args` holds an option and its value, such as `--port 3000`.

    The program gets them as one argument, which few programs accept.
    """
    for before, word in pairwise([] if server.has_shell or _joined(server) else server.words):
        is_value = before.value.lower().endswith(("args", "flags", "options", "opts"))
        if re.match(r"--?[A-Za-z][\w-]*+ \S", word.value) and not is_value:
            yield Problem(word.span, f"{code(word.value)} reaches the program as one argument", "split it into items")


def _in_plugin(server: Server) -> list[Node]:
    """The words that name one of the plugin's own files by a relative path."""
    if not server.plugin or server.has_shell or _joined(server):
        return []
    plugin, known, script = server.plugin, facts.load("mcp"), _script(server)
    if any(_PLUGIN_ROOT in b.value for a, b in pairwise(server.words) if a.value in known["folder_options"]):
        return []
    found = []
    for before, word in zip([None, *server.words], server.words, strict=False):
        path = paths.join(plugin.root, word.value)
        kind = plugin.files.kind(path) if _is_relative(word.value) and path != plugin.root else None
        if script and word.pointer == script.pointer:
            is_own = kind is not None or word.value.removeprefix("./").startswith(("dist/", "build/"))
        elif before and before.value in known["folder_options"]:
            is_own = kind is not None
        else:
            is_own = kind == FILE and (word.value.startswith("./") or launch.is_script(word.value))
        if is_own:
            found.append(word)
    return found


def needs_cwd(server: Server) -> Node | None:
    """The script that is there only from the server's `cwd`."""
    folder, script = server.node["cwd"].text, _script(server)
    if not folder or not script or not _is_relative(script.value) or _exists(server, _locate(server, script.value)):
        return None
    is_there = _exists(server, _locate(server, f"{folder}/{script.value}"))
    return script if is_there or (server.plugin and folder.startswith(_PLUGIN_ROOT)) else None


@rule("server-cwd-ignored", ERROR)
def server_cwd_ignored(server: Server) -> Iterator[Problem]:
    """A server's script is named from its `cwd`.

    Claude Code ignores `cwd`, in plugins too. Every server starts in the user's project.
    """
    if script := needs_cwd(server):
        whole = f"{str(server.node['cwd'].text).rstrip('/')}/{script.value.removeprefix('./')}"
        message = f"`cwd` is ignored, so {code(script.value)} is not found and this server fails to start"
        yield Problem(server.node["cwd"].key_span, message, f"name the script as {code(whole)}")


@rule("server-path-relative", ERROR, fixable=True)
def server_path_relative(server: Server) -> Iterator[Problem]:
    """A plugin's server names one of the plugin's files by a relative path.

    The server starts in the user's project, where the file is not.
    """
    is_the_projects = server.serves_project_too and not (server.plugin and server.plugin.manifest)
    for word in [] if needs_cwd(server) or is_the_projects else _in_plugin(server)[:1]:
        whole = f"{_PLUGIN_ROOT}/{word.value.removeprefix('./')}"
        message = f"a plugin's server starts in the user's project, so {code(word.value)} is not found"
        if server.serves_project_too:
            yield Problem(word.span, message, f"give the plugin its own entry in plugin.json, with {code(whole)}")
        else:
            yield Problem(word.span, message, f"write {code(whole)}", fix=edits.set_value(word, whole))


@rule("server-script-not-found", ERROR)
def server_script_not_found(server: Server) -> Iterator[Problem]:
    """The file that a server runs does not exist.

    What git ignores, and what lies in a folder such as `dist/` or `node_modules/`, may be built and is left alone.
    """
    script = None if needs_cwd(server) else _script(server)
    if script and (path := _locate(server, script.value)) and launch.is_missing(server.document.scope, path):
        message = f"{code(script.value)} does not exist, so this server fails to start"
        yield Problem(script.span, message, launch.remedy(server.document.scope, path))


@rule("server-not-executable", ERROR)
def server_not_executable(server: Server) -> Iterator[Problem]:
    """A server's `command` is a file without the run bit."""
    for command in server.words[:1]:
        path = _locate(server, command.value) if "/" in command.value else None
        if path and launch.lacks_run_bit(server.document.scope, path) and not path.endswith((".exe", ".cmd", ".bat")):
            message = f"{code(paths.name(path))} is not executable, so this server fails to start"
            yield Problem(
                command.span, message, "run `chmod +x` on it and commit that, or start it with its interpreter"
            )


@rule("server-url-without-scheme", ERROR)
def server_url_without_scheme(server: Server) -> Iterator[Problem]:
    """A server's `url` does not start with `https://` or the like.

    The server loads and then fails to connect. An empty `url` is a placeholder, and is left alone.
    """
    url = server.target.strip() if server.is_remote and not server.violations else ""
    if url and not re.match(r"(?i)(https?|wss?):|[$%{<]|[a-z]*\$", url):
        scheme = "wss://" if server.transport == "ws" else "https://"
        message = "`url` has no scheme that Claude Code can use, so this server fails to connect"
        yield Problem(server.node["url"].span, message, f"start it with `{scheme}`")


@hardening("unpinned-server", WARNING)
def unpinned_server(server: Server) -> Iterator[Problem]:
    """A server is run with `npx` or `uvx` from a package without an exact version.

    Each start may download and run code that nobody on the team has seen.
    """
    texts, runners = [word.value for word in server.words], facts.load("mcp")["runners"]
    start = next((index + 1 for index, text in enumerate(texts[:3]) if launch.program(text) in runners), len(texts))
    if {"--no", "--no-install", "--offline"} & set(texts) or launch.script_at(texts):
        return
    for before, word in pairwise(server.words[start - 1 :]):
        package = word.value.removeprefix("--from=").removeprefix("--package=")
        if not package.startswith("-") and before.value not in facts.load("mcp")["runner_options"]:
            if not re.search(r"^[./$~]|(@|==)v?\d+\.\d+\.\d|==\d|[@#][0-9a-f]{40}|@\$", package):
                yield Problem(word.span, f"{code(package)} has no exact version", "pin it, as in `name@1.2.3`")
            return
