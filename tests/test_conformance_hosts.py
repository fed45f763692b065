"""The other hosts' evidence, as far as it can be checked without the programs."""

import pytest

from agentlint.rules.fixtures import Fixture
from conformance.hosts import probe
from conformance.hosts.releases import PACKAGES

FIXTURES = [fixture for host in PACKAGES for fixture in Fixture.every(host)]


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda fixture: fixture.name)
def test_every_rule_asks_a_valid_question_of_the_pinned_release(fixture):
    assert fixture.observed["version"] == PACKAGES[fixture.host].pinned
    assert fixture.observed["holds"]
    for arguments in (fixture.observed["run"], fixture.observed.get("run_good", [])):
        assert probe.parse(["folder", *arguments])["folder"] == "folder"
