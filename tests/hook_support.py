"""Builds projects with one hook, in each place where hooks can stand."""

import json

from support import agent

LOG = "echo ran >> log"
REFUSE = "echo Blocked >&2; exit 2"
GUARD = '#!/bin/sh\nif grep -q "drop table"; then\n  echo "Blocked." >&2\n  exit 2\nfi\n'
ROOT = '"$CLAUDE_PROJECT_DIR"'


def command(text=LOG, **fields):
    return {"type": "command", "command": text, **{key.rstrip("_"): value for key, value in fields.items()}}


def on(event="PreToolUse", matcher=None, handler=LOG, **fields):
    """A map of events with one handler."""
    group = {} if matcher is None else {"matcher": matcher}
    return {event: [{**group, **fields, "hooks": [command(handler) if isinstance(handler, str) else handler]}]}


def in_settings(hooks, **others):
    return {".claude/settings.json": {**others, "hooks": hooks}}


def in_agent(hooks, *lines):
    return {".claude/agents/finder.md": agent(*lines, f"hooks: {json.dumps(hooks)}")}


def in_skill(hooks, *lines, path=".claude/skills/finder/SKILL.md"):
    return {path: agent(*lines, f"hooks: {json.dumps(hooks)}")}


def in_plugin(hooks, **manifest):
    return {"kit/.claude-plugin/plugin.json": {"name": "kit", **manifest}, "kit/hooks/hooks.json": {"hooks": hooks}}


def in_manifest(hooks):
    return {"kit/.claude-plugin/plugin.json": {"name": "kit", "hooks": hooks}}


def in_entry(hooks):
    entry = {"name": "kit", "source": "./kit", "hooks": hooks}
    catalog = {"name": "shop", "owner": {"name": "Shop"}, "plugins": [entry]}
    return {".claude-plugin/marketplace.json": catalog, "kit/agents/finder.md": agent()}


def in_agents_json(hooks):
    return {"agents.json": {"finder": {"description": "Finds call sites.", "prompt": "List them.", "hooks": hooks}}}


def with_script(name, text, event="PreToolUse", matcher="Bash|Write", **fields):
    """Settings that run one script through its interpreter."""
    interpreter = {"sh": "bash", "py": "python3", "js": "node"}[name.rpartition(".")[2]]
    return {**in_settings(on(event, matcher, command(f"{interpreter} {ROOT}/{name}", **fields))), name: text}
