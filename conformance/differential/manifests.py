"""Compares whether a plugin loads, after one value of a manifest that uses most fields is replaced or removed."""

import copy
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from agentlint.claude.agents.agent import agents
from agentlint.hosts import HOSTS
from agentlint.project.discovery import discover
from agentlint.project.files import DiskFiles
from agentlint.project.workspace import Workspace
from agentlint.syntax.node import Pointer
from conformance import Json, probe
from conformance.outcome import Outcome, compared

_OPTION = {"type": "string", "title": "Depth", "description": "How far."}
_COMMAND = {"description": "Tags.", "argumentHint": "[name]", "model": "haiku", "allowedTools": ["Read"]}
_LANGUAGE_SERVER = {
    "command": "marksman",
    "extensionToLanguage": {".md": "markdown"},
    "args": ["server"],
    "transport": "stdio",
    "env": {"LEVEL": "1"},
    "workspaceFolder": ".",
    "startupTimeout": 10,
    "shutdownTimeout": 10,
    "restartOnCrash": True,
    "maxRestarts": 1,
    "diagnostics": True,
}
_MANIFEST: Json = {
    "version": "1.0.0",
    "description": "A kit.",
    "author": {"name": "Team", "email": "team@example.com", "url": "https://example.com"},
    "keywords": ["kit"],
    "settings": {},
    "userConfig": {
        "depth": _OPTION | {"default": "near", "options": ["near", "far"], "required": False},
        "count": _OPTION | {"type": "number", "default": 2, "min": 1, "max": 3},
        "folders": _OPTION | {"multiple": True, "sensitive": False, "default": ["docs"]},
    },
    "channels": [{"server": "notes", "displayName": "Notes", "userConfig": {"room": _OPTION}}],
    "commands": {"tag": _COMMAND | {"content": "Tag it."}, "ship": {"source": "./ship.md"}},
    "skills": ["./more"],
    "outputStyles": ["./styles"],
    "workflows": "./flows",
    "hooks": {"SessionEnd": [{"matcher": "clear", "hooks": [{"type": "command", "command": "true", "timeout": 5}]}]},
    "mcpServers": {"notes": {"type": "stdio", "command": "true", "args": ["a"], "env": {"LEVEL": "1"}}},
    "lspServers": {"md": _LANGUAGE_SERVER},
    "experimental": {
        "themes": "./themes",
        "monitors": [{"name": "log", "command": "true", "description": "Log.", "when": "on-skill-invoke:tag"}],
    },
}
_REMOVED = "(removed)"
_VALUES: list[object] = [_REMOVED, None, True, 0, -1, 1.5, 7, "", "word", "two words", "./x", [], ["word"], [1], {}]


def compare(claude: Path, random: Random, count: int) -> Iterator[Outcome]:
    pointers = list(_pointers(_MANIFEST))
    changes = [(random.choice(pointers), random.choice(_VALUES)) for _ in range(count)]
    names = [f"kit{index:03}" for index in range(count)]
    with tempfile.TemporaryDirectory() as project:
        for name, (pointer, value) in zip(names, changes, strict=True):
            files = {
                ".claude-plugin/plugin.json": json.dumps({"name": name} | _changed(pointer, value)),
                "agents/finder.md": "---\nname: finder\ndescription: Finds.\n---\nFind.\n",
            }
            probe.write(Path(project, name), files)
        documents = discover(Workspace(HOSTS, DiskFiles()), [project]).documents
        ours = {agent.id for document in documents for agent in agents(document) if not agent.absence}
        theirs = probe.ask(claude, project, "--no-exec", *(f"--plugin={name}" for name in names))["agents"]
    for name, (pointer, value) in zip(names, changes, strict=True):
        title = f"a plugin loads with {'.'.join(map(str, pointer))} = {json.dumps(value)}"
        yield compared(title, f"{name}:finder" in ours, f"{name}:finder" in theirs)


def _pointers(value: object, pointer: Pointer = ()) -> Iterator[Pointer]:
    steps = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, inner in steps:
        yield (*pointer, step)
        yield from _pointers(inner, (*pointer, step))


def _changed(pointer: Pointer, value: object) -> Json:
    manifest = copy.deepcopy(_MANIFEST)
    holder: Any = manifest
    for step in pointer[:-1]:
        holder = holder[step]
    if value == _REMOVED:
        del holder[pointer[-1]]
    else:
        holder[pointer[-1]] = value
    return manifest
