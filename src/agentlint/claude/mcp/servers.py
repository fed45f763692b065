"""MCP servers, wherever they stand: `.mcp.json`, a manifest, a marketplace entry, an agent or `--agents` JSON."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property

from agentlint import paths
from agentlint.claude import facts, kinds, launch
from agentlint.claude.layout.plugins import Marketplace, Plugin
from agentlint.claude.settings.merged import merged_settings
from agentlint.keeping import Keeper, kept
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.schemas.validation import Violation, violations
from agentlint.spelling import respelling
from agentlint.syntax.node import Node

_ENTRY_KEYS = ("command", "url", "type")


class ServerOwner(Enum):
    """Whose server it is. That decides which variables are filled in, and which names are reserved."""

    PROJECT = auto()
    PLUGIN = auto()
    AGENT = auto()


def tool_part(name: str) -> str:
    """A server's name as it stands in the names of its tools."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


class Server(Keeper):
    """One entry, valid or not. For a plugin's server, `plugin` is None where its folder is not at hand."""

    def __init__(self, document: Document, node: Node, owner: ServerOwner, plugin: Plugin | None = None) -> None:
        super().__init__()
        self.document = document
        self.node = node
        self.name = node.key
        self.owner = owner
        self.plugin = plugin

    @property
    def id(self) -> str:
        """What `/mcp` calls it."""
        if self.owner is not ServerOwner.PLUGIN:
            return self.name
        is_listed = self.document.kind is kinds.MARKETPLACE
        listed = self.document.root.at(self.node.pointer[:2])["name"].text if is_listed else None
        namespace = self.plugin.name if self.plugin else listed or paths.name(self.document.scope.root)
        return f"plugin:{namespace}:{self.name}"

    @property
    def prefix(self) -> str:
        """Its tools are this, `__` and a name. Alone, it stands for them all."""
        return f"mcp__{tool_part(self.id)}"

    @cached_property
    def violations(self) -> list[Violation]:
        """Any of them makes Claude Code drop the entry."""
        return violations(self.node, "mcp#/$defs/server")

    @property
    def transport(self) -> str:
        return self.node["type"].text or "stdio"

    @property
    def is_remote(self) -> bool:
        return self.transport != "stdio"

    @cached_property
    def words(self) -> list[Node]:
        """The program and its arguments. Empty unless it is a valid local server."""
        return [] if self.is_remote or self.violations else [self.node["command"], *self.node["args"].items]

    @cached_property
    def has_shell(self) -> bool:
        """Whether a shell or the like reads its arguments, and so expands them."""
        shells = facts.load("mcp")["shells"]
        names = [launch.program(word.value).partition("@")[0] for word in self.words]
        script = launch.script_at([word.value for word in self.words])
        return any(name in shells for name in names[1 if script else 0 :])

    @property
    def target(self) -> str:
        """The command line that it runs, or the address to which it connects. It may hold a credential."""
        return (self.node["url"].text or "") if self.is_remote else " ".join(word.value for word in self.words)

    @property
    def serves_project_too(self) -> bool:
        """Whether a plugin's file is also the `.mcp.json` of a project in the same folder, and may be meant as that."""
        scope = self.document.scope
        return self.document.path == f"{scope.root}/.mcp.json" and ".claude" in scope.files.entries(scope.root)

    @property
    def is_reserved(self) -> bool:
        return self.owner is not ServerOwner.PLUGIN and self.name in facts.load("mcp")["reserved"]

    @property
    def twin(self) -> "Server | None":
        """An earlier server of its plugin that runs the same thing. Only that one starts."""
        first = _first_by_work(self.plugin).get(_work(self)) if self.plugin and not self.violations else None
        return first if first and first.name != self.name else None

    @property
    def refusal(self) -> str | None:
        """Why Claude Code does not take this entry, whatever other entries and settings there are."""
        if self.violations:
            return "its entry is invalid"
        return "its name is reserved" if self.is_reserved else None

    @property
    def absence(self) -> str | None:
        """Why it is not started. None if it is, provided that its agent or plugin loads."""
        if self.refusal:
            return self.refusal
        if twin := self.twin:
            return f"it repeats `{twin.name}`"
        is_off = (
            self.owner is ServerOwner.PROJECT and self.name in merged_settings(self.document.scope).disabled_servers
        )
        return "`disabledMcpjsonServers` names it" if is_off else None

    @property
    def starts(self) -> bool:
        return self.absence is None


class ServerFile:
    """A `.mcp.json`, or another file of servers that a manifest names."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.root = document.root
        scope = document.scope
        self.plugin = scope if isinstance(scope, Plugin) else None
        self.owner = ServerOwner.PLUGIN if self.plugin or _may_be_plugin(scope) else ServerOwner.PROJECT

    @property
    def false_wrapper(self) -> Node | None:
        """The key that was meant as `mcpServers`, where that is missing."""
        return None if self.root["mcpServers"] else next(filter(is_wrapper, self.root.entries), None)

    @cached_property
    def servers(self) -> list[Server]:
        holder = self.root["mcpServers"]
        if not holder and self.owner is ServerOwner.PLUGIN and not self.false_wrapper:
            holder = self.root
        entries = (entry for entry in holder.entries if entry.is_map or not entry.key.startswith(("$", "_", "//")))
        return [Server(self.document, entry, self.owner, self.plugin) for entry in entries]


def _may_be_plugin(scope: Scope) -> bool:
    """A plugin needs no manifest. A folder with its components, or under `plugins/`, is likely to be one."""
    entries = scope.files.entries(scope.root)
    is_shaped_so = "commands" in entries or "skills" in entries or paths.parent(scope.root).endswith("/plugins")
    return is_shaped_so and ".claude" not in entries and ".git" not in entries


def is_entry(node: Node) -> bool:
    """Whether a value looks like one server's settings."""
    return any(node[key] and not node[key].is_map for key in _ENTRY_KEYS)


