"""The text report, `--min-severity`, `--output` and `init`."""

import json
import subprocess
import sys

import pytest

from support import agent, findings, posix_only, run

FINDER = ".claude/agents/finder.md"
BROKEN, WARNED = agent("tools: Read, Grpe"), agent("model: gateway-large")


def crowd(number, *lines):
    return {f".claude/agents/a{index:02}.md": agent(*lines, name=f"a{index}") for index in range(number)}


def test_a_repeated_finding_is_shown_once_with_its_places(project):
    project(crowd(3, "tools: Read, Grpe"))
    output = run("check").stdout
    assert output.count("error[unknown-tool]") == 1
    assert "  also .claude/agents/a01.md:4:14\n  also .claude/agents/a02.md:4:14\n" in output
    assert run("check", "--verbose").stdout.count("error[unknown-tool]") == len(findings()) == 3


def test_a_long_report_ends_with_lost_files_then_counts_and_the_next_step(project):
    project(
        crowd(30, "tools: Read, Grpe", "model: gateway-large") | {".claude/agents/0.md": "---\nname: x\n---\nGo.\n"}
    )
    output = run("check").stdout
    marks = [
        "Warnings (30)",
        "Errors (30)",
        "23 more",
        "lose a whole file or plugin (1)",
        "30  error",
        "Checked",
        "Next: ",
    ]
    assert [output.rindex(mark) for mark in marks] == sorted(output.rindex(mark) for mark in marks)
    assert len(output.splitlines()) < 50


@pytest.mark.parametrize("form", ["text", "json", "sarif", "gitlab", "github", "concise"])
def test_a_level_hides_findings_and_leaves_the_status(project, form):
    project({FINDER: WARNED})
    assert "gateway-large" in run("check", "--format", form).stdout
    result = run("check", "--format", form, "--min-severity", "error", "--strict")
    assert (result.exit_code, "gateway-large" in result.stdout) == (1, False)


@pytest.mark.parametrize("victim", ["CLAUDE.md", "src/app.py", "package.json"])
def test_output_never_replaces_a_file_that_is_no_report(project, victim):
    root = project({FINDER: BROKEN, victim: '{"name": "mine"}'})
    assert run("check", "--output", victim).exit_code == 2
    assert (root / victim).read_text() == '{"name": "mine"}'


@pytest.mark.parametrize("form", ["text", "json", "sarif", "gitlab", "github", "concise"])
@pytest.mark.parametrize("text", [BROKEN, agent()])
def test_output_makes_its_folder_and_replaces_an_earlier_report(project, form, text):
    project({FINDER: text})
    statuses = [run("check", "--format", form, "--output", "reports/out").exit_code for _ in range(2)]
    assert statuses == [int(text == BROKEN)] * 2


def test_a_finding_whose_fix_cannot_be_written_stands(project, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    project({FINDER: agent("allowed-tools: Read")})
    monkeypatch.setattr("os.fsync", full)
    result = run("check", "--fix", "--format", "json")
    assert result.exit_code == 2
    assert [finding["rule"] for finding in json.loads(result.stdout)["findings"]] == ["misspelled-key"]


@posix_only
def test_a_closed_stdout_gives_a_quiet_exit(project):
    project({FINDER: BROKEN})
    done = subprocess.run(["sh", "-c", '"$0" -m agentlint check >&-', sys.executable], capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_baseline_that_the_configuration_names_needs_no_advice(project):
    project({FINDER: BROKEN, "agentlint.toml": 'baseline = "base.json"'})
    assert run("check", "--write-baseline", "base.json").stderr == "agentlint: base.json now holds 1 finding\n"


def test_init_accepts_todays_errors_and_no_later_one(project):
    project({FINDER: BROKEN, ".claude/agents/warned.md": agent("model: gateway-large", name="warned")})
    assert run("init").exit_code == 0
    assert [finding["severity"] for finding in findings()] == ["warning"]
    project({".claude/agents/new.md": agent("tools: Read, Grpe", name="new")})
    assert run("check").exit_code == 1


def test_init_writes_no_baseline_for_a_clean_project_and_its_examples_are_valid(project):
    root = project({".claude/agents/reviewer.md": agent("tools: Read", name="reviewer")})
    run("init")
    assert sorted(path.name for path in root.iterdir()) == [".claude", "agentlint.toml"]
    lines = (root / "agentlint.toml").read_text().splitlines()
    project({"agentlint.toml": "\n".join(line[2:] for line in lines if " = " in line or "[[" in line)})
    assert run("check").exit_code == 0


@pytest.mark.parametrize(
    "files",
    [{"agentlint.toml": ""}, {"pyproject.toml": "[tool.agentlint]\n"}, {"../agentlint.toml": "", "../.git/HEAD": ""}],
)
def test_init_neither_overwrites_nor_hides_a_configuration(project, files):
    root = project({FINDER: BROKEN, **files})
    before = sorted(root.iterdir())
    assert run("init").exit_code == 2
    assert sorted(root.iterdir()) == before
