"""A large run is split into batches and among processes, and must give the output of a plain one."""

import os

import pytest

from agentlint.engine import batches, workers
from agentlint.rules.fixtures import Fixture
from support import agent, run

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


@pytest.mark.parametrize("cores", [1, pytest.param(3, marks=needs_fork)])
def test_the_output_is_the_same(project, monkeypatch, cores):
    root = project({f"crowd/.claude/agents/a{number}.md": agent(name=f"a{number % 299}") for number in range(300)})
    for fixture in Fixture.every():
        if not fixture.setup:
            fixture.lay_out("bad", root / fixture.rule)
    monkeypatch.setattr(workers, "_cores", lambda: cores)
    split = run("check", "--format", "json")
    monkeypatch.setattr(batches, "_FEW", 10**6)
    assert split.output == run("check", "--format", "json").output
    assert '"path": "crowd/.claude/agents/a299.md"' in split.output


@needs_fork
def test_the_work_of_a_process_that_dies_is_done_again(monkeypatch):
    monkeypatch.setattr(workers, "_cores", lambda: 2)
    parent = os.getpid()
    assert workers.spread(lambda task: task if os.getpid() == parent else os._exit(9), 50) == list(range(50))


@needs_fork
def test_a_small_run_gives_the_same_output_on_two_processes(project, monkeypatch):
    root = project({})
    for rule in ("guard-exits-1", "unknown-tool", "invalid-setting", "duplicate-key"):
        Fixture.of(rule).lay_out("bad", root / rule)
    plain = run("check", "--verbose").output
    forks = []
    monkeypatch.setattr(workers, "_cores", lambda: forks.append(2) or 2)
    monkeypatch.setattr(batches, "_WORTH_A_PROCESS", 4)
    assert (run("check", "--verbose").output, forks) == (plain, [2])
