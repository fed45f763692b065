"""Every command asks one session, so none can disagree with another."""

import json
import tempfile
from contextlib import chdir
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support import agent, findings, git, rules, run, write

SHARED, LOCAL, FINDER = ".claude/settings.json", ".claude/settings.local.json", ".claude/agents/finder.md"
SERVERS = {".mcp.json": {"mcpServers": {"notes": {"command": "notes-server"}}}}
HOOK = ("hooks:", "  PostToolUse:", "    - hooks:", "        - type: command", "          command: make lint")


def answer(*arguments):
    return json.loads(run(*arguments, "--format", "json").stdout)


def commit():
    git("init", "-q")
    git("add", "--all", "--force")
    git("commit", "-qm", "Start", "--allow-empty")


def mode(name):
    return {"permissions": {"defaultMode": name}}


def test_a_server_starts_once_the_file_that_disabled_it_is_skipped(project):
    project({**SERVERS, SHARED: {"disabledMcpjsonServers": ["notes"], "cleanupPeriodDays": 30}})
    commit()
    project({SHARED: {"disabledMcpjsonServers": ["notes"], "cleanupPeriodDays": "30"}})
    assert any(change["widens"] and "notes" in change["message"] for change in answer("diff")["changes"])


def test_an_ignored_local_mode_takes_the_shared_one_with_it(project):
    project({SHARED: mode("acceptEdits"), FINDER: agent("permissionMode: plan")})
    assert "mode-overridden" in rules()
    project({LOCAL: mode("bypassPermissions")})
    assert "mode-overridden" not in rules()
    assert answer("permissions", "Edit(a.py)")["mode"] == "default"


def test_a_skipped_file_disables_no_hooks(project):
    project({SHARED: {"disableAllHooks": True}, FINDER: agent(*HOOK)})
    assert "hooks-disabled" in rules()
    project({SHARED: {"disableAllHooks": True, "cleanupPeriodDays": "30"}})
    assert "hooks-disabled" not in rules()


def test_hooks_under_another_key_keep_an_agent_from_loading_in_every_command(project):
    project({FINDER: agent("related: {hooks: [x]}")})
    assert any("will not load" in finding["message"] for finding in findings())
    assert [each["loads"] for each in answer("show")["definitions"]] == [False]


@pytest.mark.parametrize(
    "files",
    [
        {SHARED: {"permissions": {"deny": ["Agent(worker2)"]}}},
        {SHARED: {"agent": "worker2"}},
        {
            SHARED: {
                "hooks": {"SubagentStop": [{"matcher": "worker2", "hooks": [{"type": "command", "command": "make"}]}]}
            }
        },
        {".claude/skills/go/SKILL.md": "---\ndescription: Goes.\ncontext: fork\nagent: worker2\n---\nGo.\n"},
    ],
)
def test_a_numbered_sibling_of_an_agent_is_no_slip_wherever_it_is_named(project, files):
    project({".claude/agents/worker1.md": agent(name="worker1"), **files})
    assert rules() == []


@pytest.mark.parametrize(("own", "expected"), [("dontAsk", "dontAsk"), ("acceptEdits", "plan")])
def test_only_dont_ask_holds_under_a_parent_in_plan(project, own, expected):
    project({FINDER: agent(f"permissionMode: {own}")})
    assert answer("permissions", "Bash(make)", "--mode", "plan", "--agent", "finder")["mode"] == expected


@pytest.mark.parametrize(("shared", "local"), [(True, False), (False, True)])
def test_the_local_switch_for_hooks_beats_the_shared_one(project, shared, local):
    guard = {"PreToolUse": [{"hooks": [{"type": "command", "command": "make guard"}]}]}
    project({SHARED: {"disableAllHooks": shared, "hooks": guard}, LOCAL: {"disableAllHooks": local}})
    assert any("hook" in note for note in answer("permissions", "Bash(make)")["notes"]) is not local
    assert "hooks-disabled" not in rules()


SETTINGS = st.fixed_dictionaries(
    {},
    optional={
        "permissions": st.fixed_dictionaries(
            {},
            optional={
                "defaultMode": st.sampled_from(["acceptEdits", "plan", "bypassPermissions", "auto", "default"]),
                "allow": st.just(["Bash(make deploy)"]),
            },
        ),
        "disabledMcpjsonServers": st.just(["notes"]),
        "cleanupPeriodDays": st.sampled_from([30, "30"]),
    },
)
HEADERS = st.sampled_from([(), ("related: {hooks: [x]}",), ("hooks: [x]",), ("tools: Read, Edit",)])


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(shared=SETTINGS, local=SETTINGS, header=HEADERS)
def test_the_commands_agree_about_a_random_session(project, shared, local, header):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        commit()
        write(Path(folder), {**SERVERS, SHARED: shared, LOCAL: local, FINDER: agent("permissionMode: plan", *header)})
        git("add", "--all", "--force")
        checked, shown, changes = findings(), answer("show"), answer("diff")["changes"]
        decided = answer("permissions", "Bash(make deploy)")
        can_call = run("permissions", "Read(a)", "--agent", "finder").exit_code == 0

    def widens(aspect, word=""):
        return any(each["widens"] and each["aspect"] == aspect and word in each["message"] for each in changes)

    loads = not any("will not load" in finding["message"] for finding in checked)
    assert [each["loads"] for each in shown["definitions"]] == [loads]
    assert can_call == loads == widens("loading")

    skipped = {file["path"] for file in decided["files"] if file["skipped"]}
    assert skipped == {finding["path"] for finding in checked if "whole file is skipped" in finding["message"]}
    in_force = [file for path, file in ((SHARED, shared), (LOCAL, local)) if path not in skipped]
    assert widens("server", "notes") == all("disabledMcpjsonServers" not in file for file in in_force)
    assert widens("allow") == any("allow" in file.get("permissions", {}) for file in in_force)
    if decided["mode"] != "plan":
        assert widens("allow") == (decided["decision"] == "allow")

    accepts_edits = decided["mode"] == "acceptEdits"
    assert (
        any(each["widens"] and each["aspect"] == "mode" and each["kind"] == "project" for each in changes)
        == accepts_edits
    )
    if loads:
        assert any(finding["rule"] == "mode-overridden" for finding in checked) == accepts_edits
