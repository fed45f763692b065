"""Configurations and baselines that a release wrote open whole. The files in `stored/` are never rewritten."""

import json
import shutil
from pathlib import Path

import pytest

from support import as_json, findings, run

STORED = Path(__file__).parent / "stored"
BASELINE, SETTINGS = "agentlint-baseline.json", ".claude/settings.json"


@pytest.fixture
def root(project):
    return Path(shutil.copytree(STORED / "0.1.0", project({".git/HEAD": ""}), dirs_exist_ok=True))


def entries(file):
    return json.loads(file.read_text())["findings"]


def report():
    return as_json("check")


def test_every_entry_still_hides_its_finding(root):
    stored = entries(root / BASELINE) + entries(root / "team/baseline.json")
    result = report()
    assert (result["summary"]["baselined"], result["stale_baseline_entries"]) == (len(stored), [])
    assert result["summary"]["errors"] == 0


def test_the_user_is_told_to_renew_old_entries_and_that_changes_no_verdict(root):
    before = report()["summary"]["baselined"]
    assert "--write-baseline renews them" in run("check").stderr
    run("check", ".claude", "--write-baseline", BASELINE)
    assert (run("check").stderr, report()["stale_baseline_entries"]) == ("", [])
    assert report()["summary"]["baselined"] >= before


def test_a_new_baseline_does_not_depend_on_a_password(root):
    written = []
    for _ in range(2):
        run("check", ".claude", "--write-baseline", BASELINE)
        written.append((root / BASELINE).read_text())
        (root / SETTINGS).write_text((root / SETTINGS).read_text().replace("2024", "1999"))
    assert written[0] == written[1]


def test_a_finding_with_nothing_more_to_hide_keeps_its_fingerprint(root):
    stored = [entry for entry in entries(root / BASELINE) if entry["path"] == SETTINGS]
    run("check", ".claude", "--write-baseline", BASELINE)
    # Of the six rules, one holds a package's name, which is shown now, and one a token, which was hidden already.
    assert (len(stored), len([entry for entry in stored if entry in entries(root / BASELINE)])) == (6, 2)


def test_the_configuration_means_what_it_meant(root):
    (root / BASELINE).write_text('{"agentlint-baseline": 1, "findings": []}')
    found = sorted((each["path"], each["rule"]) for each in findings() if each["severity"] == "error")
    stored = {(entry["path"], entry["rule"]) for entry in entries(STORED / "0.1.0" / BASELINE)}
    assert stored.issuperset(found)
    assert {rule for _, rule in found} >= {"forbidden-tool", "forbidden-model", "forbidden-mode", "required-field"}
