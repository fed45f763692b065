"""Which MCP servers start in a whole session."""

from collections.abc import Iterator, Sequence

from agentlint import paths
from agentlint.claude import kinds
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.mcp import servers
from agentlint.claude.mcp.servers import Server, ServerOwner
from agentlint.claude.permissions.patterns import matches_stars
from agentlint.claude.session.offers import Offer, contest
from agentlint.claude.settings.merged import MergedSettings
from agentlint.claude.user import places
from agentlint.claude.user.folders import parent_scope
from agentlint.claude.user.state import user_state
from agentlint.finding import code
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.syntax.node import Node


def server_offers(project: Scope, plugins: Sequence[Plugin], settings: MergedSettings) -> list[Offer[Server]]:
    state = user_state(project.workspace)
    here = state.project(project.root)
    rejected = settings.disabled_servers | _names(here["disabledMcpjsonServers"])
    managed_file = _file(project, f"{places.managed_folder()}/managed-mcp.json")
    offers = [
        *_offers(project, "managed", managed_file["mcpServers"] if managed_file is not None else None),
        *_offers(project, "managed", settings.value("managedMcpServers")),
        *_offers(project, "local", here["mcpServers"]),
        *(
            offer._replace(absence="`disabledMcpjsonServers` names it") if offer.name in rejected else offer
            for folder in paths.upwards(project.root)
            if (root := _file(project, f"{folder}/.mcp.json"))
            for offer in _offers(project, "project", root["mcpServers"])
        ),
        *_offers(project, "user", state.root["mcpServers"]),
        *(
            Offer(server.id, "plugin", server.document.path, server, server.refusal or "")
            for plugin in plugins
            for server in _of_plugin(plugin)
        ),
    ]
    switched_off = _names(here["disabledMcpServers"])
    running: dict[tuple[object, ...], str] = {}
    found = []
    for offer in contest(offers):
        work = _work(offer.thing)
        if offer.absence:
            absence = offer.absence
        elif managed_file is not None and offer.layer != "managed":
            absence = "`managed-mcp.json` shuts out all other servers"
        elif offer.name in switched_off:
            absence = "it is switched off for this project"
        elif offer.layer == "plugin" and work in running:
            absence = f"{code(running[work])} runs the same thing"
        elif not (absence := _barred(offer.thing, settings)):
            running.setdefault(work, offer.name)
        found.append(offer._replace(absence=absence))
    return found


def _of_plugin(plugin: Plugin) -> list[Server]:
    """Without a manifest, a copy also has the servers of its marketplace entry."""
    found = {server.name: server for server in servers.of_scope(plugin)}
    for listing in plugin.entries[:1] if not plugin.manifest else ():
        inline = (entry for field in plugin.field("mcpServers") for each in field.one_or_many for entry in each.entries)
        found |= {entry.key: Server(listing.scope.catalog, entry, ServerOwner.PLUGIN, plugin) for entry in inline}
    return list(found.values())


def _file(project: Scope, path: str) -> Node | None:
    if not project.files.entry(path):
        return None
    return Document(kinds.MCP, path, parent_scope(project.workspace, paths.parent(path))).root


def _names(listed: Node) -> set[str]:
    return {item.text for item in listed.items if item.text}


def _offers(project: Scope, layer: str, holder: Node | None) -> Iterator[Offer[Server]]:
    for entry in holder.entries if holder else ():
        path = entry.tree.source.path
        server = Server(Document(kinds.MCP, path, project), entry, ServerOwner.PROJECT)
        yield Offer(server.name, layer, path, server, server.refusal or "")


def _work(server: Server) -> tuple[object, ...]:
    """What it runs. `${CLAUDE_PLUGIN_ROOT}` is another folder in each plugin."""
    words = [server.target] if server.is_remote else [word.value for word in server.words]
    root = server.plugin.root if server.plugin else ""
    return tuple(word.replace("${CLAUDE_PLUGIN_ROOT}", root) for word in words)


def _barred(server: Server, settings: MergedSettings) -> str:
    """Why `deniedMcpServers` or `allowedMcpServers` keeps a server from starting."""
    if any(_matches(server, item) for listed in settings.values("deniedMcpServers") for item in listed.items):
        return "`deniedMcpServers` names it"
    lists = settings.values("allowedMcpServers")
    allowed = [item for listed in lists for item in listed.items]
    # Once an entry pins a command or an address, a name no longer admits a server of that sort.
    pinning = [item for item in allowed if item["serverUrl" if server.is_remote else "serverCommand"]]
    is_allowed = not lists or any(_matches(server, item) for item in pinning or allowed)
    return "" if is_allowed else "`allowedMcpServers` leaves it out"


def _matches(server: Server, item: Node) -> bool:
    if pattern := item["serverUrl"].text:
        return server.is_remote and matches_stars(pattern.split("*"), server.target)
    if item["serverCommand"]:
        return not server.is_remote and item["serverCommand"].value == [word.value for word in server.words]
    return item["serverName"].text == server.id
