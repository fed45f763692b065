"""Finding, reading and applying the configuration."""

import re
from pathlib import Path

import pytest

from support import agent, findings, rules, run

FINDER = ".claude/agents/finder.md"
RETIRED = agent("tools: Read, MultiEdit")


@pytest.mark.parametrize(
    "files",
    [
        {"agentlint.toml": 'ignore = ["retired-tool"]'},
        {"agentlint.toml": '\ufeffignore = [\r\n"retired-tool"]\r\n'},
        {"agentlint.toml": 'ignore = ["agents"]'},
        {"agentlint.toml": 'select = ["plugins"]'},
        {"agentlint.toml": 'exclude = ["./.claude/agents/f*"]'},
        {"agentlint.toml": '[per-path-ignores]\n".claude/" = ["retired-tool"]'},
        {"agentlint.toml": 'known.tools = ["MultiEdit"]'},
        {"pyproject.toml": '[tool.agentlint]\nignore = ["retired-tool"]'},
        {"pyproject.toml": "[tool.agentlint]\n", "agentlint.toml": 'ignore = ["retired-tool"]'},
    ],
)
def test_each_way_to_silence_a_finding(project, files):
    project({FINDER: RETIRED})
    assert rules() == ["retired-tool"]
    project(files)
    assert rules() == []


def test_a_per_path_ignore_leaves_other_paths_alone(project):
    ignores = '[per-path-ignores]\n"old.md" = ["retired-tool"]'
    old = agent("tools: Read, MultiEdit", name="old")
    project({FINDER: RETIRED, ".claude/agents/old.md": old, "agentlint.toml": ignores})
    assert [finding["path"] for finding in findings()] == [FINDER]


@pytest.mark.parametrize(("kind", "name", "line"), [("models", "qwen3", "model: qwen3"), ("keys", "modal", "modal: x")])
def test_known_names(project, kind, name, line):
    project({FINDER: agent(line)})
    assert rules()
    project({"agentlint.toml": f'[known]\n{kind} = ["{name}"]'})
    assert rules() == []


def test_a_rules_severity_beats_its_groups_and_sets_the_status(project):
    project({FINDER: RETIRED, "agentlint.toml": '[severity]\nretired-tool = "warning"\nagents = "info"'})
    assert [finding["severity"] for finding in findings()] == ["warning"]
    assert (run("check").exit_code, run("check", "--strict").exit_code) == (0, 1)


def test_select_starts_afresh_and_ignore_adds(project):
    project({FINDER: agent("tools: Read, MultiEdit", "maxTurns: no"), "agentlint.toml": 'ignore = ["retired-tool"]'})
    (other,) = rules()
    assert rules("--select", "retired-tool") == ["retired-tool"]
    assert rules("--ignore", other) == []


@pytest.mark.parametrize("working", [".", "team", "team/.claude/agents", "other", ".."])
def test_a_file_gets_the_verdict_of_its_nearest_config_however_it_is_named(project, monkeypatch, working):
    root = project(
        {
            ".git/HEAD": "",
            "agentlint.toml": 'severity.retired-tool = "info"',
            "team/agentlint.toml": 'severity.retired-tool = "warning"',
            "other/pyproject.toml": "[project]",
            f"team/{FINDER}": RETIRED,
            f"other/{FINDER}": RETIRED,
        }
    )
    monkeypatch.chdir(root / working)
    team, other = root / "team" / FINDER, root / "other" / FINDER
    for named in ([root], [team, other], [other.parent, root / "team"], [team, root]):
        assert [finding["severity"] for finding in findings(*named)] == ["info", "warning"]
    assert [finding["severity"] for finding in findings("-", "--stdin-filename", team, stdin=RETIRED)] == ["warning"]


def test_the_search_stops_at_the_git_root(project):
    project({"agentlint.toml": 'ignore = ["all"]', "inner/.git/HEAD": "", f"inner/{FINDER}": RETIRED})
    assert rules("inner") == rules() == ["retired-tool"]


def test_the_home_directory_is_not_read(project, monkeypatch):
    root = project({"agentlint.toml": "broken", f"work/{FINDER}": RETIRED})
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(root))
    assert rules("work") == ["retired-tool"]


def test_a_named_config_beats_every_other(project):
    project({FINDER: RETIRED, ".claude/agentlint.toml": "broken", "ci.toml": 'ignore = ["retired-tool"]'})
    assert rules("--config", "ci.toml") == []


def test_a_broken_pyproject_without_our_table_is_not_ours_to_report(project):
    project({FINDER: RETIRED, "pyproject.toml": "[project"})
    assert rules() == ["retired-tool"]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("# selct\nselct = []", 2, "did you mean `select`?"),
        ('select = "all"', 1, "must be a list of strings"),
        ("\nselect = [1]", 2, "must be a list of strings"),
        ('ignore = [\n  "style",  # retired-tol\n  "retired-tol",\n]', 3, "did you mean `retired-tool`?"),
        ('[per-path-ignores]\n"a" = ["stile"]', 2, "did you mean `style`?"),
        ('[severity]\nretired-tol = "info"', 2, "did you mean `retired-tool`?"),
        ('[severity]\nstyle = "warnin"', 2, "did you mean `warning`?"),
        ('[severity]\nstyle = "off"', 2, "in `ignore`"),
        ("[known]\ntool = []", 2, "did you mean `tools`?"),
        ("known = 1", 1, "must be a table"),
        ("\n\nselect = all", 3, "needs straight quotes"),
        ('select = [\n"all"\n', 2, "not valid TOML"),
        ("a = " + "[" * 5000, 1, "100 levels"),
        ("\n[tool.agentlint]", 2, "top level"),
        ('exclude = ["../x"]', 1, "leaves this file's folder"),
        ("\n[policy]", 2, "double brackets"),
        ("[[policy]]\nmax-turns = 5\n[[policy]]\nmax-turns = true", 4, "whole number"),
        ("[[policy]]\nforbidden_tools = []", 2, "did you mean `forbidden-tools`?"),
        ('[[policy]]\nforbidden-tools = ["bash"]', 2, "did you mean `Bash`?"),
        ('[[policy]]\nallowed-modes = ["plann"]', 2, "did you mean `plan`?"),
        ('[[policy]]\nrequired-fields = ["max_turns"]', 2, "did you mean `maxTurns`?"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_stops_the_run_with_its_line(project, text, line, words):
    project({FINDER: agent(), "agentlint.toml": text})
    result = run("check")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"agentlint: agentlint.toml:{line}: ")
    assert words in result.stderr


@pytest.mark.parametrize(("file", "words"), [("gone.toml", "no such file"), ("pyproject.toml", "[tool.agentlint]")])
def test_a_named_config_must_hold_one(project, file, words):
    project({"pyproject.toml": "[project]"})
    result = run("check", "--config", file)
    assert result.exit_code == 2
    assert words in result.stderr


def test_the_manuals_examples_are_valid(project):
    manual = (Path(__file__).parent.parent / "docs/configuration.md").read_text(encoding="utf-8")
    examples = re.findall(r"(?s)```toml\n(.*?)```", manual)
    assert examples
    for example in examples:
        project({"agentlint.toml": example, "agentlint-baseline.json": {"agentlint-baseline": 1, "findings": []}})
        project({".claude/agents/review/README.txt": "", "policy/agentlint.toml": ""})
        assert rules() == []
