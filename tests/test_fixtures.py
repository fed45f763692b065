"""Every rule against its own fixture."""

import os

import pytest

from agentlint.hosts import HOSTS, declarations, rule_of
from agentlint.rules.docs import TITLES, Page
from agentlint.rules.fixtures import Fixture
from support import findings

FIXTURES = [fixture for host in HOSTS for fixture in Fixture.every(host.name)]
RULES = [rule for rules in declarations().values() for rule in rules]
every_fixture = pytest.mark.parametrize("fixture", FIXTURES, ids=lambda fixture: fixture.name)


def check(fixture, side, tmp_path, monkeypatch):
    """The rule's own findings, and the errors and warnings of the default rules."""
    rule = rule_of(fixture.host, fixture.rule)
    if os.name == "nt" and rule.id.endswith("not-executable"):
        pytest.skip("Windows has no run bit")
    monkeypatch.chdir(fixture.lay_out(side, tmp_path / side))
    monkeypatch.setenv("HOME", str(tmp_path / side / "home"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path / side / "home"))
    found = findings("--select", f"default,{rule.id}", *(["--user"] if rule.group == "user" else []))
    return [finding for finding in found if finding["rule"] == rule.id or finding["severity"] != "info"]


@every_fixture
def test_the_bad_example_draws_this_finding_alone(fixture, tmp_path, monkeypatch):
    rule = rule_of(fixture.host, fixture.rule)
    found = check(fixture, "bad", tmp_path, monkeypatch)
    assert [(f["rule"], f"{f['path']}:{f['line']}:{f['column']}", f["message"], f["fixable"]) for f in found] == [
        (rule.id, fixture.place, fixture.message, rule.fixable)
    ]


@every_fixture
def test_the_good_example_is_clean(fixture, tmp_path, monkeypatch):
    assert check(fixture, "good", tmp_path, monkeypatch) == []


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: f"{rule.host}/{rule.id}")
def test_the_page_has_a_summary_and_an_example(rule):
    page = Page(rule)
    assert page.summary.endswith(".")
    assert page.examples("bad")


def test_an_id_is_in_one_group_whichever_host_declares_it():
    assert [id for id, rules in declarations().items() if len({rule.group for rule in rules}) > 1] == []


def test_pages_call_each_host_by_its_title():
    assert {host.name: host.title for host in HOSTS} == TITLES
