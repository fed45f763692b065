"""A plugin's manifest and a marketplace's entries: what they declare, and whether the plugin loads."""

import re
from collections.abc import Iterator
from functools import cached_property

from agentlint.claude import facts, hooks, kinds
from agentlint.claude.layout.plugins import Declared, Marketplace, Plugin
from agentlint.claude.mcp import servers
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.schemas.validation import Breach, Violation, violations
from agentlint.syntax.json import read_json
from agentlint.syntax.node import Node

IGNORED_IN_AGENTS: dict[str, str] = facts.load("agents")["ignored_in_plugin"]
PATH_FIELDS = (
    *(("agents",), ("commands",), ("skills",), ("hooks",), ("mcpServers",), ("lspServers",), ("outputStyles",)),
    *(("workflows",), ("themes",), ("monitors",), ("experimental", "themes"), ("experimental", "monitors")),
)
_CLASHING_FIELDS = ("commands", "skills", "agents", "hooks", "outputStyles", "themes")


class Declaration:
    """The fields that plugin.json and a marketplace entry share. `plugin` is None where its folder is not at hand."""

    loss = ""
    """What a fatal fault costs."""

    def __init__(self, document: Document, root: Node, schema: str, plugin: Plugin | None) -> None:
        self.document = document
        self.root = root
        self.plugin = plugin
        self._schema = schema
        self._keys = root.value if root.is_map else {}

    @cached_property
    def violations(self) -> list[Violation]:
        """Apart from those within inline hooks and servers, which have models of their own."""
        fields = [self.root[key] for key in ("hooks", "mcpServers") if key in self._keys]
        inline = {item.pointer for field in fields for item in field.items if item.is_map}
        found = violations(self.root, self._schema, [field.key for field in fields if field.is_map])
        return [each for each in found if each.node.pointer[: len(self.root.pointer) + 2] not in inline]

    def is_fatal(self, violation: Violation) -> bool:
        return not violation.is_lenient

    @cached_property
    def paths(self) -> list[Declared]:
        """The component paths that are well formed."""
        if not self.plugin:
            return []
        faulty = {violation.node.pointer for violation in self.violations}
        fields = (self.root.at(pointer) for pointer in PATH_FIELDS if pointer[0] in self._keys)
        declared = (found for field in fields for found in self.plugin.declared(field))
        return [found for found in declared if found.node.pointer not in faulty and "://" not in str(found.node.text)]

    def bad_choices(self) -> Iterator[tuple[Node, str]]:
        """What the schema cannot say of `userConfig`: each option whose `options` are refused, and why."""
        owners = (self.root, *self.root["channels"].items)
        for option in (option for owner in owners for option in owner["userConfig"].entries):
            choices, default = option["options"], option["default"]
            if not choices.is_list or not choices.value:
                continue
            if option["type"].text != "string" or True in (option["multiple"].value, option["sensitive"].value):
                yield choices, "`options` is only for a single string that is not sensitive"
            elif len({str(choice).lower() for choice in choices.value}) < len(choices.value):
                yield choices, "`options` repeats a value, whatever its letter case"
            elif default and default.value not in choices.value:
                yield default, "`default` is not one of the `options`"
            elif not default and option["required"].value is not True:
                yield choices, "`options` has neither a `default` nor `required: true` beside it"

    @cached_property
    def is_refused(self) -> bool:
        return not self.root or any(map(self.is_fatal, self.violations)) or any(self.bad_choices())


class Manifest(Declaration):
    loss = "the whole plugin will not load"

    def __init__(self, document: Document) -> None:
        scope = document.scope
        super().__init__(document, document.root, "plugin", scope if isinstance(scope, Plugin) else None)

    def is_fatal(self, violation: Violation) -> bool:
        name = violation.node.text if violation.node.pointer == ("name",) else None
        if name and self.plugin and self.plugin.entries and not re.search(r"[\s\x00-\x1f]", name):
            return False  # `@`, `:` and `/` are refused only when the plugin is loaded by its path.
        return super().is_fatal(violation)


