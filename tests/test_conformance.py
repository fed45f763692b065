"""The conformance harness, as far as it runs without Node or bubblewrap."""

import json
from pathlib import Path
from random import Random

import pytest

from agentlint.finding import Severity
from agentlint.hosts import all_rules
from agentlint.rules.docs import Page
from conformance import HarnessError, drift, install, probe, programs, question, replay, sandbox
from conformance.differential import calls, headers, tool_lists
from conformance.inside.model import MAIN, SUB, ScriptedModel
from conformance.inside.summary import summarise
from conformance.inventory import Inventory
from conformance.outcome import Outcome, tally

CLAUDE = Path("claude")


def request(first_message, *later, tools=()):
    messages = [{"role": "user", "content": content} for content in (first_message, *later)]
    return {"model": "m", "messages": messages, "tools": [{"name": name} for name in tools]}


@pytest.fixture
def sessions(monkeypatch):
    """`sessions(report, ...)` stands in for the sandbox, which then gives these reports in turn."""

    def script(*reports):
        queue = [{"stderr": ""} | report for report in reports]
        monkeypatch.setattr(sandbox, "run", lambda *_: queue.pop(0))

    return script


def test_nine_in_ten_error_rules_with_a_claim_are_observed():
    errors = [rule for rule in all_rules().values() if rule.severity is Severity.ERROR]
    evidence = [Page(rule).fixture.evidence for rule in errors]
    assert evidence.count("observed") >= 9 * evidence.count("documented")


@pytest.mark.parametrize("fixture", replay.observed(), ids=lambda fixture: fixture.rule)
def test_an_observed_fixture_asks_a_valid_question_of_the_pinned_release(fixture):
    assert fixture.observed["version"] == install.PINNED
    assert fixture.observed["holds"]
    for arguments in (fixture.observed["run"], fixture.observed.get("run_good", [])):
        assert question.parse(["folder", *arguments])["folder"] == "folder"


def test_a_question_keeps_calls_in_order_and_a_command_line_whole():
    asked = question.parse(
        ["p", question.call("Bash", {"command": "a=b"}), "--call", "Read={}", "--cli", "x", "--debug"]
    )
    assert asked["call"] == [{"name": "Bash", "input": {"command": "a=b"}}, {"name": "Read", "input": {}}]
    assert (asked["cli"], asked["debug"]) == (["x", "--debug"], False)


@pytest.mark.parametrize(("argument", "message"), [("--call=Bash", "write TOOL=JSON"), ("--nope", "--nope")])
def test_a_malformed_question_is_refused(argument, message):
    with pytest.raises(HarnessError, match=message):
        question.parse(["p", argument])


def test_the_model_follows_each_conversations_script_and_then_stops():
    def reply(*messages, tools=()):
        return model.answer(request(*messages, tools=tools))[1]["content_block"].get("name", "done")

    with ScriptedModel({MAIN: [{"name": "Agent", "input": {}}], f"{SUB}1": [{"name": "Read", "input": {}}]}) as model:
        assert [reply(MAIN), reply(f"{SUB}1"), reply(f"{SUB}12")] == ["Agent", "Read", "done"]
        assert reply(MAIN, [{"type": "tool_use"}]) == "done"
        assert reply(MAIN, tools=["Task"]) == "Task"


def test_a_summary_has_the_deferred_tools_and_the_results():
    notice = "The following deferred tools are now available via ToolSearch:\nWebFetch\nmcp__a-b__c\n\nNext topic"
    failed = [{"type": "tool_result", "is_error": True, "content": "no"}]
    first = request(MAIN, notice, tools=["Read", "DeferredToolPlaceholder"])
    summary = summarise([first, request(MAIN, failed)], prompts=False)
    assert probe.tools_offered(summary) == {"Read", "WebFetch", "mcp__a-b__c"}
    assert (summary["turns"], summary["results"]) == (2, [{"error": True, "text": "no"}])


