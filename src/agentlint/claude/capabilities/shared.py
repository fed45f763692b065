"""What a project, a plugin or a marketplace gives the whole session."""

import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.capabilities import keys
from agentlint.capabilities.programs import addresses_in, program_of
from agentlint.capabilities.records import GATE, GRANT, GUARD, LIMIT, OPAQUE, UNJUDGED, Ability
from agentlint.claude import hooks, kinds
from agentlint.claude.capabilities import running
from agentlint.claude.capabilities.abilities import of_approved_scripts, of_hooks
from agentlint.claude.capabilities.rules import of_rules
from agentlint.claude.layout.plugins import Marketplace, Plugin
from agentlint.claude.mcp import servers
from agentlint.claude.session.session import session_of
from agentlint.claude.settings.settings import Settings, settings_of
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.syntax.json import read_json
from agentlint.syntax.node import Node, Pointer

# From the one that offers a skill least. Without an entry it is offered in full.
_SKILL_OVERRIDES = ["off", "user-invocable-only", "name-only"]


def of_documents(documents: list[Document], scope: Scope) -> Iterator[Ability]:
    yield from _of_settings([settings_of(each) for each in reversed(documents) if each.kind is kinds.SETTINGS], scope)
    for document in documents:
        root = document.root
        yield from map(running.of_server, servers.servers(document))
        yield from of_hooks(document)
        if document.kind is kinds.LSP:
            yield from running.of_language_servers(root, scope)
        elif document.kind is kinds.MONITORS:
            yield from running.of_monitors(root, scope)
        elif document.kind is kinds.HOOKS:
            yield from _of_modules(root["modules"], document)
        elif document.kind is kinds.PLUGIN:
            yield from _of_declaration("plugin", root, scope)
        elif document.kind is kinds.MARKETPLACE:
            yield from _of_catalog(root, scope)
    if isinstance(scope, Plugin):
        yield from _of_plugin_folder(scope)


def _of_settings(files: list[Settings], scope: Scope) -> Iterator[Ability]:
    """The strongest file comes first. Lists add up, and any other value replaces those of weaker files."""
    taken: set[Pointer] = set()
    for file in files:

        def counts(node: Node, file: Settings = file) -> bool:
            """Whether it takes effect. It is then no longer open to the weaker files."""
            if node.pointer in taken or not all(
                file.get(*map(str, node.pointer[:end])) for end in (1, len(node.pointer))
            ):
                return False
            if not (node.is_list or node.is_map):
                taken.add(node.pointer)
            return True

        def run(ability: Ability, line: str) -> Ability:
            name = ability.text.partition(":")[0]
            return running.running(ability._replace(key=name), program_of(line, running.folders_of(scope)))

        yield from of_rules(file.written, file.refusal)
        if file.refusal:
            continue
        yield from of_approved_scripts(file.written, scope)
        yield from keys.abilities("settings", file.root, counts=counts, run=run)
        for event in file.root["hooks"].entries:
            if not hooks.is_event(event.key) and event.items:
                yield Ability(
                    OPAQUE, f"hooks.{event.key}", event, keys.canonical(event.value), note="this is no known event"
                )
        if (switch := file.root["disableAllHooks"]) and counts(switch) and switch.value:
            yield Ability(OPAQUE, "disableAllHooks", switch, note="it stops the guards of the user and of plugins too")
        for variable in filter(counts, file.root["env"].entries):
            yield from running.of_variable(variable, scope, is_read=variable.key in _words_of_guards(scope))
        for override in filter(counts, file.root["skillOverrides"].entries):
            if override.text in _SKILL_OVERRIDES:
                stricter = [(override.key, each) for each in _SKILL_OVERRIDES[: _SKILL_OVERRIDES.index(override.text)]]
                text = f"skillOverrides.{override.key}: {override.text}"
                yield Ability(LIMIT, text, override, (override.key, override.text), stricter)
        for switch in filter(counts, file.root["enabledPlugins"].entries):
            yield from _of_switch(switch, scope)


@kept
def _words_of_guards(scope: Scope) -> set[str]:
    """The variables that the guards of a project may read are among them."""
    found = (each for document in scope.documents for each in of_hooks(document) if each.aspect in (GUARD, GATE))
    sources = (scope.read(path) for path in {path: None for each in found for path in each.files})
    return {word for source in sources if source for word in re.findall(r"\b[A-Z][A-Z0-9_]+\b", source.text)}


def _of_switch(switch: Node, scope: Scope) -> Iterator[Ability]:
    if switch.value is False:
        yield Ability(LIMIT, f"enabledPlugins.{switch.key}: false", switch)
        return
    yield Ability(GRANT, f"enabledPlugins: {switch.key}", switch)
    if (plugin := local_plugin(switch.key, scope)) and _has_guards(plugin):
        yield Ability(LIMIT, f"the guards of {switch.key}", switch)


@kept
def _has_guards(plugin: Plugin) -> bool:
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


def _of_declaration(schema: str, root: Node, scope: Scope) -> Iterator[Ability]:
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


def _of_catalog(root: Node, scope: Scope) -> Iterator[Ability]:
    yield from keys.abilities("marketplace", root)
    for entry in root["plugins"].items:
        name, source = entry["name"].text, entry["source"]
        plugin = scope.plugin_of(entry) if isinstance(scope, Marketplace) else None
        if plugin and _has_guards(plugin):
            yield Ability(LIMIT, f"the guards of {name}", source)
        if plugin and plugin.name != name:  # Under its own name, a plugin answers for itself.
            yield Ability(OPAQUE, f"{name} from {source.value}", source, (name, plugin.name))
        elif source.is_map:
            where = " ".join(string.value for string in source.strings)
            key = (name, keys.canonical(source.value))
            note = "its code is not in this repository"
            yield Ability(OPAQUE, f"{name} from {where}", source, key, note=note, addresses=addresses_in([where]))
        for ability in _of_declaration("marketplace.entry", entry, plugin or scope):
            yield ability._replace(text=f"{name}: {ability.text}", key=(name, ability.identity), met_by=())


def _of_modules(modules: Node, document: Document) -> Iterator[Ability]:
    scope = document.scope
    for module in modules.strings:
        line = f"node {paths.join(paths.parent(document.path), module.value).removeprefix(scope.root + '/')!r}"
        program = program_of(line, running.folders_of(scope)._replace(working=scope.root))
        yield running.running(Ability(UNJUDGED, f"modules: {module.value}", module), program)


@kept
def _of_plugin_folder(plugin: Plugin) -> list[Ability]:
    found = list(running.of_executables(plugin))
    if settings := plugin.read(f"{plugin.root}/settings.json"):
        command = read_json(settings).root["subagentStatusLine"]["command"]
        if command.text:
            ability = Ability(OPAQUE, f"subagentStatusLine: {command.text}", command)
            found.append(running.running(ability, program_of(command.text, running.folders_of(plugin))))
    return found
