"""The options of `check`."""

import io
import json
import subprocess
import sys

import pytest

from agentlint.report import progress
from support import agent, findings, rules, run

FINDER = ".claude/agents/finder.md"
BROKEN = agent("model: sonet")
SAFE, MENDED = agent("allowed-tools: Read"), agent("tools: Read")


def test_nothing_to_check_passes_only_when_no_path_is_named(project):
    project({"notes.txt": ""})
    bare = run("check")
    assert (bare.exit_code, bare.stdout.startswith("Nothing to check")) == (0, True)
    assert [run("check", path).exit_code for path in (".", "notes.txt", "gone")] == [2, 2, 2]


@pytest.mark.parametrize(
    "arguments",
    [
        ["--unsafe-fixes"],
        ["--fix", "-"],
        ["--diff", "--format", "json"],
        ["--stdin-filename", "a.md"],
        ["--baseline", "a", "--write-baseline", "b"],
        ["--select", "stile"],
        ["--tracked"],
    ],
)
def test_options_that_cannot_work(project, arguments):
    project({FINDER: BROKEN})
    result = run("check", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("agentlint: ")


@pytest.mark.parametrize(
    ("arguments", "text", "path"),
    [([], BROKEN, "stdin.md"), (["--as", "agent"], BROKEN, "stdin.md"), (["--as", "plugin"], "{}", "stdin.json")],
)
def test_stdin_without_a_file_name(project, arguments, text, path):
    project({})
    assert [finding["path"] for finding in findings("-", *arguments, stdin=text)] == [path]


def test_tracked_with_paths_in_several_repositories(project):
    for name in ("one", "two"):
        root = project({f"{name}/{FINDER}": BROKEN}) / name
        for command in (["init", "--quiet"], ["add", "."]):
            subprocess.run(["git", *command], cwd=root, check=True)
        project({f"{name}/.claude/agents/draft.md": "no header"})
    assert [finding["path"] for finding in findings("--tracked", "two", "one")] == [f"one/{FINDER}", f"two/{FINDER}"]
    assert "does not track" in run("check", "--tracked", "one/.claude/agents/draft.md").stderr


def test_output_goes_to_the_file_and_text_to_the_terminal(project):
    root = project({FINDER: BROKEN, "report.json": "an older report"})
    result = run("check", "--format", "json", "--output", "report.json")
    assert (result.exit_code, result.stdout) == (1, run("check").stdout)
    assert json.loads((root / "report.json").read_text())["summary"]["errors"] == 1


@pytest.mark.parametrize("victim", [FINDER, ".claude/agents/other.md", "link", "agentlint.toml", "base.json"])
def test_output_destroys_nothing_that_is_read(project, victim):
    root = project({FINDER: BROKEN, ".claude/agents/other.md": agent(name="other")})
    project({"agentlint.toml": 'baseline = "base.json"', "base.json": {"agentlint-baseline": 1, "findings": []}})
    (root / "link").symlink_to(FINDER)
    before = (root / victim).read_bytes()
    assert run("check", "--output", victim, FINDER).exit_code == 2
    assert (root / victim).read_bytes() == before


def test_fix_writes_and_reports_what_is_left(project):
    root = project({FINDER: SAFE})
    result = run("check", "--fix")
    assert (result.exit_code, result.stdout) == (0, "Checked 1 file: no findings, 1 fixed.\n")
    assert (root / FINDER).read_text() == MENDED


def test_unsafe_fixes_wait_for_their_flag(project):
    root = project({FINDER: agent("tools: Read, Grpe")})
    assert (run("check", "--fix").exit_code, "Grpe" in (root / FINDER).read_text()) == (1, True)
    assert run("check", "--fix", "--unsafe-fixes").exit_code == 0
    assert (root / FINDER).read_text() == agent("tools: Read, Grep")


def test_fix_obeys_a_nested_config(project):
    root = project({FINDER: SAFE, f"team/{FINDER}": SAFE, "team/agentlint.toml": 'ignore = ["all"]'})
    run("check", "--fix")
    assert ((root / FINDER).read_text(), (root / "team" / FINDER).read_text()) == (MENDED, SAFE)


@pytest.mark.parametrize("arguments", [[], ["--fix"], ["-", "--stdin-filename", FINDER]])
def test_diff_prints_a_patch_and_writes_nothing(project, arguments):
    root = project({FINDER: SAFE})
    result = run("check", "--diff", *arguments, stdin=SAFE)
    assert (result.exit_code, (root / FINDER).read_text()) == (1, SAFE)
    subprocess.run(["git", "apply"], input=result.stdout_bytes, check=True)
    assert (run("check", "--diff").exit_code, rules()) == (0, [])


@pytest.mark.parametrize(("size", "is_terminal", "has_bar"), [(3, True, True), (2, True, False), (3, False, False)])
def test_the_progress_bar_needs_a_terminal_and_a_long_run(monkeypatch, size, is_terminal, has_bar):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", stream)
    monkeypatch.setattr(progress, "LONG_RUN", 3)
    monkeypatch.setenv("TERM", "xterm")
    assert list(progress.progress(size, range(size))) == list(range(size))
    assert ("Checking" in stream.getvalue()) == has_bar


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("ch", "check"), ("check --format gitl", "gitlab"), ("check --select style,harde", "style,hardening")],
)
def test_shell_completion(monkeypatch, typed, offered):
    monkeypatch.setenv("COMP_WORDS", f"agentlint {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    monkeypatch.setenv("_AGENTLINT_COMPLETE", "bash_complete")
    done = subprocess.run([sys.executable, "-m", "agentlint"], capture_output=True, text=True, check=True)
    assert done.stdout == f"plain,{offered}\n"
