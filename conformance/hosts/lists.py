"""Compares the names in agentlint's tables with those that a release knows."""

import json
from collections.abc import Callable, Iterator

from agentlint import schemas
from agentlint.codex.agents.models import EFFORTS
from agentlint.copilot import tools as copilot_tools
from agentlint.gemini.agent import GIVEN, WITHHELD
from agentlint.opencode.agent import ONLY_IF_NAMED, TOOLS
from conformance import Json
from conformance.drift import compare
from conformance.hosts import probe
from conformance.hosts.releases import Release
from conformance.outcome import Outcome


def _agent(name: str, tools: list[str]) -> str:
    return f"---\nname: {name}\ndescription: A.\ntools: {json.dumps(tools)}\n---\nStop.\n"


def _codex(release: Release, control: Json) -> Iterator[Outcome]:
    models = json.loads(probe.ask_about(release, {}, "--cli", "debug", "models")["stdout"])["models"]
    theirs = {f"{each['slug']} {level['effort']}" for each in models for level in each["supported_reasoning_levels"]}
    yield compare("models and efforts", [f"{model} {level}" for model in EFFORTS for level in EFFORTS[model]], theirs)
    keys = set(probe.ask_about(release, {}, "--request", "config/read")["config"])
    unlisted = ["name", "description", "nickname_candidates", "js_repl_node_path", "js_repl_node_module_dirs"]
    yield compare("keys", schemas.load("codex-agent")["properties"], keys, either_way=unlisted)


def _opencode(release: Release, control: Json) -> Iterator[Outcome]:
    yield compare("inherited tools", {*TOOLS, "write"} - set(ONLY_IF_NAMED), set(control["tools"]))


def _copilot(release: Release, control: Json) -> Iterator[Outcome]:
    unseen = {"web_fetch", "web_search"}  # They are off in offline mode.
    names = {f"a{index}": name for index, name in enumerate(copilot_tools.SPELLINGS)}
    files = {f".github/agents/{agent}.md": _agent(agent, [name]) for agent, name in names.items()}
    subagents = probe.ask_about(release, files, *(f"--spawn={agent}" for agent in names))["subagents"]
    renamed = {"read_file": "view", "grep_search": "grep", "file_search": "glob"}
    for agent, name in names.items():
        theirs = {renamed.get(tool, tool) for tool in (subagents[agent] or {}).get("tools", ())}
        yield compare(f"`{name}`", copilot_tools.given_by(name), theirs & set(copilot_tools.OWN), either_way=unseen)


def _gemini(release: Release, control: Json) -> Iterator[Outcome]:
    helpers = ["complete_task", "list_background_processes", "read_background_output"]
    yield compare("inherited tools", GIVEN, set(control["tools"]), either_way=helpers)
    report = probe.ask_about(release, {".gemini/agents/a.md": _agent("a", [*GIVEN, *WITHHELD])}, "--spawn=a")
    yield compare("listed tools", GIVEN, set((report["subagent"] or {}).get("tools", ())), either_way=helpers)


COMPARISONS: dict[str, Callable[[Release, Json], Iterator[Outcome]]] = {
    "codex": _codex,
    "opencode": _opencode,
    "copilot": _copilot,
    "gemini": _gemini,
}
"""Each takes a release, and what an agent without any limit gets in it."""
