"""The decision procedure, through `agentlint permissions`."""

import json
import os
import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlint.claude.permissions import EFFECTS, Call, PermissionState, listed
from agentlint.claude.permissions.procedure import decide
from agentlint.claude.user import places
from support import agent, run, write

OBSERVED = tomllib.loads(Path(__file__).with_name("decisions.toml").read_text(encoding="utf-8"))["observed"]
LAYERS = {
    "user": "../home/.claude/settings.json",
    "project": ".claude/settings.json",
    "local": ".claude/settings.local.json",
}


@pytest.fixture(autouse=True)
def managed(tmp_path, monkeypatch):
    """Stands in for the machine's own managed settings."""
    monkeypatch.setattr(places, "managed_folder", tmp_path.as_posix)


def answer(*arguments):
    result = run("permissions", "--format", "json", *arguments)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def rules(**lists):
    return {".claude/settings.json": {"permissions": lists}}


@pytest.mark.parametrize("table", OBSERVED)
def test_observed_decisions(table, project, tmp_path):
    if os.name == "nt" and re.search(r"/project|/home/user|//\*\*", str(table)):
        pytest.skip("observed with POSIX paths")

    def here(text):
        return text.replace("/project", f"{tmp_path.as_posix()}/project").replace(
            "/home/user", f"{tmp_path.as_posix()}/home"
        )

    project({path: here(table.get(layer, "{}")) for layer, path in LAYERS.items()})
    mode = ["--mode", table["mode"]] if "mode" in table else []
    expected = {call: effect for effect in EFFECTS for call in table.get(effect, ())}
    assert {call: answer(here(call), *mode)["decision"] for call in expected} == expected


def test_a_windows_drive_counts_from_the_root():
    policy = PermissionState(listed("deny", ["Read(//c/secrets/**)"]), "C:/work")
    assert [decide(Call("Read", f"{drive}:/secrets/key"), policy).effect for drive in "CD"] == ["deny", "ask"]


def test_names_the_rule_its_place_and_what_it_beat(project):
    project(rules(allow=["Bash(git *)", "Bash(make *)"], deny=["Bash(git push *)"]))
    project({LAYERS["local"]: "{,}"})
    result = run("permissions", "Bash(git push)")
    assert result.stdout.splitlines()[:4] == [
        "deny: deny rule `Bash(git push *)` matches",
        "  rule   deny Bash(git push *)  .claude/settings.json:8",
        "  beats  allow Bash(git *)  .claude/settings.json:4",
        "  mode   default",
    ]
    found = answer("Bash(git push)")
    assert (found["rule"], found["path"], found["line"]) == ("Bash(git push *)", ".claude/settings.json", 8)
    assert [(file["layer"], bool(file["skipped"])) for file in found["files"]] == [("local", True), ("project", False)]


def test_no_rule_gives_nulls(project):
    found = answer("Bash(make)")
    assert (found["decision"], found["rule"], found["path"], found["line"]) == ("ask", None, None, None)


def test_command_line_layer(project):
    project({"ci.json": {"permissions": {"deny": ["Read(/secret)"]}}})
    assert answer("Bash(make a)", "--allowed-tools", "Read, Bash(make *)")["decision"] == "allow"
    assert answer("Bash(ls)", "--allowed-tools", "Bash", "--disallowed-tools", "Bash(ls *)")["decision"] == "deny"
    assert answer("Read(secret)", "--settings", "ci.json")["path"] == "ci.json"
    assert answer("Edit(a)", "--settings", '{"permissions": {"defaultMode": "acceptEdits"}}')["decision"] == "allow"


def test_managed_settings_can_silence_the_others(project, tmp_path):
    project(rules(allow=["Bash(make *)"]))
    assert answer("Bash(make)")["decision"] == "allow"
    write(tmp_path, {"managed-settings.json": {"allowManagedPermissionRulesOnly": True}})
    assert answer("Bash(make)", "--allowed-tools", "Bash")["decision"] == "ask"


