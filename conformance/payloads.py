"""Compares the input that `trace --run` gives a hook with the one that Claude Code gives it, key by key."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from agentlint import paths
from agentlint.claude.session.start import start_session
from agentlint.claude.trace.events import known_events
from agentlint.claude.trace.follow import Course, Occasion
from agentlint.claude.trace.tool_use import ToolUse
from agentlint.hosts import HOSTS
from agentlint.project.files import DiskFiles
from agentlint.project.workspace import Workspace
from conformance import Json, probe, question
from conformance.inside import mcp_server
from conformance.outcome import Outcome, compared, side_by_side

# The values of these are compared. Of the other keys, whose values a session chooses, only the shape is.
EXACT = ("cwd", "permission_mode", "agent_type", "hook_event_name", "tool_name", "tool_input", "mcp_server")
# A subagent's result has many more keys, which count its work.
ABRIDGED = ("Agent", "tool_response")
RECORD = {"type": "command", "command": 'cat >> "${STATE:-/tmp}/marks"'}
TOOLS = "--flag=--tools=Bash,Read,Write,Edit,Glob,Grep,Skill,Agent,WebFetch,TaskCreate,TaskUpdate"


class Scene(NamedTuple):
    """One session, which makes some events fire."""

    calls: Sequence[tuple[str, Json]] = ()
    arguments: Sequence[str] = ()
    subagent: str | None = None


SCENES = [
    Scene(
        [
            ("Bash", {"command": "cd /project && ls", "description": "List", "timeout": "5000"}),
            ("Bash", {"command": "ls missing"}),
            ("Bash", {"command": "git push origin main"}),
            ("Bash", {"command": "make deploy"}),
            ("Read", {"file_path": " src/../src//a.py"}),
            ("Edit", {"file_path": "src/a.py", "old_string": "1", "new_string": "2"}),
            ("Write", {"file_path": "src/b.py", "content": "y = 1  \n"}),
            ("Write", {"file_path": "notes.md", "content": "a  \nb\n"}),
            ("Glob", {"pattern": "*.py", "path": "src"}),
            ("Grep", {"pattern": "x", "path": "src"}),
            ("WebFetch", {"url": "https://docs.example/", "prompt": "Summarise."}),
            ("Skill", {"skill": "notes", "args": "a b"}),
            ("mcp__notes__search", {"query": "x"}),
            ("mcp__plugin_kit_db__query", {}),
            ("TaskCreate", {"subject": "A", "description": "B"}),
            ("TaskUpdate", {"taskId": "1", "status": "completed"}),
            ("Bash", {"command": "sh change.sh"}),
        ],
        [TOOLS, "--flag=--init"],
    ),
    Scene([("Bash", {"command": "cd src"})]),
    Scene([("Bash", {"command": "ls"})], subagent="reviewer"),
    Scene(arguments=["--prompt=/notes a b"]),
    Scene(arguments=["--prompt=/model sonnet"]),
    Scene(arguments=["--prompt=/compact keep"]),
    Scene(arguments=["--flag=--worktree=feature"]),
]


def _files(environment: Json) -> dict[str, str]:
    hooks: Json = {event: [{"hooks": [RECORD]}] for event in known_events()}
    hooks["FileChanged"][0]["matcher"] = ".env"
    allowed = ["Edit(src/**)", "Bash(sh *)", "mcp__notes", "mcp__plugin_kit_db"]
    settings = {"hooks": hooks, "permissions": {"allow": allowed, "ask": ["Bash(make *)"]}, "env": environment}
    return {
        ".claude/settings.json": json.dumps(settings | {"skipWebFetchPreflight": True}),
        ".claude/settings.local.json": "{}",
        ".claude/agents/reviewer.md": "---\nname: reviewer\ndescription: Stand-in.\npermissionMode: plan\n---\nStop.\n",
        ".claude/skills/notes/SKILL.md": "---\nname: notes\ndescription: Stand-in.\n---\nFiles: !`ls`\n",
        ".mcp.json": json.dumps({"mcpServers": {"notes": mcp_server.entry("search")}}),
        "kit/.claude-plugin/plugin.json": json.dumps({"name": "kit", "mcpServers": {"db": mcp_server.entry("query")}}),
        "change.sh": "sleep 1; echo A=2 > .env; echo '{\"env\": {}}' > .claude/settings.local.json; sleep 4\n",
        "CLAUDE.md": "Be brief.\n",
        ".env": "A=1\n",
        "src/a.py": "x = 1\n",
    }


def check(claude: Path) -> Iterator[Outcome]:
    def play(scene: Scene) -> list[Json]:
        spawn = [f"--spawn={scene.subagent}"] if scene.subagent else []
        calls = (question.call(*call) for call in scene.calls)
        report = probe.ask_about(claude, _files({}), "--plugin=kit", *calls, *spawn, *scene.arguments)
        return [json.loads(mark) for mark in report["marks"]]

    seen = set()
    for scene, payloads in zip(SCENES, side_by_side(play, SCENES), strict=True):
        for theirs in payloads:
            name = (theirs["hook_event_name"], theirs.get("agent_type"), json.dumps(theirs.get("tool_input")))
            if (name not in seen and theirs["cwd"] == "/project") or theirs["hook_event_name"] == "CwdChanged":
                seen.add(name)
                yield from _compare(_ours(scene, theirs), theirs)
    for event in known_events():
        yield Outcome(event, None if any(name[0] == event for name in seen) else "no session made it fire")


def _ours(scene: Scene, theirs: Json) -> Json:
    """For the same event, from the input that the model gave."""
    event, call = theirs["hook_event_name"], theirs["tool_calls"][0] if "tool_calls" in theirs else theirs
    number = call.get("tool_use_id", "").partition("toolu_PROBE_")[2].rpartition("_")[2]
    is_scripted = number.isdigit() and bool(scene.subagent) == ("agent_id" in theirs)
    tool, given = scene.calls[int(number)] if is_scripted else (call.get("tool_name"), call.get("tool_input", {}))
    with TemporaryDirectory() as scratch:
        project = paths.absolute(f"{scratch}/project")
        probe.write(Path(project), _files({"STATE": scratch}))
        session = start_session(
            Workspace(HOSTS, DiskFiles()), project, plugin_folders=[f"{project}/kit"], with_user=False
        )
        given = json.loads(json.dumps(given).replace("/project", project))
        occasion = Occasion(event, ToolUse(tool, given).call if tool else None, given, agent=theirs.get("agent_type"))
        Course(session, occasion).follow(runs=True)
        ours: Json = json.loads(Path(scratch, "marks").read_text().splitlines()[0].replace(project, "/project"))
        return ours


def _compare(ours: Json, theirs: Json) -> Iterator[Outcome]:
    about = " ".join(str(theirs[key]) for key in ("hook_event_name", "tool_name", "tool_input") if key in theirs)
    yield compared(f"the keys of {about}, in order", list(ours), list(theirs))
    for key in (key for key in ours if key in theirs):
        mine, real = ours[key], theirs[key]
        if (theirs.get("tool_name"), key) == ABRIDGED:
            real = {inner: value for inner, value in real.items() if inner in mine}
        is_exact = key in (*EXACT, "permission_suggestions") and not (key == "cwd" and "new_cwd" in theirs)
        if key != "tool_response" or mine:
            yield compared(f"`{key}` of {about}", *((mine, real) if is_exact else (_shape(mine), _shape(real))))


def _shape(value: Any) -> Any:
    """Without its values. What a list holds depends on a real result."""
    return {key: _shape(inner) for key, inner in value.items()} if isinstance(value, dict) else type(value).__name__
