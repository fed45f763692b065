"""Replays fixtures: a fixture's `holds` must be true of `bad/`, and false of `good/` and of `bad/` after its fix."""

import copy
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from agentlint.hosts import all_rules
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
        if all_rules()[fixture.rule].fixable:
            # Where the claim is that the files work by luck, they have to work after the fix too.
            is_kept = (fixture.observed or {}).get("fix_keeps_claim", False)
            if _holds_after_fix(claude, fixture) != is_kept:
                return Outcome(fixture.rule, f"`holds` is {'false' if is_kept else 'still true'} of bad/ after its fix")
    except HarnessError as error:
        return Outcome(fixture.rule, str(error))
    return Outcome(fixture.rule, None)


def _holds_after_fix(claude: Path, fixture: Fixture) -> bool:
    """Only the rule's own fix is applied, so that no other rule's can hide a remedy that does not cure."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = fixture.lay_out("bad", Path(scratch, "fixed"))
        command = [sys.executable, "-m", "agentlint", "check", "--fix", "--unsafe-fixes", "--select", fixture.rule]
        command += ["--format", "json", *(["--user"] if all_rules()[fixture.rule].group == "user" else [])]
        environment = os.environ | {"HOME": str(folder / "home")}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
        if done.returncode > 1 or json.loads(done.stdout)["findings"]:
            raise HarnessError(f"its fix was not applied: {done.stderr.strip()[:200]}")
        return _is_true_of(claude, fixture, "good", folder)


def _holds(claude: Path, fixture: Fixture, side: Side) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        return _is_true_of(claude, fixture, side, fixture.lay_out(side, Path(scratch, side)))


def _is_true_of(claude: Path, fixture: Fixture, side: Side, folder: Path) -> bool:
    """The folder is asked what `side` is asked."""
    evidence = fixture.observed or {}
    if not {"run", "holds"} <= evidence.keys():
        raise HarnessError("fixture.toml needs an `[observed]` table with `run` and `holds`")
    arguments = evidence.get(f"run_{side}", evidence["run"])
    return is_true(evidence["holds"], probe.ask(claude, str(folder), *arguments))
