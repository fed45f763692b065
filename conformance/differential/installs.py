"""Installs, updates and removes plugins with the real program, and compares what then loads with `show --user`."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from conformance import HarnessError, Json, probe, question, sandbox
from conformance.outcome import Outcome, compared, side_by_side

SET_UPS = 4
_PLUGINS = {"team": ("git-kit", "ops-kit", "base-kit"), "folder": ("web-kit", "qa-kit")}
_DEPENDENCIES = (
    "base-kit",
    "base-kit@^9",
    "base-kit@team@^1",
    "base-kit@1.0.0",
    {"name": "base-kit", "version": "~1.0"},
)
_SOURCES = {
    "team": {"source": "git", "url": "file:///home/user/team"},
    "folder": {"source": "directory", "path": "/home/user/folder"},
}


def run(claude: Path, seed: int, set_ups: int = SET_UPS) -> Iterator[Outcome]:
    for outcomes in side_by_side(lambda number: _compare(claude, f"installs {seed} {number}"), range(set_ups)):
        yield from outcomes


def _compare(claude: Path, seed: str) -> list[Outcome]:
    random = Random(seed)
    with tempfile.TemporaryDirectory() as scratch:
        project, home = Path(scratch, "project").resolve(), Path(scratch, "home").resolve()
        done = []

        def ask(*arguments: str) -> Json:
            return sandbox.run(claude, project, home, question.parse([str(project), *arguments]))

        def plugin(*arguments: str) -> None:
            done.append(" ".join(arguments))
            ask("--cli", "plugin", *arguments)

        probe.write(project, {".claude/agents/own.md": _agent("own")})
        probe.write(home, probe.CONTROL_FILE)
        _publish(home, "1.0.0", random)
        _add_marketplaces(home)
        plugin("marketplace", "update")
        keys = [f"{name}@{market}" for market, names in _PLUGINS.items() for name in names]
        installed = {key: random.choice(["user", "project", "local"]) for key in random.sample(keys, 4)}
        for key, scope in installed.items():
            plugin("install", key, "--scope", scope)
        _publish(home, "1.1.0", random)
        plugin("marketplace", "update")
        for key in random.sample(list(installed), 2):
            plugin(random.choice(["update", "update", "disable", "uninstall"]), key, "--scope", installed[key])
        ours, theirs = _shown(project, home), ask()
    if not theirs.get("plugins"):
        raise HarnessError(f"no plugin was installed, so this run proves nothing: {done}")
    seen = {
        "plugins": [each["name"] for each in theirs["plugins"] if each["name"].endswith("-kit")],
        "agents": [name for name in theirs["agents"] if "-kit:" in name or name in ("own", probe.CONTROL)],
        "skills": [name for name in theirs["slash_commands"] if "-kit:" in name],
        "servers": [each["name"] for each in theirs["mcp_servers"]],
    }
    return [
        compared(f"{part} after {'; '.join(done)}", sorted(row["name"] for row in ours[part]), sorted(names))
        for part, names in seen.items()
    ]


def _agent(name: str) -> str:
    return f"---\nname: {name}\ndescription: Helps.\n---\nHelp.\n"


def _publish(home: Path, version: str, random: Random) -> None:
    """Each release has parts with names of their own, which tell the copy that loads."""
    mark = version.replace(".", "")
    for market, names in _PLUGINS.items():
        entries = [{"name": name, "source": f"./{name}"} for name in names]
        files = {
            ".claude-plugin/marketplace.json": json.dumps(
                {"name": market, "owner": {"name": "Team"}, "plugins": entries}
            )
        }
        for name in names:
            manifest: Json = {"name": name, "version": version, "defaultEnabled": random.random() > 0.2}
            if name == "ops-kit":
                manifest["dependencies"] = [random.choice(_DEPENDENCIES)]
            server = {"command": "true", "args": [random.choice([name, "shared"])]}
            files[f"{name}/.claude-plugin/plugin.json"] = json.dumps(manifest)
            files[f"{name}/agents/helper.md"] = _agent(f"helper{mark}")
            files[f"{name}/skills/ship{mark}/SKILL.md"] = "---\ndescription: Ships.\n---\nShip.\n"
            files[f"{name}/.mcp.json"] = json.dumps({"mcpServers": {f"db{mark}": server}})
        probe.write(home / market, files)
    identity = ["-c", "user.name=Team", "-c", "user.email=team@example.com", "-c", "commit.gpgsign=false"]
    for step in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--message", version]):
        subprocess.run(["git", *identity, *step], cwd=home / "team", check=True, capture_output=True)


def _add_marketplaces(home: Path) -> None:
    """`marketplace add` takes no `file:` address, and the sandbox has no network. An update then makes the clone."""
    places = {"team": "/home/user/.claude/plugins/marketplaces/team", "folder": "/home/user/folder"}
    known = {
        name: {"source": source, "installLocation": places[name], "lastUpdated": "2026-01-01T00:00:00.000Z"}
        for name, source in _SOURCES.items()
    }
    probe.write(home, {".claude/plugins/known_marketplaces.json": json.dumps(known)})


def _shown(project: Path, home: Path) -> Json:
    """The session by `show --user`, which needs the sandbox's paths as they are outside it."""
    records = [*(home / ".claude/plugins").glob("*.json"), home / ".claude.json"]
    texts = {file: file.read_text(encoding="utf-8") for file in records}
    for file, text in texts.items():
        outside = text.replace('"/project"', json.dumps(str(project))).replace('"/home/user/', f'"{home}/')
        file.write_text(outside, encoding="utf-8")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("CLAUDE_")}
    command = [sys.executable, "-m", "agentlint", "show", "--user", "--format", "json"]
    shown = subprocess.run(command, cwd=project, env=environment | {"HOME": str(home)}, capture_output=True, check=True)
    for file, text in texts.items():
        file.write_text(text, encoding="utf-8")
    session: Json = json.loads(shown.stdout)["session"]
    return session
