"""What runs unasked, apart from hooks: servers, a plugin's programs, and the variables that steer them."""

import re
from collections.abc import Callable, Iterator

from agentlint import paths
from agentlint.capabilities import keys
from agentlint.capabilities.programs import Folders, Program, addresses_in, program_at, program_of, spelled
from agentlint.capabilities.records import LIMIT, OPAQUE, PROGRAM, SERVER, VARIABLE, Ability
from agentlint.claude import facts
from agentlint.claude.layout.projects import Project
from agentlint.claude.mcp.servers import Server
from agentlint.claude.settings.environment import redirection
from agentlint.project.files import FOLDER
from agentlint.project.scope import Scope
from agentlint.syntax.node import Node

_OFF = ("", "0", "false", "no", "off", "null")


def folders_of(scope: Scope, skill_folder: str | None = None) -> Folders:
    """Where the commands of a project, a plugin or one of their skills find their files."""
    variables = {
        "CLAUDE_SKILL_DIR": skill_folder,
        "CLAUDE_PLUGIN_ROOT": scope.root if scope.is_plugin else skill_folder,
    }
    working, own = None, scope.root if scope.is_plugin else skill_folder or ""
    if isinstance(scope, Project):
        working = variables["CLAUDE_PROJECT_DIR"] = scope.root
        own = scope.claude_folder
    return Folders(scope, working, tuple((name, folder) for name, folder in variables.items() if folder), own)


def running(ability: Ability, *programs: Program) -> Ability:
    """The ability with the code that it runs."""
    return ability._replace(
        key=(ability.key, *(program.key for program in programs)),
        files={path: digest for program in programs for path, digest in program.files.items()},
        addresses=[*ability.addresses, *(address for program in programs for address in program.addresses)],
    )


def of_keys(schema: str, root: Node, scope: Scope, counts: Callable[[Node], bool] = bool) -> Iterator[Ability]:
    """Those of the classed keys, each command with its code."""
    for ability in keys.abilities(schema, root, counts=counts):
        if ability.aspect is PROGRAM and ability.node and ability.node.text:
            named = ability._replace(key=ability.text.partition(":")[0])
            yield running(named, program_of(ability.node.text, folders_of(scope)))
        else:
            yield ability


def of_server(server: Server) -> Ability:
    """Its key is its name, then what it does. A new variable can change what runs, and a new header what is sent."""
    node, folders = server.node, folders_of(server.plugin or server.document.scope)
    ignored = "env" if server.is_remote else "url"
    given = frozenset(each.key for each in keys.abilities("mcp.server", node) if each.text != ignored)
    transport = server.transport.removeprefix("streamable-")
    modules_in = f"PYTHONPATH={spelled([path])} " if (path := node["env"]["PYTHONPATH"].text) else ""
    lines = [modules_in + spelled(word.value for word in server.words), node["headersHelper"].text or ""]
    programs = [program_of(line, folders) for line in lines if line]
    programs += filter(None, (_loaded_by(variable, folders) for variable in node["env"].entries))
    names = [entry.key for key in ("env", "headers") for entry in node[key].entries]
    ability = running(Ability(SERVER, f"{server.name}: {server.target}", node, (transport, given)), *programs)
    return ability._replace(
        key=(server.name, ability.key),
        note=f"it is given {', '.join(f'`{name}`' for name in names)}" if names else "",
        dead=server.absence,
        addresses=[*ability.addresses, *addresses_in([server.target])],
        detail=server,
    )


def of_language_servers(servers: Node, scope: Scope) -> Iterator[Ability]:
    given: dict[str | int, list[object]] = {}
    for ability in keys.abilities("lsp", servers):
        if ability.node:
            name, key = ability.node.pointer[len(servers.pointer) :][:2]
            given.setdefault(name, []).append((key, keys.canonical(ability.node.value)))
    for server in servers.entries:
        if server["command"].text:
            words = [word.text or "" for word in (server["command"], *server["args"].items)]
            programs = [program_of(spelled(words), folders_of(scope))]
            programs += filter(None, (_loaded_by(variable, folders_of(scope)) for variable in server["env"].entries))
            yield running(
                Ability(PROGRAM, " ".join(words), server["command"], frozenset(given.get(server.key, ()))), *programs
            )


def of_monitors(monitors: Node, scope: Scope) -> Iterator[Ability]:
    for monitor in monitors.items:
        if line := monitor["command"].text:
            when = monitor["when"].text or "always"
            ability = running(Ability(PROGRAM, line, monitor["command"]), program_of(line, folders_of(scope)))
            yield ability._replace(key=(ability.key, when), met_by=[(ability.key, "always")])


def of_executables(plugin: Scope) -> Iterator[Ability]:
    """A file in `bin/` can take the place of a command that a rule approves."""
    for path in _files_in(plugin, f"{plugin.root}/bin"):
        name = paths.relative(path, plugin.root)
        ability = Ability(PROGRAM, name, key=name, note="it is put on the PATH of Bash commands")
        yield running(ability, program_at(path, folders_of(plugin)))


def _files_in(scope: Scope, folder: str) -> list[str]:
    names = sorted(scope.files.entries(folder)) if scope.may_read(scope.files.real(folder)) else []
    found = (f"{folder}/{name}" for name in names if not name.endswith(".md") and not name.startswith("."))
    return [path for path in found if scope.files.kind(path) != FOLDER]


def is_harmless(variable: str) -> bool:
    safe = facts.load("permissions")["variables"]
    return _is_among(variable, "harmless") or variable in safe["safe"] or variable in safe["locale"]


def of_variable(node: Node, scope: Scope) -> Iterator[Ability]:
    """An entry of the settings' `env`. Only its name is ever quoted."""
    name, value = node.key, keys.canonical(node.value) if node.text is None else node.text
    if _is_among(name, "limits"):
        if value.lower() not in _OFF:
            yield Ability(LIMIT, f"env.{name}", node)
        return
    effect = redirection(name, value)
    note = f"it {effect}" if effect else ""
    ability = Ability(VARIABLE, name, node, (name, value), note=note, addresses=addresses_in([value]))
    if program := _loaded_by(node, folders_of(scope)):
        ability = running(
            ability._replace(aspect=OPAQUE, text=f"env.{name}", note=note or "it names code to run"), program
        )
    elif name == "PATH":
        folders = (paths.join(scope.root, each) for each in value.split(":") if not each.startswith(("/", "~", "$")))
        found = (path for folder in folders for path in _files_in(scope, folder))
        ability = running(ability, *(program_at(path, folders_of(scope)) for path in found))
    yield ability


def _loaded_by(variable: Node, folders: Folders) -> Program | None:
    return program_of(str(variable.value), folders) if _is_among(variable.key, "code") else None


def _is_among(name: str, group: str) -> bool:
    return any(re.fullmatch(pattern, name) for pattern in facts.load("capabilities")["env"][group])
