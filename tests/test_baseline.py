"""Recording findings, hiding them, and noticing when they are gone."""

import json

import pytest

from support import agent, as_json, findings, rules, run

FINDER, OTHER = ".claude/agents/finder.md", ".claude/agents/other.md"
RETIRED = "tools: Read, MultiEdit"
VERSION_1 = """{
  "agentlint-baseline": 1,
  "findings": [
    {"path": ".claude/agents/finder.md", "rule": "retired-tool", "fingerprint": "0c0c376284eabac16c11bd7a6dcc22c5"}
  ]
}
"""


@pytest.fixture
def root(project):
    root = project({FINDER: agent(RETIRED), OTHER: agent(RETIRED, name="other")})
    project({"agentlint.toml": 'baseline = "base.json"'})
    assert run("check", "--write-baseline", "base.json").exit_code == 0
    return root


def stale(*arguments):
    report = as_json("check", *arguments)
    return [entry["path"] for entry in report["stale_baseline_entries"]]


def recorded(root):
    return [entry["path"] for entry in json.loads((root / "base.json").read_text())["findings"]]


def test_version_1_is_opened_and_written_byte_for_byte(project):
    root = project({FINDER: agent(RETIRED), "old.json": VERSION_1})
    assert rules("--baseline", "old.json") == []
    run("check", "--write-baseline", "new.json")
    assert (root / "new.json").read_bytes() == VERSION_1.encode()


def test_recorded_findings_are_hidden_and_counted(root):
    result = run("check")
    assert (result.exit_code, result.stdout) == (0, "Checked 2 files: no findings, 2 hidden by the baseline.\n")
    assert json.loads(run("check", "--format", "sarif").stdout)["runs"][0]["results"] == []


def test_it_survives_moved_lines_other_line_ends_and_a_moved_checkout(root, project, monkeypatch):
    project({FINDER: agent("model: haiku", "tools: Grep,   MultiEdit, Read").replace("\n", "\r\n")})
    monkeypatch.chdir(root.parent)
    monkeypatch.chdir(root.rename(root.parent / "moved") / ".claude")
    assert rules("agents/finder.md") == rules("..") == stale("..") == []


def test_a_new_finding_is_reported(root, project):
    project({FINDER: agent(RETIRED, "model: sonet")})
    assert [(finding["rule"], finding["line"]) for finding in findings()] == [("invalid-model", 5)]


def test_a_file_is_the_same_through_a_link(root):
    (root / "linked").mkdir()
    (root / "linked/.claude").symlink_to("../.claude")
    (root / ".git").mkdir()
    assert rules("linked") == []


def test_mended_and_deleted_files_leave_stale_entries(root, project):
    project({FINDER: agent()})
    (root / OTHER).unlink()
    assert (stale(), stale("--ignore", "retired-tool")) == ([FINDER, OTHER], [])
    result = run("check")
    assert result.exit_code == 0
    assert f"stale baseline entry: retired-tool in {FINDER}\n" in result.stdout
    run("check", "--write-baseline", "base.json")
    assert recorded(root) == stale() == []


@pytest.mark.parametrize("arguments", [[OTHER], ["--ignore", "retired-tool"], ["--exclude", "finder.md"]])
def test_what_was_not_checked_is_neither_stale_nor_dropped(root, project, arguments):
    project({FINDER: agent()})
    assert stale(*arguments) == []
    run("check", "--write-baseline", "base.json", *arguments)
    assert recorded(root) == [FINDER, OTHER]


def test_a_file_that_does_not_parse_has_no_stale_entries(root, project):
    project({FINDER: "\n" + agent(RETIRED)})
    assert stale() == []


def test_each_config_has_its_own_baseline(root, project):
    project({f"team/{FINDER}": agent(RETIRED), "team/agentlint.toml": 'baseline = "own.json"'})
    run("check", "team", "--write-baseline", "team/own.json")
    assert run("check").stdout == "Checked 3 files: no findings, 3 hidden by the baseline.\n"


@pytest.mark.parametrize("option", ["--baseline", "--write-baseline"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        (VERSION_1.replace('  "findings"', '<<<<<<< HEAD\n  "findings"'), "base.json:3: this is no baseline, or a"),
        (VERSION_1.replace('"rule"', '"rul"'), "base.json:4: entry 1"),
        (VERSION_1.replace(": 1,", ": 2,"), "base.json:2: this baseline has format 2"),
        ('{"findings": []}', "base.json:1: this is no baseline"),
        (agent(), "base.json:1: this is no baseline"),
        ("[" * 100_000, "base.json:1: this is no baseline"),
    ],
    ids=["conflict", "entry", "newer", "report", "agent", "deep"],
)
def test_a_broken_baseline_stops_the_run_and_is_kept(project, option, text, words):
    root = project({FINDER: agent(RETIRED), "base.json": text})
    result = run("check", option, "base.json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr
    assert (root / "base.json").read_text() == text


def test_a_missing_baseline_says_how_to_make_one(project):
    project({FINDER: agent(), "agentlint.toml": 'baseline = "base.json"'})
    result = run("check")
    assert result.exit_code == 2
    assert "--write-baseline" in result.stderr


def test_a_failed_write_leaves_the_old_baseline(root, project, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    project({FINDER: agent()})
    before = sorted(root.iterdir())
    monkeypatch.setattr("os.fsync", full)
    result = run("check", "--write-baseline", "base.json")
    assert result.exit_code == 2
    assert "No space left" in result.stderr
    assert (recorded(root), sorted(root.iterdir())) == ([FINDER, OTHER], before)
