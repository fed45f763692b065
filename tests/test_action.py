"""The GitHub Action's steps, run as a runner would run them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from ruamel.yaml import YAML

from support import agent, git, write

REPOSITORY = Path(__file__).parent.parent
ACTION = YAML(typ="safe").load(REPOSITORY / "action.yml")
INSTALL, CHECK = ACTION["runs"]["steps"]
FINDER = ".claude/agents/finder.md"

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs bash and links")


def run_step(step, temp, inputs):
    given = {name: spec["default"] for name, spec in ACTION["inputs"].items()} | {"diff-base": ""} | inputs
    env = {key: given[re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", value)[1]] for key, value in step["env"].items()}
    write(temp, {"summary": "", "output": ""})
    env |= {"GITHUB_STEP_SUMMARY": str(temp / "summary"), "GITHUB_OUTPUT": str(temp / "output")}
    env |= {"RUNNER_TEMP": str(temp), "GITHUB_ACTION_PATH": str(REPOSITORY)}
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True, check=False)
    outputs = dict(line.split("=", 1) for line in (temp / "output").read_text().splitlines())
    summary = (temp / "summary").read_text(encoding="utf-8")
    return SimpleNamespace(status=done.returncode, log=done.stdout + done.stderr, outputs=outputs, summary=summary)


@pytest.fixture
def action(project, tmp_path):
    write(tmp_path, {"agentlint/bin/agentlint": f'#!/bin/sh\nexec "{sys.executable}" -m agentlint "$@"\n'})
    return lambda **inputs: run_step(CHECK, tmp_path, {key.replace("_", "-"): value for key, value in inputs.items()})


def test_a_failing_run_annotates_writes_sarif_and_fills_the_summary(project, action):
    root = project({FINDER: agent("model: sonet")})
    done = action()
    assert (done.status, done.outputs) == (1, {"sarif-file": "agentlint.sarif", "exit-code": "1"})
    assert done.log.startswith(f"::error file={FINDER},line=4,")
    assert f"\n    {FINDER}:4:8: error[invalid-model]" in done.summary
    assert len(json.loads((root / "agentlint.sarif").read_text())["runs"][0]["results"]) == 1


def test_inputs_stay_text(project, action):
    names = ["-a b", "$(touch ran)"]
    root = project({f"{name}/{FINDER}": agent("tools: Read, TeamCreate") for name in (*names, "unnamed")})
    done = action(paths="\n".join(names) + "\n", sarif_file="")
    assert (done.status, done.log.count("::warning "), done.outputs) == (0, 2, {"exit-code": "0"})
    assert len(list(root.iterdir())) == 3


@pytest.mark.parametrize(
    ("inputs", "status"),
    [
        ({"strict": "true"}, 1),
        ({"strict": "true", "config": "ci.toml"}, 0),
        ({"strict": "yes"}, 2),
        ({"paths": "gone"}, 2),
    ],
)
def test_the_status(project, action, inputs, status):
    project({FINDER: agent("tools: Read, TeamCreate"), "ci.toml": 'ignore = ["leftover-tool"]'})
    done = action(**inputs)
    assert (done.status, done.outputs["exit-code"], "sarif-file" in done.outputs) == (status, str(status), status < 2)


def test_the_summary_shows_widened_access_from_a_shallow_checkout(project, action, tmp_path):
    origin = write(tmp_path / "origin", {FINDER: agent("tools: Read")})
    for command in (["init"], ["add", "."], ["commit", "-m", "Base"]):
        git(*command, cwd=origin)
    base = git("rev-parse", "HEAD", cwd=origin).stdout.strip()
    git("commit", "-am", "Change", cwd=write(origin, {FINDER: agent("tools: Read, Bash")}))
    git("clone", "--depth=1", origin.as_uri(), ".")
    done = action(diff_base=base)
    assert (done.status, "Bash" in done.summary) == (0, True)
    assert action(diff_base=base, fail_on_widen="true").status == 1
    missing = action(diff_base="0" * 40)
    assert (missing.status, "::warning::" in missing.log) == (0, True)
    assert action(diff_base="0" * 40, fail_on_widen="true").status == 2


@pytest.mark.install
def test_it_installs_its_own_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "checkout", {FINDER: agent(), "venv.py": "raise SystemExit(9)"}))
    installed = run_step(INSTALL, tmp_path, {"python": sys.executable})
    assert installed.status == 0, installed.log
    assert run_step(CHECK, tmp_path, {}).log == "Checked 1 file: no findings.\n"
