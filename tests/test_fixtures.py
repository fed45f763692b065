"""Every rule against its own fixture."""

import os

import pytest

from agentlint.hosts import all_rules
from agentlint.rules.docs import Page
from agentlint.rules.fixtures import Fixture
from support import findings

every_rule = pytest.mark.parametrize("rule", all_rules().values(), ids=lambda rule: rule.id)


def check(rule, side, tmp_path, monkeypatch):
    """The rule's own findings, and the errors and warnings of the default rules."""
    if os.name == "nt" and rule.id.endswith("not-executable"):
        pytest.skip("Windows has no run bit")
    monkeypatch.chdir(Fixture.of(rule.id).lay_out(side, tmp_path / side))
    monkeypatch.setenv("HOME", str(tmp_path / side / "home"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path / side / "home"))
    found = findings("--select", f"default,{rule.id}", *(["--user"] if rule.group == "user" else []))
    return [finding for finding in found if finding["rule"] == rule.id or finding["severity"] != "info"]


@every_rule
def test_the_bad_example_draws_this_finding_alone(rule, tmp_path, monkeypatch):
    fixture = Fixture.of(rule.id)
    found = check(rule, "bad", tmp_path, monkeypatch)
    assert [(f["rule"], f"{f['path']}:{f['line']}:{f['column']}", f["message"], f["fixable"]) for f in found] == [
        (rule.id, fixture.place, fixture.message, rule.fixable)
    ]


@every_rule
def test_the_good_example_is_clean(rule, tmp_path, monkeypatch):
    assert check(rule, "good", tmp_path, monkeypatch) == []


@every_rule
def test_the_page_has_a_summary_and_an_example(rule):
    page = Page(rule)
    assert page.summary.endswith(".")
    assert page.examples("bad")


def test_every_fixture_has_a_rule():
    assert [fixture.rule for fixture in Fixture.every() if fixture.rule not in all_rules()] == []
