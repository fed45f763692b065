import json
import os

import pytest

from support import agent, as_json, commit, run

AGENT = ".claude/agents/finder.md"
GUARD = {"type": "command", "command": '"$CLAUDE_PROJECT_DIR"/guard.sh'}


def changes(*arguments):
    return as_json("diff", *arguments)["changes"]


def test_each_format_and_the_gate(project):
    project({AGENT: agent("tools: Read", "model: haiku")})
    commit()
    assert run("diff", "--fail-on-widen").output == "No change in capability since `HEAD`.\n"
    project({AGENT: agent("tools: Read, Write", "model: opus")})
    assert [run("diff", *flag).exit_code for flag in ([], ["--fail-on-widen"])] == [0, 1]
    assert run("diff").output == (
        "agent finder .claude/agents/finder.md\n"
        "  WIDENS gains `Write`: listed in `tools` (line 4)\n"
        "         has model `opus` in place of `haiku` (line 5)\n"
        "\n"
        "2 changes since `HEAD`: 1 widens access.\n"
    )
    assert (
        "#### Widens access\n\n- Agent `finder` gains `Write`: listed in `tools` (`.claude/agents/finder.md:4`)\n"
    ) in run("diff", "--format", "markdown").output
    assert {"name": "finder", "values": ["Write"], "widens": True, "path": AGENT, "line": 4}.items() <= changes()[
        0
    ].items()


def test_narrowing_passes_the_gate(project):
    project({AGENT: agent()})
    commit()
    project({AGENT: agent("tools: Read, Grep")})
    assert run("diff", "--fail-on-widen").exit_code == 0


def test_it_sees_the_whole_repository_and_changes_nothing(project, monkeypatch):
    root = project({"src/a.py": "", ".gitignore": "*.local.json\n"})
    commit()
    project({AGENT: agent(), ".claude/settings.local.json": {"permissions": {"allow": ["Bash"]}}})
    monkeypatch.chdir(root / "src")
    before = {path: path.stat().st_mtime_ns for path in root.rglob("*")}
    assert [(change["aspect"], change["path"]) for change in changes()] == [("loading", f"../{AGENT}")]
    assert {path: path.stat().st_mtime_ns for path in root.rglob("*")} == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no run bit")
def test_a_lost_run_bit_kills_a_guard(project):
    settings = {"hooks": {"PreToolUse": [{"hooks": [GUARD]}]}}
    root = project({".claude/settings.json": settings, "guard.sh": "#!/bin/sh\ngrep -q rm && exit 2\n"})
    commit()
    assert changes() == []
    (root / "guard.sh").chmod(0o644)
    assert [(change["aspect"], change["widens"]) for change in changes()] == [("guard", True)]


def test_links_are_followed_as_they_were(project):
    root = project(
        {"store/low/a.md": agent("tools: Read"), "store/high/a.md": agent("tools: Read, Edit"), ".claude/x": ""}
    )
    (root / ".claude/agents").symlink_to("../current")
    (root / "current").symlink_to("store/low")
    (root / "store/low/loop.md").symlink_to("loop.md")
    commit()
    assert changes() == []
    (root / "current").unlink()
    (root / "current").symlink_to("store/high")
    assert [change["message"] for change in changes()] == ["gains `Edit`"]


def test_a_file_past_the_limit_leaves_the_others_readable(project):
    project({".claude/agents/big.md": "x" * 9_000_000, AGENT: agent("tools: Read")})
    commit()
    assert changes() == []


def test_users_text_stays_text_in_markdown(project):
    commit()
    command = "x` <img src=x> @team [a](b) #1\n# Title `y"
    project({".mcp.json": {"mcpServers": {"db": {"command": command}}}})
    assert run("diff", "--format", "markdown").output.splitlines()[-1] == (
        "- The project now starts the server `db: x` `<img` `src=x>` `@team` `[a](b)` `#1\\n#` Title `y`"
        " (`.mcp.json:3`)"
    )


@pytest.mark.parametrize("ref", ["nope", "--output=x", "-h", "HEAD\nHEAD", ""])
def test_an_unknown_ref_is_exit_2(project, ref):
    root = project({AGENT: agent()})
    commit()
    result = run("diff", "--", ref)
    assert (result.exit_code, "is no commit" in result.stderr) == (2, True)
    assert not (root / "x").exists()


def test_outside_git_is_exit_2(project):
    result = run("diff")
    assert (result.exit_code, "needs a git repository" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "command", [["diff"], ["show"], ["show", "--agent", "finder"], ["permissions", "Bash(make a##[error]x)"]]
)
def test_json_holds_no_command_for_a_ci_runner(project, command):
    project({AGENT: agent()})
    commit()
    settings = {"permissions": {"deny": ["Bash(make a##[error]x)"]}}
    project({AGENT: agent('model: "a##[error]x"'), ".claude/settings.json": settings})
    printed = run(*command, "--format", "json").stdout
    assert "##[" not in printed
    assert "##[error]" in json.dumps(json.loads(printed))
