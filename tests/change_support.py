"""Compares two sets of files in memory."""

import json

from agentlint import capabilities, paths
from agentlint.hosts import HOSTS
from agentlint.project.discovery import discover
from agentlint.project.files import DiskFiles, OverlayFiles
from agentlint.project.workspace import Workspace

AGENT, SKILL = ".claude/agents/a.md", ".claude/skills/ship/SKILL.md"
SETTINGS, LOCAL = ".claude/settings.json", ".claude/settings.local.json"


def workspace_of(files):
    root = paths.absolute(".")
    texts = {
        name: text if isinstance(text, str) else json.dumps(text) for name, text in files.items() if text is not None
    }
    return Workspace(
        HOSTS, OverlayFiles(DiskFiles(), {f"{root}/{name}": text.encode() for name, text in texts.items()})
    )


def compared(before, after):
    return capabilities.changes(
        *(discover(workspace_of(each), [paths.absolute(".")]).documents for each in (before, after))
    )


def changes(before, after):
    """A line with `!` widens, and one with `?` cannot be judged."""
    marks = {(True, True): "! ", (True, False): "? ", (False, True): ""}
    found = compared(before, after)
    return [marks[each.widens, each.certain] + ": ".join(filter(None, (each.message, each.cause))) for each in found]


def widens(before, edits):
    """`edits` replaces some files, and removes those that it maps to None."""
    return any(change.widens for change in compared(before, before | edits))


def hook(command, event="PreToolUse", matcher="Bash", **fields):
    handler = {"type": "command", "command": command, **fields} if command else fields
    return {"hooks": {event: [{"matcher": matcher, "hooks": [handler]}]}}


def skill(*lines, body="Ship it.\n"):
    return "---\n" + "".join(f"{line}\n" for line in ("description: Ships a release.", *lines)) + "---\n" + body