def test_the_control_agent_is_left_out_of_the_report(sessions):
    sessions({"agents": ["finder", probe.CONTROL]})
    assert probe.ask_about(CLAUDE, {})["agents"] == ["finder"]


def test_a_refusal_to_start_counts_if_an_empty_folder_starts(sessions):
    sessions({"exit": 1}, {"agents": [probe.CONTROL]})
    assert probe.ask_about(CLAUDE, {})["exit"] == 1


@pytest.mark.parametrize("reports", [[{"agents": ["finder"]}], [{"exit": 1}, {"exit": 1}]])
def test_a_run_without_the_control_agent_proves_nothing(sessions, reports):
    sessions(*reports)
    with pytest.raises(HarnessError, match="control agent did not load"):
        probe.ask_about(CLAUDE, {})


@pytest.mark.parametrize(
    ("bad", "good", "fixed", "failure"),
    [
        (True, False, False, None),
        (False, False, False, "`holds` is false of bad/"),
        (True, True, False, "`holds` is true of good/ too"),
        (True, False, True, "`holds` is still true of bad/ after its fix"),
    ],
)
def test_a_claim_must_tell_bad_from_good(monkeypatch, bad, good, fixed, failure):
    answers = {"bad": bad, "good": good, "fixed": fixed}
    monkeypatch.setattr(replay, "require", str)
    monkeypatch.setattr(probe, "ask", lambda _claude, folder, *_: answers[Path(folder).name])
    monkeypatch.setattr(replay, "is_true", lambda _claim, answer: answer)
    assert list(replay.replay(CLAUDE, replay.observed(["unknown-tool"]))) == [Outcome("unknown-tool", failure)]


def test_a_missing_program_is_named_with_its_package(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(HarnessError, match=r"`bwrap` is not installed.*install bubblewrap"):
        programs.require("bwrap")


@pytest.mark.parametrize("program", ["claude-code-linux-x64/claude", "claude-code/cli.js"])
def test_a_cached_release_is_found_in_either_form(tmp_path, monkeypatch, program):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    path = f"agentlint/claude-code/1.2.3/node_modules/@anthropic-ai/{program}"
    probe.write(tmp_path, {path: ""})
    assert install.find("1.2.3") == tmp_path / path


def test_a_version_is_a_number():
    with pytest.raises(HarnessError, match="is not a version"):
        install.find("../2")


def test_the_tally_ends_with_the_totals(capsys):
    assert tally({"a": [Outcome("x", None), Outcome("y", "why")], "b": [Outcome("z", None)]}) == 1
    assert capsys.readouterr().out.splitlines() == ["FAILED y: why", "a: 1 of 2", "b: 1 of 1", "2 passed, 1 failed"]


@pytest.mark.parametrize(
    ("theirs", "failure"),
    [
        ({"a", "b", "spare"}, None),
        ({"a", "c"}, "agentlint lacks c; not in this release: b"),
        (None, "this release does not list them, or words its messages differently"),
    ],
)
def test_drift_is_a_name_gained_or_lost_or_a_list_that_cannot_be_read(theirs, failure):
    assert drift.compare("modes", ["a", "b"], theirs, either_way=["spare"]).failure == failure


@pytest.mark.parametrize("line", ["Valid events: PreToolUse, Stop", json.dumps('expected one of "PreToolUse"|"Stop"')])
def test_events_are_read_from_the_complaint_about_a_wrong_one(sessions, line):
    sessions({"agents": [probe.CONTROL], "log": ["Valid types: command, prompt", line]})
    assert Inventory(CLAUDE).events() == {"PreToolUse", "Stop"}


@pytest.mark.parametrize(("generate", "argument"), [(headers.agent, "a"), (tool_lists.agent, "a"), (calls.session, 25)])
def test_the_seed_alone_decides_the_inputs(generate, argument):
    assert generate(Random(1), argument) == generate(Random(1), argument) != generate(Random(2), argument)