def is_wrapper(node: Node) -> bool:
    """Whether what stands where a server should is a key around the servers."""
    is_named_so = respelling(node.key, facts.load("mcp")["wrappers"]) is not None
    return (node.is_map or node.is_list) and not is_entry(node) and (is_named_so or any(map(is_entry, node.entries)))


class AgentServers:
    """The `mcpServers` of an agent that is not a plugin's. It only adds to the servers of the session."""

    def __init__(self, document: Document, field: Node) -> None:
        self.document = document
        self.field = field
        self.references = [item for item in field.items if item.text is not None]
        """The names of servers that are configured elsewhere."""
        self.malformed = [item for item in field.items if item.text is None and not _holds_one_server(item)]
        """The items that are neither a name nor a map of one server. Each is dropped."""
        self.servers = [
            Server(document, item.entries[0], ServerOwner.AGENT) for item in field.items if _holds_one_server(item)
        ]


def _holds_one_server(item: Node) -> bool:
    return item.is_map and len(item.value) == 1 and item.entries[0].is_map


@kept
def agent_fields(document: Document) -> list[AgentServers]:
    """One for each agent that has the field."""
    if document.kind is kinds.AGENTS_JSON:
        roots = document.root.entries
    else:
        roots = [document.root] if document.kind is kinds.AGENT and not document.scope.is_plugin else []
    return [AgentServers(document, field) for root in roots if (field := root["mcpServers"])]


def _inline(document: Document, root: Node, plugin: Plugin | None) -> list[Server]:
    maps = root["mcpServers"].one_or_many
    return [Server(document, entry, ServerOwner.PLUGIN, plugin) for holder in maps for entry in holder.entries]


def _in_marketplace(marketplace: Marketplace) -> Iterator[Server]:
    """An entry's servers count only where the plugin has no plugin.json."""
    for entry in marketplace.catalog.root["plugins"].items:
        if entry["mcpServers"]:
            folder = marketplace.folder_of(entry)
            scopes = marketplace.workspace.scopes_at(folder) if folder else []
            plugin = next((scope for scope in scopes if isinstance(scope, Plugin)), None)
            if not (plugin and plugin.manifest):
                yield from _inline(marketplace.catalog, entry, plugin)


@kept
def servers(document: Document) -> list[Server]:
    """The servers that a document defines, whether or not they start. A plugin's agent defines none."""
    scope = document.scope
    if document.kind is kinds.MCP:
        return server_file_of(document).servers
    if document.kind is kinds.PLUGIN:
        return _inline(document, document.root, scope if isinstance(scope, Plugin) else None)
    if document.kind is kinds.MARKETPLACE:
        return list(_in_marketplace(scope)) if isinstance(scope, Marketplace) else []
    return [server for field in agent_fields(document) for server in field.servers]


def of_scope(scope: Scope) -> list[Server]:
    """The servers that a project or a plugin gives the whole session, so without those of agents."""
    found = [server for document in scope.of(kinds.MCP, kinds.PLUGIN) for server in servers(document)]
    for listing in scope.entries[:1] if isinstance(scope, Plugin) else ():
        found += (server for server in servers(listing.scope.catalog) if server.plugin is scope)
    return found


@kept
def names(scope: Scope) -> dict[str, Server]:
    """Every server of a project or plugin and of its agents, by the name between `mcp__` and `__TOOL`."""
    found = of_scope(scope)
    if not scope.is_plugin:
        found += (server for document in scope.of(kinds.AGENT) for server in servers(document))
    return {tool_part(server.id): server for server in reversed(found)}


def _work(server: Server) -> str:
    return repr((server.target, None if server.is_remote else server.node["env"].value or None))


@kept
def _first_by_work(plugin: Plugin) -> dict[str, Server]:
    return {_work(server): server for server in reversed(of_scope(plugin)) if server.target and not server.violations}


def breaks_manifest(server: Server) -> bool:
    """Whether the entry stands in a manifest or a marketplace entry, and takes that down with it."""
    is_inline = server.document.kind in (kinds.PLUGIN, kinds.MARKETPLACE)
    return is_inline and bool(server.violations) and server.transport not in facts.load("mcp")["host_transports"]


def voids_owner(document: Document) -> bool:
    """Whether a manifest's inline servers are so malformed that Claude Code drops the plugin."""
    return document.kind is kinds.PLUGIN and any(map(breaks_manifest, servers(document)))


def subjects(document: Document) -> Iterator[object]:
    if document.kind is kinds.AGENT and not document.root["mcpServers"]:
        return
    if document.kind is kinds.MCP:
        yield server_file_of(document)
    yield from agent_fields(document)
    yield from servers(document)


@kept
def server_file_of(document: Document) -> ServerFile:
    return ServerFile(document)