def test_a_path_counts_from_the_working_directory(project, monkeypatch):
    monkeypatch.chdir(project(rules(deny=["Read(/api/key)"]) | {"api/key": ""}) / "api")
    assert answer("Read(key)")["decision"] == "deny"


def test_a_link_to_a_denied_file_is_denied(project):
    root = project(rules(deny=["Read(.env)"]) | {".env": ""})
    (root / "notes").symlink_to(".env")
    assert answer("Read(notes)")["decision"] == "deny"


@pytest.mark.parametrize(
    ("lines", "call", "mode", "decision"),
    [
        (["tools: Read"], "Bash(ls)", "bypassPermissions", "deny"),
        (["disallowedTools: mcp__db"], "mcp__db__query", "default", "deny"),
        (["tools: Read, mcp__db"], "mcp__db__query", "default", "ask"),
        (["permissionMode: acceptEdits"], "Edit(a)", "default", "allow"),
        (["permissionMode: plan"], "Edit(a)", "acceptEdits", "allow"),
        (["permissionMode: bypassPermissions"], "Bash(make)", "default", "ask"),
    ],
)
def test_an_agent_brings_its_tools_and_mode(project, lines, call, mode, decision):
    project({".claude/agents/finder.md": agent(*lines)})
    assert answer(call, "--agent", "finder", "--mode", mode)["decision"] == decision


def test_a_skill_that_grants_tools_asks(project):
    project({".claude/skills/ship/SKILL.md": "---\ndescription: Ships.\nallowed-tools: Bash\n---\nShip.\n"})
    assert answer("Skill(ship)")["decision"] == "ask"
    assert answer("Skill(ship now)", "--allowed-tools", "Skill(ship)")["decision"] == "allow"


def test_notes_say_what_could_change_the_answer(project):
    guard = {"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}
    project({".claude/settings.json": {"hooks": {"PreToolUse": [guard]}, "permissions": {"ask": ["Write"]}}})
    assert ["PreToolUse" in note for note in answer("Bash(ls)")["notes"]] == [True]
    assert ["classifier" in note for note in answer("Edit(a)", "--mode", "auto")["notes"]] == [True]
    assert answer("Write(a)", "--mode", "auto")["notes"] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Bash(ls"], "is not a call"),
        (["git push"], "is not a call"),
        (["bash(ls)"], "did you mean `Bash`"),
        (["Bash"], "needs a command"),
        (["WebFetch(example.com)"], "is not a URL"),
        (["mcp__db"], "is a server"),
        (["Read(a)", "--agent", "findr"], "did you mean `finder`"),
        (["Read(a)", "--settings", "gone.json"], "no file gone.json"),
        (["Read(a)", "--settings", '{"model": 1}'], "`model` is invalid"),
        (["Read(a)", "--allowed-tools", "Bash(ls"], "never closed"),
    ],
)
def test_what_cannot_be_answered(project, arguments, cause):
    project({".claude/agents/finder.md": agent()})
    result = run("permissions", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


WORDS = [
    *" \n\"'`$(){}[]<>|&;=#\\*~/.-é",
    "rm ",
    "cd ",
    "cp ",
    "sed ",
    "git ",
    "xargs ",
    "env ",
    "timeout ",
    "A=1 ",
    "a",
]


@given(st.lists(st.sampled_from(WORDS), max_size=12).map("".join), st.sampled_from(["default", "acceptEdits"]))
def test_a_deny_rule_never_loosens_a_decision(command, mode):
    allowed = listed("allow", ["Bash(a *)", "Bash(rm *)", "Edit(a/**)"])
    before, after = (
        decide(Call("Bash", command), PermissionState(entries, "/project", mode=mode)).effect
        for entries in (allowed, allowed + listed("deny", ["Bash(rm *)", "Read(a)"]))
    )
    assert after in (before, "deny")
