"""Claude Code's agents, servers and marketplaces as a policy sees them."""

from collections.abc import Iterator

from agentlint import schemas
from agentlint.claude import kinds
from agentlint.claude.agents.agent import Agent, agents
from agentlint.claude.mcp import servers
from agentlint.claude.plugins.dependencies import name_and_marketplace
from agentlint.claude.session.session import session_of
from agentlint.claude.settings.merged import merged_settings
from agentlint.claude.tools import CONDITIONAL
from agentlint.config import Policy
from agentlint.project.document import Document
from agentlint.project.governed import Governed, GovernedAgent, GovernedMarketplace, GovernedServer, HeldTool
from agentlint.project.kinds import FileKind
from agentlint.syntax.node import Node

_MARKETPLACE_KEYS = ("extraKnownMarketplaces", "additionalMarketplaces")


def kinds_under(policy: Policy) -> list[FileKind]:
    found = [kinds.AGENT, kinds.AGENTS_JSON, kinds.PLUGIN, kinds.MARKETPLACE]  # A manifest says where agents lie.
    if policy.allowed_servers is not None:
        found.append(kinds.MCP)
    if policy.allowed_marketplaces is not None:
        found.append(kinds.SETTINGS)
    return found


def governed(document: Document) -> Iterator[Governed]:
    """An agent that does not load ends up with nothing, and has its own finding."""
    for agent in agents(document):
        if not agent.refusal:
            yield _agent(agent)
            yield from _called_servers(agent)
    for server in servers.servers(document):
        if server.node.is_map:
            yield GovernedServer(server.name, server.node.key_span, server.target)
    if document.kind is kinds.SETTINGS:
        yield from _marketplaces_in_settings(document)
    elif document.kind is kinds.PLUGIN:
        yield from _bundles(document.root)
        yield from _depended_on(document.root, _own_marketplaces(document))
    elif document.kind is kinds.MARKETPLACE:
        for entry in document.root["plugins"].items:
            yield from _bundles(entry)
            yield from _depended_on(entry, {document.root["name"].text})


def _agent(agent: Agent) -> GovernedAgent:
    def takes_effect(key: str) -> bool:
        field = agent.field(key)
        return (agent.is_json and key == "name") or (bool(field) and field.value not in (None, ""))

    named = agent.root["name"] or (agent.root if agent.is_json else None)
    anchor = named.span if named else agent.document.source.line(1)
    inherited = HeldTool("", anchor, "inherits", "list the tools that it needs in `tools`")
    if agent.root["tools"]:
        inherited = inherited._replace(span=agent.root["tools"].span)
    return GovernedAgent(
        root=agent.root,
        anchor=anchor,
        tools=[*_own_tools(agent, inherited), *_tools_of_session(agent, inherited), *_tools_of_servers(agent)],
        keys={key: key for key in schemas.load("agent")["properties"]},
        takes_effect=takes_effect,
        denies=agent.tools.denial_of,
        model=agent.model,
        mode=agent.mode or "default",
        max_turns=agent.max_turns,
    )


def _own_tools(agent: Agent, inherited: HeldTool) -> Iterator[HeldTool]:
    for tool, grant in agent.tools.granted.items():
        if grant.reason == "memory":
            yield HeldTool(tool, agent.root["memory"].span, "gets, through `memory`,", "deny it in `disallowedTools`")
        elif grant.reason == "listed" and grant.entry:
            yield HeldTool(tool, grant.entry.span)
        else:
            yield inherited._replace(name=tool)


def _tools_of_session(agent: Agent, inherited: HeldTool) -> Iterator[HeldTool]:
    """What an agent without a list gets if the session has it."""
    if not agent.tools.inherits:
        return
    scope = agent.document.scope
    for tool in sorted({*CONDITIONAL, *scope.workspace.config.known.get("tools", ())}):
        if not agent.tools.denial_of(tool):
            yield inherited._replace(name=tool, is_certain=False)
    yield inherited._replace(name="mcp__*")
    if agent.plugin:  # Its tools have a longer name than a denial of the server's own name removes.
        yield from (inherited._replace(name=server.prefix) for server in servers.of_scope(scope))


def _tools_of_servers(agent: Agent) -> Iterator[HeldTool]:
    for item in agent.field("mcpServers").items:
        name = servers.tool_part(item.text or next((entry.key for entry in item.entries), ""))
        remedy = "remove the server, or use `disallowedTools`"
        yield HeldTool(f"mcp__{name}", item.span, "gets, through `mcpServers`,", remedy)


def _called_servers(agent: Agent) -> Iterator[GovernedServer]:
    for item in agent.field("mcpServers").items:
        if item.text:
            server = session_of(agent.document.scope).servers.get(servers.tool_part(item.text))
            is_shared = server and server.owner is not servers.ServerOwner.AGENT
            yield GovernedServer(item.text, item.span, server.target if server and is_shared else "")


def _bundles(declaration: Node) -> Iterator[GovernedServer]:
    """A packed server, given by its path or URL. What it is called cannot be seen from here."""
    for node in declaration["mcpServers"].one_or_many:
        if node.text and ("://" in node.text or node.text.endswith((".mcpb", ".dxt"))):
            yield GovernedServer(node.text, node.span, node.text)


def _marketplaces_in_settings(document: Document) -> Iterator[GovernedMarketplace]:
    """A plugin from a marketplace that the same file adds is judged there."""
    added = [entry for key in _MARKETPLACE_KEYS for entry in document.root[key].entries]
    yield from (GovernedMarketplace(entry.key, entry.key_span, _origin(entry["source"])) for entry in added)
    settings, own = merged_settings(document.scope), {entry.key for entry in added}
    known = {entry.key: entry for key in _MARKETPLACE_KEYS for node in settings.values(key) for entry in node.entries}
    for entry in document.root["enabledPlugins"].entries:
        _, at, name = entry.key.rpartition("@")
        if at and entry.value is not False and name not in own:
            yield GovernedMarketplace(name, entry.key_span, _origin(known[name]["source"]) if name in known else "")


def _origin(source: Node) -> str:
    """Only the key that its kind of source reads counts. A folder must not pass for `owner/repo`."""
    match source["source"].text:
        case "github":
            return source["repo"].text or ""
        case "git" | "url":
            return source["url"].text or ""
        case "npm":
            return f"npm:{source['package'].text}"
        case "file" | "directory":
            path = source["path"].text or ""
            return path if path.startswith(("/", ".", "~")) else f"./{path}"
    return ""


def _own_marketplaces(manifest: Document) -> set[str | None]:
    around = manifest.scope.workspace.context(manifest.scope.root).scopes
    return {catalog.root["name"].text for scope in around for catalog in scope.of(kinds.MARKETPLACE)}


def _depended_on(declaration: Node, own: set[str | None]) -> Iterator[GovernedMarketplace]:
    for node in declaration["dependencies"].items:
        _, market = name_and_marketplace(node)
        if market and market not in own:
            yield GovernedMarketplace(market, node.span)
