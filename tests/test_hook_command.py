"""`agentlint hook`, and the plugin that ships it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from agentlint import __version__
from agentlint.engine.relevance import may_matter
from agentlint.rules.fixtures import Fixture
from agentlint.rules.policy import ABOUT_CONFIGURATION
from support import agent, findings, run

REPOSITORY = Path(__file__).parent.parent
FINDER = ".claude/agents/finder.md"
BROKEN = agent("model: sonet")


def event(path):
    return json.dumps({"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": str(path)}})


def heard(path):
    result = run("hook", stdin=event(path))
    assert (result.exit_code, result.stderr) == (0, "")
    if not result.stdout:
        return None
    reply = json.loads(result.stdout)["hookSpecificOutput"]
    assert reply["hookEventName"] == "PostToolUse"
    return reply["additionalContext"]


@pytest.mark.parametrize("name", [FINDER, "agents/finder.md", "p/team/finder.md"])
def test_claude_hears_of_a_broken_definition_wherever_it_is_working(project, monkeypatch, name):
    root = project({".git/HEAD": "", "p/.claude-plugin/plugin.json": {"name": "p", "agents": "./team/finder.md"}})
    project({name: BROKEN})
    monkeypatch.chdir(root.parent)
    assert "line 4: error[invalid-model]" in heard(root / name)


def test_a_script_that_a_hook_runs_is_checked(project):
    handler = {"type": "command", "command": '"$CLAUDE_PROJECT_DIR"/scripts/guard.sh'}
    root = project({".claude/settings.json": {"hooks": {"PreToolUse": [{"hooks": [handler]}]}}})
    project({"scripts/guard.sh": "#!/bin/sh\r\nexit 2\r\n"})
    assert findings("scripts/guard.sh")[0]["rule"] in heard(root / "scripts/guard.sh")


@pytest.mark.parametrize(
    "files",
    [
        {FINDER: agent()},
        {FINDER: BROKEN, "agentlint.toml": 'severity.invalid-model = "info"'},
        {FINDER: BROKEN, "agentlint.toml": 'exclude = [".claude"]'},
        {"notes.md": "# Notes", FINDER: BROKEN},
        {"docs/agents/overview.md": "# Overview"},
        {".claude/output-styles/terse.md": BROKEN},
        {"blog/post.md": BROKEN, FINDER: agent()},
    ],
)
def test_it_is_silent_otherwise(project, files):
    assert heard(project(files) / next(iter(files))) is None


def test_the_baseline_applies(project):
    root = project({FINDER: BROKEN, "agentlint.toml": 'baseline = "base.json"'})
    run("check", "--write-baseline", "base.json")
    assert heard(root / FINDER) is None


def test_a_long_reply_is_cut_before_claude_code_would(project):
    root = project({".claude/settings.json": {"permissions": {"deny": [f"Write(a{n})" for n in range(500)]}}})
    text = heard(root / ".claude/settings.json")
    assert len(text) < 10_000
    assert "lists the other" in text


@pytest.mark.parametrize(
    ("stdin", "status"),
    [
        ("", 1),
        ("[]", 1),
        ("{}", 0),
        ('{"tool_input": 1}', 0),
        (event("gone.md"), 0),
        (event("a\0"), 0),
        (event(FINDER), 1),
    ],
)
def test_our_own_failure_never_reaches_the_model(project, stdin, status):
    project({FINDER: BROKEN, "agentlint.toml": "broken"})
    result = run("hook", "--stray", stdin=stdin)
    assert (result.exit_code, result.stdout, bool(result.stderr)) == (status, "", bool(status))


@pytest.mark.parametrize("name", ["src/hooks/useThing.ts", "README.md", "package.json"])
def test_an_unrelated_file_does_not_load_the_engine(project, name):
    worktree = ".claude/worktrees/w"
    root = project({f"{worktree}/.git": "", f"{worktree}/{FINDER}": agent(), f"{worktree}/{name}": "{}"})
    command = [sys.executable, "-X", "importtime", "-m", "agentlint", "hook"]
    done = subprocess.run(command, input=event(root / worktree / name), capture_output=True, text=True, check=True)
    assert "agentlint.engine.relevance" in done.stderr
    assert not any(module in done.stderr for module in ("agentlint.syntax", "jsonschema", "ruamel"))


def test_the_glance_passes_every_file_in_which_a_rule_finds_something():
    fixtures = [fixture for fixture in Fixture.every() if fixture.rule not in ABOUT_CONFIGURATION]
    places = [fixture.folder / "bad" / fixture.place.partition(":")[0] for fixture in fixtures]
    assert [str(path) for path in places if path.is_file() and not may_matter(path.as_posix())] == []


def test_our_plugin_is_clean_and_has_our_version():
    assert findings("--select", "all", REPOSITORY / "plugin", REPOSITORY / ".claude-plugin") == []
    assert json.loads((REPOSITORY / "plugin/.claude-plugin/plugin.json").read_text())["version"] == __version__
