"""What a plugin or a marketplace brings, apart from definitions, hooks and servers."""

from collections.abc import Iterator

from agentlint import paths
from agentlint.capabilities import keys
from agentlint.capabilities.programs import addresses_in, program_of
from agentlint.capabilities.records import GATE, GUARD, LIMIT, OPAQUE, UNJUDGED, WIDENS, Ability, Holder, Move, Why
from agentlint.claude import kinds
from agentlint.claude.capabilities import running
from agentlint.claude.capabilities.abilities import of_hooks
from agentlint.claude.layout.plugins import Marketplace, Plugin
from agentlint.claude.session.session import session_of
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.syntax.json import read_json
from agentlint.syntax.node import Node


def offering(plugin: Plugin, name: str, node: Node) -> Ability:
    """That a marketplace lists a plugin of the repository, or that a project enables it. Its guards depend on that."""
    return Ability(LIMIT, f"the guards of {name}", node, detail=plugin)


def weigh(moves: list[Move], now: Holder | None) -> Iterator[Move]:
    """A plugin that is no longer offered, or no longer on by default, widens access if it has guards."""
    offered = {each.detail.root for each in now.written if isinstance(each.detail, Plugin)} if now else set()
    for move in moves:
        plugin = move.ability.detail
        if isinstance(plugin, Plugin):
            if not move.is_gain and plugin.root not in offered and _has_guards(plugin):
                yield move
        elif move.is_gain and move.ability.key == ("defaultEnabled", False) and now and _has_guards(now.scope):
            yield move._replace(verdict=WIDENS, why=Why("its guards do not run until a user enables it"))
        else:
            yield move


def _has_guards(plugin: Scope) -> bool:
    found = (each for document in plugin.of(kinds.PLUGIN, kinds.HOOKS) for each in of_hooks(document))
    return any(each.aspect in (GUARD, GATE) and not each.dead for each in found)


def local_plugin(id: str, project: Scope) -> Plugin | None:
    """The plugin that `NAME@MARKETPLACE` names, if that marketplace lies in the repository."""
    name, _, market = id.rpartition("@")
    settings = session_of(project).settings
    known = settings.value("extraKnownMarketplaces", market) or settings.value("additionalMarketplaces", market)
    path = (known and known["source"]["path"].text) or "."
    folder = paths.join(project.root, path.removesuffix(".claude-plugin/marketplace.json"))
    for scope in project.workspace.scopes_at(folder) if project.may_read(folder) else ():
        if isinstance(scope, Marketplace) and (known or scope.catalog.root["name"].text == market):
            entries = (entry for entry in scope.catalog.root["plugins"].items if entry["name"].text == name)
            return next(map(scope.plugin_of, entries), None)
    return None


def of_declaration(schema: str, root: Node, scope: Scope) -> Iterator[Ability]:
    """A manifest or a marketplace's entry. The files that it names are documents of their own."""
    yield from running.of_keys(schema, root, scope)
    for inline in root["lspServers"].one_or_many:
        yield from running.of_language_servers(inline, scope)
    for inline in (root["monitors"], root["experimental"]["monitors"]):
        yield from running.of_monitors(inline, scope)
    for bundle in root["mcpServers"].one_or_many:
        if bundle.text and not bundle.text.endswith(".json"):
            version = scope.files.version(path := paths.join(scope.root, bundle.text))
            key = (bundle.text, version if version != path else None)
            yield Ability(OPAQUE, f"mcpServers: {bundle.text}", bundle, key, addresses=addresses_in([bundle.text]))
    for command in root["commands"].entries:
        for tool in command["allowedTools"].items:
            yield Ability(OPAQUE, f"commands.{command.key}.allowedTools: {tool.value}", tool)
        if (content := command["content"].text) and ("!`" in content or "```!" in content or content.startswith("---")):
            yield Ability(OPAQUE, f"commands.{command.key}.content", command["content"], (command.key, content))


def of_catalog(root: Node, scope: Scope) -> Iterator[Ability]:
    yield from keys.abilities("marketplace", root)
    for entry in root["plugins"].items:
        name, source = entry["name"].text, entry["source"]
        plugin = scope.plugin_of(entry) if isinstance(scope, Marketplace) else None
        if plugin:
            yield offering(plugin, str(name), source)
        if plugin and plugin.name != name:  # Under its own name, a plugin answers for itself.
            yield Ability(OPAQUE, f"{name} from {source.value}", source, (name, plugin.name))
        elif source.is_map:
            where = " ".join(string.value for string in source.strings)
            key = (name, keys.canonical(source.value))
            note = "its code is not in this repository"
            yield Ability(OPAQUE, f"{name} from {where}", source, key, note=note, addresses=addresses_in([where]))
        for ability in of_declaration("marketplace.entry", entry, plugin or scope):
            yield ability._replace(text=f"{name}: {ability.text}", key=(name, ability.identity), met_by=())


def of_modules(modules: Node, document: Document) -> Iterator[Ability]:
    scope = document.scope
    for module in modules.strings:
        line = f"node {paths.join(paths.parent(document.path), module.value).removeprefix(scope.root + '/')!r}"
        program = program_of(line, running.folders_of(scope)._replace(working=scope.root))
        yield running.running(Ability(UNJUDGED, f"modules: {module.value}", module), program)


@kept
def of_plugin_folder(plugin: Plugin) -> list[Ability]:
    found = list(running.of_executables(plugin))
    if settings := plugin.read(f"{plugin.root}/settings.json"):
        command = read_json(settings).root["subagentStatusLine"]["command"]
        if command.text:
            ability = Ability(OPAQUE, f"subagentStatusLine: {command.text}", command)
            found.append(running.running(ability, program_of(command.text, running.folders_of(plugin))))
    return found
