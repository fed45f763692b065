"""Each format of `check`, and that users' text stays text in all of them."""

import json
import os
import re
import sys

import pytest

from agentlint.report import sarif
from support import agent, run

FINDER = ".claude/agents/finder.md"
FORMATS = ["text", "concise", "json", "sarif", "github", "gitlab"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such file names")


def output(form, *arguments):
    result = run("check", "--format", form, *arguments)
    assert result.exit_code in (0, 1), result.output
    return result.stdout


@pytest.fixture
def found(project, monkeypatch):
    """One error, seen from below the repository's root. Gives its message and help."""
    monkeypatch.chdir(project({".git/HEAD": "", FINDER: agent("model: sonet")}) / ".claude")
    (finding,) = json.loads(output("json"))["findings"]
    return finding["message"], finding["help"]


def test_concise(found):
    assert output("concise").splitlines()[0] == f"agents/finder.md:4:8: error[invalid-model] {found[0]}"


def test_github(found):
    properties = f"file={FINDER},line=4,endLine=4,col=8,endColumn=13,title=agentlint (invalid-model)"
    assert output("github").splitlines()[0] == f"::error {properties}::{FINDER}:4:8: {found[0]}%0Ahelp: {found[1]}"


def test_gitlab(found):
    (row,) = json.loads(output("gitlab"))
    assert re.fullmatch("[0-9a-f]{32}", row.pop("fingerprint"))
    assert row == {
        "description": f"{found[0]}. Help: {found[1]}",
        "check_name": "invalid-model",
        "severity": "major",
        "location": {"path": FINDER, "lines": {"begin": 4}},
    }


def test_sarif_has_what_github_requires(found):
    (only,) = json.loads(output("sarif"))["runs"]
    (rule,), (result,) = only["tool"]["driver"]["rules"], only["results"]
    assert only["columnKind"] == "unicodeCodePoints"
    assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    assert (result["ruleId"], result["ruleIndex"], result["level"]) == (rule["id"], 0, "error")
    assert list(result["partialFingerprints"]) == ["agentlint/v1"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": FINDER},
        "region": {"startLine": 4, "startColumn": 8, "endLine": 4, "endColumn": 13},
    }


def test_sarif_escapes_uris_braces_and_links(project):
    project({".claude/agents/a #1.md": agent('model: "${X} [a](1)"')})
    (result,) = json.loads(output("sarif"))["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == ".claude/agents/a%20%231.md"
    assert "${{X}} [a] (1)" in result["message"]["text"]


def test_sarif_goes_on_in_another_category_past_githubs_limit(project, monkeypatch):
    monkeypatch.setattr(sarif, "_MAX_RESULTS", 2)
    project({f".claude/agents/{name}.md": agent("model: sonet", name=name) for name in "abc"})
    runs = json.loads(output("sarif"))["runs"]
    assert [(len(run["results"]), "automationDetails" in run) for run in runs] == [(2, False), (1, True)]


def test_fingerprints_are_unique_and_survive_moved_lines(project):
    def fingerprints(*lines):
        project({FINDER: agent(*lines, "model: sonet"), ".claude/agents/b.md": agent("model: sonet", name="b")})
        return [row["fingerprint"] for row in json.loads(output("gitlab"))]

    assert len(set(fingerprints())) == 2
    assert fingerprints() == fingerprints("tools: Read")


def test_a_clean_run_is_still_a_whole_report(project):
    project({FINDER: agent()})
    assert json.loads(output("gitlab")) == json.loads(output("sarif"))["runs"][0]["results"] == []
    assert output("github") == output("concise") == output("text") == "Checked 1 file: no findings.\n"


def test_statistics(project):
    project({f".claude/agents/{name}.md": agent("model: sonet", name=name) for name in "ab"})
    project({FINDER: agent("tools: Read, TeamCreate")})
    table = ["2  error    invalid-model (2 fixable)", "1  info     leftover-tool (1 fixable)"]
    assert output("text", "--statistics").splitlines()[:-1] == table
    result = run("check", "--statistics", "--format", "json")
    assert (len(json.loads(result.stdout)["findings"]), result.stderr.splitlines()[:-1]) == (3, table)


def assert_inert(text, form):
    lines = text.split("\n")
    assert all(line.isprintable() for line in lines)
    assert "##[" not in text
    commands = [line for line in lines if re.match(r"\s*::\w", line)]
    if form == "github":
        assert len(commands) == 1
        assert re.fullmatch(r"::error file=[^,:]+(,\w+=[^,:]+){5}::.+", commands[0])
    else:
        assert commands == []
    if form in ("json", "sarif", "gitlab"):
        json.dumps(json.loads(text), ensure_ascii=False).encode()


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    "value",
    [r'"a b\n::error::x"', '"a b##[error]x"', r'"a \e[2J\x9b\u202e\r"', '"a \u202e\u2028b"', '"[/etc] :package: %0A"'],
)
def test_a_value_stays_text(project, form, value):
    project({FINDER: agent(f"model: {value}")})
    assert_inert(output(form, "--select", "invalid-model"), form)


@pytest.mark.parametrize("form", FORMATS)
def test_half_a_surrogate_pair_stays_text(project, form):
    project({".claude-plugin/plugin.json": '{"name": "a \\ud83d"}'})
    assert_inert(output(form), form)


@on_linux
@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    "name", [b"a\n::error::x", b"::error::x", b" ::error a,b=c::", b"##[error]", b"\x1b[2J", b"\xff"]
)
def test_a_file_name_stays_text(project, form, name):
    project({f"{os.fsdecode(name)}/{FINDER}": agent("model: sonet")})
    text = output(form)
    assert "invalid-model" in text
    assert_inert(text, form)


def test_markup_is_shown_as_written_in_colour_too(project):
    project({FINDER: agent('model: "[/etc] :package: [bold]"')})
    text = output("text", "--color", "always")
    assert "\x1b[" in text
    assert text.count("[/etc] :package: [bold]") == 2


def test_json_keeps_the_text_that_it_escapes(project):
    project({FINDER: agent('model: "a b##[c]"')})
    assert "a b##[c]" in json.loads(output("json"))["findings"][0]["message"]
