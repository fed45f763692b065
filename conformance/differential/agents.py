"""Compares agents: whether each loads, its description, and the tools that it is sent or has deferred."""

import json
import tempfile
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from random import Random

from agentlint.claude.agents.agent import Agent, agents
from agentlint.claude.tools import CONDITIONAL, Toolset
from agentlint.hosts import HOSTS
from agentlint.project.discovery import discover
from agentlint.project.files import DiskFiles
from agentlint.project.workspace import Workspace
from conformance import Json, probe
from conformance.inside import mcp_server
from conformance.outcome import Outcome, compared

SURROUNDINGS = {
    ".mcp.json": {"notes": mcp_server.entry("search", "delete_note"), "my.db": mcp_server.entry("query")},
    "kit/.mcp.json": {"docs": mcp_server.entry("look-up")},
}
MCP_TOOLS = ["mcp__notes__search", "mcp__notes__delete_note", "mcp__my_db__query", "mcp__plugin_kit_docs__look-up"]


def compare(generate: Callable[[Random, str], str], claude: Path, random: Random, count: int) -> Iterator[Outcome]:
    names = [f"agent{index:03}" for index in range(count)]
    folders = random.choices([".claude", "kit"], [2, 1], k=count)
    files = {f"{folder}/agents/{name}.md": generate(random, name) for folder, name in zip(folders, names, strict=True)}
    servers = {path: json.dumps({"mcpServers": entries}) for path, entries in SURROUNDINGS.items()}
    with tempfile.TemporaryDirectory() as project:
        probe.write(Path(project), files | servers | {"kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
        documents = discover(Workspace(HOSTS, DiskFiles()), [project]).documents
        found = {document.path: agent for document in documents for agent in agents(document)}
        models = [found[f"{project}/{path}"] for path in files]
        # The first spawn gives `subagents` its list form, even in a batch of one.
        spawns = [f"--spawn={name}" for name in (probe.CONTROL, *(agent.id for agent in models))]
        report = probe.ask(claude, project, "--plugin=kit", "--prompts", *spawns)
        listing = _squeezed("".join(report["main"]["messages"]))
        for (path, text), name, agent, run in zip(files.items(), names, models, report["subagents"][1:], strict=True):
            loaded = next((each for each in report["agents"] if name in each), None)
            yield compared(f"{path} {text!r}", *_views(agent, loaded, listing, run))


def _views(agent: Agent, loaded: str | None, listing: str, run: Json | None) -> tuple[object, object]:
    """What agentlint and Claude Code say of the first thing on which they differ, or else of the tools."""
    name = None if agent.absence else agent.id
    if not name or name != loaded:
        return name and f"loads as {name}", loaded and f"loads as {loaded}"
    text = agent.description or "Agent from kit plugin"
    ours = _squeezed(text if agent.plugin else text.replace("\\n", ""))
    theirs = listing.partition(_squeezed(f"- {name}:"))[2].partition("(Tools:")[0]
    # To agentlint a number, a boolean or blank text is no description, whatever a plugin's agent shows in its place.
    written = agent.root["description"]
    if ours != theirs and (not written or (written.text or "").strip()):
        return ours, theirs
    return _tools(agent.tools, run)


def _tools(tools: Toolset, run: Json | None) -> tuple[object, object]:
    # agentlint cannot know a server's tools, so it names them as the list does. Here they are known.
    served = [tool for tool in MCP_TOOLS if not tools.denial_of(tool)]
    listed = {name: [t for t in served if _names(name, t)] for name in tools.granted if name.startswith("mcp__")}
    ours = {*tools.sent, *(served if tools.inherits else chain(*listed.values()))} - (listed.keys() - served)
    theirs = probe.tools_offered(run) if run else set()
    if not all(listed.values()) or not CONDITIONAL.isdisjoint(tools.granted):
        # It lists a tool that this session lacks. Whether it starts, and needs ToolSearch, depends on that.
        return sorted(ours - {"ToolSearch"}), sorted(theirs - {"ToolSearch"} - CONDITIONAL)
    if tools.denied and not ours:  # It is of no use, whether it is refused or starts without tools.
        return [], sorted(theirs - CONDITIONAL)
    return sorted(ours) if tools.can_start else "refused", sorted(theirs - CONDITIONAL) if run else "refused"


def _names(entry: str, tool: str) -> bool:
    return entry.removesuffix("__*") in (tool, tool.rpartition("__")[0])


def _squeezed(text: str) -> str:
    """No rule depends on a description's white space and controls, or on how a plugin's `<` is escaped."""
    return "".join(filter(str.isprintable, text.replace("&lt;", "<"))).replace(" ", "")