class MarketplaceEntry(Declaration):
    loss = "this plugin cannot be installed"

    def __init__(self, catalog: "Catalog", root: Node) -> None:
        self.catalog = catalog
        marketplace = catalog.marketplace
        self.folder = marketplace.folder_of(root) if marketplace else None
        plugin = marketplace.plugin_of(root) if marketplace else None
        super().__init__(catalog.document, root, "marketplace#/$defs/entry", plugin)

    def is_fatal(self, violation: Violation) -> bool:
        """An entry is stricter than plugin.json: it has no lenient fields."""
        return violation.breach is not Breach.UNKNOWN_KEY or not violation.is_lenient

    @property
    def has_valid_source(self) -> bool:
        """False for a string that is no local path in a form that Claude Code takes."""
        source = self.root["source"].text
        if source is None:
            return True
        is_bare = re.fullmatch(r"\w[\w.-]*", source) and self.catalog.root["metadata"]["pluginRoot"].text
        return bool(is_bare or source == "." or source.startswith("./")) and ".." not in source.split("/")

    @property
    def has_void_hooks(self) -> bool:
        return bool(self.root["hooks"]) and hooks.HookBlock(self.document, self.root).is_void

    @property
    def clash(self) -> Node | None:
        """With `strict: false` beside a plugin.json, the component list that kills the plugin."""
        if self.root["strict"].value is not False or not (self.plugin and self.plugin.manifest):
            return None
        return next((self.root[field] for field in _CLASHING_FIELDS if self.root[field]), None)


class Catalog:
    """A marketplace.json."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.root = document.root
        self.marketplace = document.scope if isinstance(document.scope, Marketplace) else None

    @cached_property
    def violations(self) -> list[Violation]:
        """Those that lose the whole marketplace."""
        return violations(self.root, "marketplace", ["plugins"] if self.root["plugins"].is_list else [])

    @cached_property
    def entries(self) -> list[MarketplaceEntry]:
        return [MarketplaceEntry(self, item) for item in self.root["plugins"].items]

    @cached_property
    def by_name(self) -> dict[str, MarketplaceEntry]:
        """Of two entries with one name, the first wins."""
        return {name: entry for entry in reversed(self.entries) if (name := entry.root["name"].text)}


@kept
def refusal(plugin: Plugin) -> str | None:
    """Why nothing of the plugin loads. None if it does."""
    manifest = plugin.manifest
    if manifest and (manifest_of(manifest).is_refused or servers.voids_owner(manifest)):
        return "its plugin's manifest is refused"
    if manifest and manifest.root["defaultEnabled"].value is False and not plugin.is_enabled:
        return "its plugin is off until a user enables it"
    if any(hooks.voids_owner(document) for document in plugin.of(kinds.PLUGIN, kinds.HOOKS)):
        return "its plugin's hooks are malformed"
    entries = [catalog_of(listing.scope.catalog).entries[int(listing.node.pointer[-1])] for listing in plugin.entries]
    if entries and all(entry.clash or entry.has_void_hooks or (entry.is_refused and not manifest) for entry in entries):
        return "its marketplace entry is refused"
    return None


def default_agent(scope: Scope) -> list[Node]:
    """Where a plugin names the agent that it makes the session's main one."""
    if not isinstance(scope, Plugin):
        return []
    settings = scope.read(f"{scope.root}/settings.json")
    return scope.field("settings", "agent") + ([read_json(settings).root["agent"]] if settings else [])


def subjects(document: Document) -> Iterator[object]:
    if document.kind is kinds.PLUGIN:
        yield manifest_of(document)
    elif document.kind is kinds.MARKETPLACE:
        yield (catalog := catalog_of(document))
        yield from catalog.entries


@kept
def manifest_of(document: Document) -> Manifest:
    return Manifest(document)


@kept
def catalog_of(document: Document) -> Catalog:
    return Catalog(document)


@kept
def options(plugin: Plugin) -> dict[str, Node]:
    """What `${user_config.KEY}` can name."""
    of_channels = [channel["userConfig"] for field in plugin.field("channels") for channel in field.items]
    return {option.key: option for field in (*of_channels, *plugin.field("userConfig")) for option in field.entries}
