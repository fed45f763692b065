"""`agentlint test`, and the pages that show it."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import git, posix_only, run, write
from test_trace import BLOCK, SETTINGS, command, hooks, says

pytestmark = posix_only
CHECKOUT = Path(__file__).parents[1]
DENIED = '[[test]]\ncall = "Bash(ls)"\nexpect = "deny"\n'


def report():
    result = run("test", "--format", "json")
    found = json.loads(result.stdout)
    assert result.exit_code == any(test["status"] != "passed" for test in found["tests"])
    return found


def statuses():
    return [test["status"] for test in report()["tests"]]


def test_the_example_passes_and_tests_its_guard():
    result = run("test", CHECKOUT / "examples/shop")
    assert result.exit_code == 0
    assert "No test made" not in result.stdout


def test_the_page_on_guards_shows_real_output(project):
    page = (CHECKOUT / "docs/guards.md").read_text("utf-8")
    files = dict(re.findall(r"(?s)\n`([\w./]+)`:\n\n```\w+\n(.*?)```", page))
    project(files)
    assert run("check").exit_code == 0
    assert run("test").stdout == re.search(r"(?s)\$ agentlint test\n(.*?)```", page)[1]
    project({"guard.sh": files["guard.sh"].replace("git push (", "git push.* (")})
    assert statuses() == ["passed", "passed"]


def test_the_page_on_trace_shows_real_output(project, monkeypatch):
    monkeypatch.chdir(CHECKOUT / "examples/shop")
    shown = re.search(r"(?s) --run\n(.*?)```", (CHECKOUT / "docs/trace.md").read_text("utf-8"))[1]
    assert run("trace", "Bash(git commit -n)", "--run").stdout == shown


def test_only_the_repositorys_files_count(project):
    root = project({"agentlint.toml": DENIED, ".claude/settings.local.json": hooks(BLOCK)})
    write(root.parent / "home", {SETTINGS: hooks(BLOCK)})
    assert statuses() == ["failed"]
    git("init")
    git("add", "--force", ".")
    assert statuses() == ["passed"]


def test_a_plugin_and_an_input(project):
    test = '[[test]]\nplugin = "kit"\ncall = "Write(a.py)"\ninput = {{ content = "{}" }}\nexpect = "deny"\n'
    guard = hooks("! grep -q DEBUG || exit 2")
    project({"kit/hooks/hooks.json": guard, "agentlint.toml": test.format("DEBUG") + test.format("x")})
    assert statuses() == ["passed", "failed"]


def test_tells(project):
    test = '[[test]]\nevent = "SessionStart"\ntells = {}\n'
    tests = test.format('"current sprint"') + test.format('["current", "unheard"]')
    project(
        {SETTINGS: hooks("echo The current sprint; echo unheard >&2", event="SessionStart"), "agentlint.toml": tests}
    )
    assert statuses() == ["passed", "failed"]


@pytest.mark.parametrize(
    ("settings", "test"),
    [
        (hooks({"type": "prompt", "prompt": "Safe?"}), DENIED.replace("deny", "allow")),
        (hooks(says(permissionDecision="defer")), DENIED),
        (hooks(command(BLOCK, asyncRewake=True)), DENIED),
        (hooks(BLOCK, "echo Never. >&2; exit 2"), DENIED + 'tells = "No."\n'),
        (hooks(says(updatedInput={"command": "pwd"}), says(updatedInput={"command": "make"})), DENIED),
        ({}, DENIED + 'input = { comand = "ls" }\n'),
        ({}, '[[test]]\ncall = "Bash(make)"\nmode = "auto"\nexpect = "ask"\n'),
    ],
)
def test_what_is_not_certain_does_not_pass(project, settings, test):
    project({SETTINGS: settings, "agentlint.toml": test})
    assert statuses() == ["undecided"]


def test_a_race_over_the_reason_leaves_the_decision_certain(project):
    project({SETTINGS: hooks(BLOCK, "echo Never. >&2; exit 2"), "agentlint.toml": DENIED})
    assert statuses() == ["passed"]


def test_guards_that_no_test_made_block(project):
    settings = hooks(BLOCK, "echo logged >> log", "if grep -q sudo; then exit 2; fi")
    root = project({SETTINGS: settings, "agentlint.toml": DENIED})
    [guard] = report()["untested_guards"]
    assert "sudo" in (root / guard["path"]).read_text().splitlines()[guard["line"] - 1]


@pytest.mark.parametrize(
    ("lines", "line", "message"),
    [
        ('call = "Bash(ls)"', 4, "needs `expect` or `tells`"),
        ('expect = "deny"', 4, "needs a `call`"),
        ('call = "Bash(ls)"\nexpect = "block"', 6, "is no decision"),
        ('call = "Bash(ls)"\nexpects = "deny"', 6, "did you mean `expect`"),
        ('expect = "deny"\ncall = "git push"', 6, "is not a call"),
        ('expect = "deny"\ncall = 1', 6, "must be a string"),
        ('event = "Stop"\ntells = ""', 6, "must not be blank"),
        ('event = "Stop"\ntells = "x"\ninput = { day = 2020-01-01 }', 7, "only what JSON can"),
        ('event = "Stop"\ntells = "x"\nplugin = "missing"', 7, "must be a folder"),
        ('event = "Stop"\ntells = "x"\nagent = "missing"', 7, "no agent `missing`"),
        ('tells = "x"\nevent = "Stopp"', 6, "did you mean `Stop`"),
    ],
)
def test_a_malformed_test_stops_the_run_before_any_hook(project, lines, line, message):
    root = project({SETTINGS: hooks("touch ran"), "agentlint.toml": f"{DENIED}[[test]]\n{lines}\n"})
    result = run("test")
    assert result.exit_code == 2
    assert f"agentlint.toml:{line}: " in result.stderr
    assert message in result.stderr
    assert not (root / "ran").exists()


def test_no_tests_is_no_success(project):
    project({"agentlint.toml": ""})
    assert run("test").exit_code == 2


def test_junit(project):
    odd = '[[test]]\nname = "<a> & \\u0001"\ncall = "Bash(ls)"\nexpect = "allow"\n'
    root = project(
        {SETTINGS: hooks("printf '\\033\\357\\277\\277]]>' >&2; exit 2"), "agentlint.toml": DENIED * 2 + odd}
    )
    for _ in range(2):
        result = run("test", "--format", "junit", "--output", "report.xml")
        assert (result.exit_code, result.stdout.splitlines()[-1]) == (1, "Ran 3 tests: 2 passed, 1 failed.")
    suite = ElementTree.parse(root / "report.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("3", "1", "0")
    assert [case.get("line") for case in suite] == ["1", "4", "7"]
    assert len({case.get("name") for case in suite}) == 3
    assert "exit   2" in suite.find("testcase/failure").text


def test_output_overwrites_only_a_report(project):
    root = project({"agentlint.toml": DENIED})
    assert run("test", "--format", "junit", "--output", "agentlint.toml").exit_code == 2
    assert (root / "agentlint.toml").read_text() == DENIED
