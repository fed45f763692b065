"""Huge, repetitive and odd input to the readers of instructions, TOML and calls."""

import json
import os

import pytest

from agentlint.claude.instructions.markdown import MAX_AT_SIGNS, MAX_PARSED
from agentlint.project.files import MAX_BYTES
from support import agent, as_json, findings, posix_only, rules, run

SETTINGS = ".claude/settings.json"
PROSE = "Some words.\n\n" * (MAX_PARSED // 12)


@pytest.mark.parametrize("before", [lambda: PROSE, lambda: "me@example.com\n\n" * MAX_AT_SIGNS])
def test_an_import_past_the_limit_is_named(project, before):
    project({"CLAUDE.md": f"@a.md\n\n{before()}@b.md\n", "a.md": "A", "b.md": "B"})
    line = before().count("\n") + 3
    assert [(each["rule"], each["line"]) for each in findings()] == [("limit-exceeded", line)]
    first, second = as_json("context")["instructions"]
    assert f"from line {line} on" in first["reason"]
    assert second["path"] == "a.md"


def test_a_long_file_with_no_late_import_is_clean(project):
    project({"CLAUDE.md": f"@a.md\n\n{PROSE}Thanks to @someone.\n", "a.md": "A"})
    assert rules() == []


@pytest.mark.parametrize("unit", ["<!-- ", "[a](", "| a | `b` |\n"])
def test_a_huge_paragraph_keeps_its_imports(project, unit):
    project({"CLAUDE.md": f"See {unit * 20_000} `@a.md` and @b.md now.\n", "a.md": "A", "b.md": "B"})
    assert [each["path"] for each in as_json("context")["instructions"]] == ["CLAUDE.md", "b.md"]


def test_a_touched_path_has_a_limit(project):
    project({"CLAUDE.md": "A"})
    result = run("context", "--touch", "a/" * 3000 + "b")
    assert (result.exit_code, result.stderr) == (2, "agentlint: --touch takes a path of at most 100 folders\n")


def test_a_comment_in_a_workflow_ends_at_a_bare_cr(project):
    project({".claude/workflows/w.js": "// A flow\rexport const meta = {name: 'w', description: 'd'}\r"})
    assert rules() == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a" + ".a" * 30_000 + " = 1", "100 levels"),
        ('[[test]]\ncall = "Bash(a)"\nexpect = "deny"\ninput' + ".a" * 900 + " = 1", "100 levels"),
        ('ignore = ["style"]\rexclude = []\r', "bare CR"),
        ('ignore\u00a0= ["style"]', "U+00A0"),
        ("```toml\n```", "code fence"),
    ],
    ids=["key", "input", "cr", "blank", "fence"],
)
def test_a_broken_configuration_names_the_cause(project, text, cause):
    project({"agentlint.toml": 'extends = "base.toml"', "base.toml": text})
    result = run("test")
    assert result.exit_code == 2
    assert result.stderr.startswith("agentlint: base.toml:1: ")
    assert cause in result.stderr


def test_an_edit_of_a_file_too_large_to_read_is_traced(project):
    project({"data.csv": b"x" * (MAX_BYTES + 1)})
    assert as_json("trace", "Edit(data.csv)", "--input", '{"old_string": "x"}')["decision"] == "ask"


@posix_only
@pytest.mark.parametrize(
    ("call", "decision", "fires"),
    [
        ("Skill(shpi)", "deny", False),
        ("Skill(hidden)", "deny", False),
        ("Skill(/ship now)", "allow", True),
        ("Skill(flow)", "allow", True),
        ("Agent(findr)", "deny", True),
        ("Agent(Code_Finder)", "allow", True),
    ],
)
def test_a_call_of_what_does_not_exist_is_denied(project, call, decision, fires):
    allows = json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}})
    hooks = {"PreToolUse": [{"hooks": [{"type": "command", "command": f"echo '{allows}'"}]}]}
    project(
        {
            SETTINGS: {"hooks": hooks, "skillOverrides": {"hidden": "off"}},
            ".claude/agents/finder.md": agent(name="code-finder"),
            ".claude/skills/ship/SKILL.md": agent(name="ship"),
            ".claude/skills/hidden/SKILL.md": agent(name="hidden"),
            ".claude/workflows/w.js": "export const meta = {name: 'flow', description: 'd'}",
        }
    )
    trace = as_json("trace", call, "--run")
    assert (trace["decision"], trace["handlers"][0]["fires"]) == (decision, fires)


def test_a_test_of_what_does_not_exist_never_passes(project):
    tests = (f'[[test]]\ncall = "Skill(shpi)"\nexpect = "{decision}"\n' for decision in ("allow", "deny"))
    project({"agentlint.toml": "".join(tests)})
    assert as_json("test")["summary"] == {"passed": 0, "failed": 0, "undecided": 2}


@pytest.mark.parametrize("call", ["PowerShell(git push origin)", "Skill(ship)"])
def test_what_the_files_cannot_settle_is_undecided(project, call):
    project(
        {
            SETTINGS: {"permissions": {"allow": ["PowerShell"], "deny": ["PowerShell(git push *)"]}},
            ".claude/skills/ship/SKILL.md": agent("paths: '*.ts'", name="ship"),
            "agentlint.toml": f'[[test]]\ncall = "{call}"\nexpect = "allow"\n',
        }
    )
    assert as_json("test")["summary"]["undecided"] == 1


@posix_only
@pytest.mark.parametrize("name", ["settings.json", "plugins/installed_plugins.json"])
def test_a_pipe_among_the_users_files_is_not_waited_for(project, name):
    folder = project({"CLAUDE.md": "A"}).parent / "home/.claude"
    (folder / "plugins").mkdir(parents=True)
    os.mkfifo(folder / name)
    assert as_json("permissions", "Agent(Explore)")["decision"] == "allow"
