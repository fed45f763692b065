"""Replays fixtures: a fixture's `holds` must be true of `bad/` and false of `good/`."""

import copy
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from agentlint.rules.fixtures import Fixture, Side
from conformance import HarnessError, probe
from conformance.claims import is_true
from conformance.outcome import Outcome, side_by_side
from conformance.programs import require


def observed(rules: Sequence[str] = ()) -> list[Fixture]:
    """The fixtures of these rules, or all that have an `[observed]` table."""
    if not rules:
        return [fixture for fixture in Fixture.every() if fixture.observed]
    try:
        return [Fixture.of(rule) for rule in rules]
    except FileNotFoundError as error:
        raise HarnessError(f"there is no fixture {error.filename}") from None


def replay(claude: Path, fixtures: Sequence[Fixture]) -> Iterator[Outcome]:
    require("jq")
    yield from side_by_side(partial(_replay, claude), fixtures)


def self_check(claude: Path) -> Iterator[Outcome]:
    """A fixture whose claim is deliberately wrong must fail, and for that reason."""
    real = observed()[0]
    assert real.observed
    for claim, wanted in ((f"({real.observed['holds']}) | not", "false of bad/"), ("true", "true of good/")):
        wrong = copy.copy(real)
        wrong.observed = real.observed | {"holds": claim}
        failure = _replay(claude, wrong).failure or "it passed"
        yield Outcome(f"{real.rule} with `{claim}`", None if wanted in failure else f"should be {wanted}: {failure}")


def _replay(claude: Path, fixture: Fixture) -> Outcome:
    try:
        if not _holds(claude, fixture, "bad"):
            return Outcome(fixture.rule, "`holds` is false of bad/")
        if _holds(claude, fixture, "good"):
            return Outcome(fixture.rule, "`holds` is true of good/ too")
    except HarnessError as error:
        return Outcome(fixture.rule, str(error))
    return Outcome(fixture.rule, None)


def _holds(claude: Path, fixture: Fixture, side: Side) -> bool:
    evidence = fixture.observed or {}
    if not {"run", "holds"} <= evidence.keys():
        raise HarnessError("fixture.toml needs an `[observed]` table with `run` and `holds`")
    arguments = evidence.get(f"run_{side}", evidence["run"])
    with tempfile.TemporaryDirectory() as scratch:
        report = probe.ask(claude, str(fixture.lay_out(side, Path(scratch, side))), *arguments)
    return is_true(evidence["holds"], report)
