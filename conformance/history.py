"""Replays history.toml: on which releases a thing that older guides teach works, and on which it does not."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from conformance import install, probe
from conformance.claims import is_true
from conformance.outcome import Outcome


def replay() -> Iterator[Outcome]:
    topics = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for name, topic in topics.items():
        for version in topic["works_on"] + topic["fails_on"]:
            works = is_true(topic["works"], probe.ask_about(install.find(version), topic["files"], *topic["run"]))
            surprise = "it works" if works else "it does not work"
            yield Outcome(f"{name} on {version}", None if works == (version in topic["works_on"]) else surprise)
