"""Replays fixtures: a fixture's `holds` must be true of `bad/`, and false of `good/` and of `bad/` after its fix."""

import copy
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from agentlint.hosts import rule_of
from agentlint.rules.fixtures import Fixture, Side
from conformance import HarnessError, Json, probe
from conformance.claims import is_true
from conformance.outcome import Outcome, side_by_side
from conformance.programs import require

Ask = Callable[..., Json]
"""Gives a program's report, for a folder and the arguments of its probe."""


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
    yield from side_by_side(partial(replay_one, partial(probe.ask, claude)), fixtures)


def self_check(claude: Path) -> Iterator[Outcome]:
    """A fixture whose claim is deliberately wrong must fail, and for that reason."""
    real = observed()[0]
    assert real.observed
    for claim, wanted in ((f"({real.observed['holds']}) | not", "false of bad/"), ("true", "true of good/")):
        wrong = copy.copy(real)
        wrong.observed = real.observed | {"holds": claim}
        failure = replay_one(partial(probe.ask, claude), wrong).failure or "it passed"
        yield Outcome(f"{real.rule} with `{claim}`", None if wanted in failure else f"should be {wanted}: {failure}")


def replay_one(ask: Ask, fixture: Fixture) -> Outcome:
    try:
        if not _holds(ask, fixture, "bad"):
            return Outcome(fixture.name, "`holds` is false of bad/")
        if _holds(ask, fixture, "good"):
            return Outcome(fixture.name, "`holds` is true of good/ too")
        if rule_of(fixture.host, fixture.rule).fixable:
            # Where the claim is that the files work by luck, they have to work after the fix too.
            is_kept = (fixture.observed or {}).get("fix_keeps_claim", False)
            if _holds_after_fix(ask, fixture) != is_kept:
                return Outcome(fixture.name, f"`holds` is {'false' if is_kept else 'still true'} of bad/ after its fix")
    except HarnessError as error:
        return Outcome(fixture.name, str(error))
    return Outcome(fixture.name, None)


def _holds_after_fix(ask: Ask, fixture: Fixture) -> bool:
    """Only the rule's own fix is applied, so that no other rule's can hide a remedy that does not cure."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = fixture.lay_out("bad", Path(scratch, "fixed"))
        command = [sys.executable, "-m", "agentlint", "check", "--fix", "--unsafe-fixes", "--select", fixture.rule]
        command += ["--format", "json", *(["--user"] if rule_of(fixture.host, fixture.rule).group == "user" else [])]
        environment = os.environ | {"HOME": str(folder / "home")}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
        if done.returncode > 1 or json.loads(done.stdout)["findings"]:
            raise HarnessError(f"its fix was not applied: {done.stderr.strip()[:200]}")
        return _is_true_of(ask, fixture, "good", folder)


def _holds(ask: Ask, fixture: Fixture, side: Side) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        return _is_true_of(ask, fixture, side, fixture.lay_out(side, Path(scratch, side)))


def _is_true_of(ask: Ask, fixture: Fixture, side: Side, folder: Path) -> bool:
    """The folder is asked what `side` is asked."""
    evidence = fixture.observed or {}
    if not {"run", "holds"} <= evidence.keys():
        raise HarnessError("fixture.toml needs an `[observed]` table with `run` and `holds`")
    arguments = evidence.get(f"run_{side}", evidence["run"])
    return is_true(evidence["holds"], ask(str(folder), *arguments))
