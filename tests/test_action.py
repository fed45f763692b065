"""The GitHub Action's steps, run as a runner would run them."""

import json
import os
import re
import shutil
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
WARNED = agent("# agentlint: ignore[retired-tool]", "tools: Read")

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs bash and links")


def run_step(step, temp, inputs, event=("workflow_dispatch", {})):
    given = {name: spec["default"] for name, spec in ACTION["inputs"].items()} | {"python": sys.executable} | inputs
    env = {key: given[re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", value)[1]] for key, value in step["env"].items()}
    write(temp, {"summary": "", "output": "", "event.json": event[1]})
    env |= {"GITHUB_EVENT_NAME": event[0], "GITHUB_EVENT_PATH": str(temp / "event.json")}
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

    def run_action(*event, **inputs):
        return run_step(CHECK, tmp_path, {key.replace("_", "-"): value for key, value in inputs.items()}, *event)

    return run_action


def test_a_failing_run_annotates_writes_sarif_and_fills_the_summary(project, action):
    root = project({FINDER: agent("model: sonet")})
    done = action()
    assert (done.status, done.outputs) == (1, {"sarif-file": "agentlint.sarif", "exit-code": "1"})
    assert done.log.startswith(f"::error file={FINDER},line=4,")
    assert f"\n    {FINDER}:4:8: error[invalid-model]" in done.summary
    assert len(json.loads((root / "agentlint.sarif").read_text())["runs"][0]["results"]) == 1


def test_inputs_stay_text(project, action):
    names = ["-a b", "$(touch ran)"]
    root = project({f"{name}/{FINDER}": WARNED for name in (*names, "unnamed")})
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
    project({FINDER: WARNED, "ci.toml": 'ignore = ["unused-suppression"]'})
    done = action(**inputs)
    assert (done.status, done.outputs["exit-code"], "sarif-file" in done.outputs) == (status, str(status), status < 2)


def test_the_reports_folder_is_made(project, action):
    root = project({FINDER: agent()})
    assert action(sarif_file="reports/a.sarif").outputs == {"sarif-file": "reports/a.sarif", "exit-code": "0"}
    assert (root / "reports/a.sarif").exists()


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """After two pull requests began, `main` gave one agent Bash and took WebFetch from another."""
    root = tmp_path_factory.mktemp("origin")

    def commit(files):
        git("add", ".", cwd=write(root, files))
        git("commit", "-m", "Change", cwd=root)
        return git("rev-parse", "HEAD", cwd=root).stdout.strip()

    def others(first, second):
        return {
            f".claude/agents/{name}.md": agent(f"tools: {tools}", name=name)
            for name, tools in (("a", first), ("b", second))
        }

    git("init", "--initial-branch=main", cwd=root)
    for option in ("allowFilter", "allowAnySHA1InWant"):
        git("config", f"uploadpack.{option}", "true", cwd=root)
    commits = {"start": commit({FINDER: agent("tools: Read"), **others("Read", "Read, WebFetch")})}
    commits["main"] = commit(others("Read, Bash", "Read"))
    for name, files in (("harmless", {"notes.txt": ""}), ("widening", {FINDER: agent("tools: Read, Write")})):
        git("switch", "--create", name, commits["start"], cwd=root)
        commits[name] = commit(files)
        git("switch", "--create", f"{name}-merge", "main", cwd=root)
        git("merge", "--no-edit", name, cwd=root)

    def clone(branch, *options, into="."):
        git("clone", "--branch", branch, *options, root.as_uri(), into)

    def pull_request(name, *labels, base="start"):
        about = {"base": {"sha": commits[base]}, "head": {"sha": commits[name]}}
        return "pull_request", {"pull_request": about | {"labels": [{"name": label} for label in labels]}}

    return SimpleNamespace(commits=commits, clone=clone, pull_request=pull_request)


@pytest.fixture
def gate(action):
    return lambda *event, **inputs: action(*event, **{"fail_on_widen": "true", "sarif_file": ""} | inputs)


@pytest.mark.parametrize(("branch", "base"), [("harmless-merge", "start"), ("harmless", "main")])
def test_a_pull_request_is_not_blamed_for_what_main_did(origin, gate, branch, base):
    origin.clone(branch, "--depth=1")
    done = gate(origin.pull_request("harmless", base=base))
    assert (done.status, "No change" in done.summary) == (0, True), done.log


@pytest.mark.parametrize("options", [["--filter=blob:none"], ["--depth=1", "--filter=tree:0"]])
def test_a_widening_is_found_in_any_clone(origin, gate, options):
    origin.clone("widening-merge", *options)
    done = gate(origin.pull_request("widening"))
    assert (done.status, "Write" in done.summary, "Bash" in done.summary) == (1, True, False), done.log


@pytest.mark.parametrize(("name", "status"), [("harmless", 0), ("widening", 1)])
def test_a_sparse_checkout_is_compared_under_a_configuration_from_elsewhere(origin, gate, project, name, status):
    origin.clone(f"{name}-merge", "--depth=1", "--filter=blob:none", "--sparse")
    project({"../organisation.toml": "[[policy]]\nmax-turns = 50"})
    done = gate(origin.pull_request(name), config="../organisation.toml")
    assert (done.status, "Write" in done.summary) == (status, bool(status)), done.log + done.summary


@pytest.mark.parametrize("paths", ["", "app"])
def test_the_checkout_may_lie_in_a_folder_beside_another(origin, gate, paths):
    origin.clone("main", "--depth=1", into="another")
    origin.clone("widening", "--depth=1", into="app")
    done = gate(origin.pull_request("widening"), paths=paths)
    assert (done.status, "Write" in done.summary) == (1, True), done.log


@pytest.mark.parametrize(
    ("base", "options"), [("main", []), ("origin/main", ["--depth=1"]), ("main", ["--single-branch"])]
)
def test_a_branch_as_the_base_leaves_a_full_clone_whole(origin, action, base, options):
    origin.clone("widening-merge", *options)
    done = action(diff_base=base, sarif_file="")
    assert (done.status, "Write" in done.summary) == (0, True), done.log
    assert git("rev-parse", "--is-shallow-repository").stdout.strip() == str("--depth=1" in options).lower()


def test_a_push_and_a_merge_queue_have_a_base_too(origin, gate):
    origin.clone("widening", "--depth=1")
    start = origin.commits["start"]
    for event in (("push", {"before": start}), ("merge_group", {"merge_group": {"base_sha": start}})):
        assert gate(event).status == 1


def test_a_gate_that_cannot_compare_fails_and_no_label_opens_it(origin, gate, action):
    origin.clone("main", "--depth=1")
    _, labelled = origin.pull_request("widening", "reviewed")
    for done in (
        gate(("push", {"before": "0" * 40})),
        gate(diff_base=""),
        gate(("pull_request", labelled), diff_base="1" * 40, accept_label="reviewed"),
        gate(("pull_request_target", labelled), accept_label="reviewed"),
    ):
        assert (done.status, "::error::Capabilities were not compared" in done.log) == (2, True), done.log
    missing = action(diff_base="1" * 40, sarif_file="")
    assert (missing.status, "::warning::" in missing.log) == (0, True)


@pytest.mark.parametrize(("labels", "status"), [(["bug", "Access Reviewed"], 0), (["access reviewed later"], 1)])
def test_a_label_accepts_a_widening_which_is_still_listed(origin, gate, labels, status):
    origin.clone("widening-merge", "--depth=1")
    done = gate(origin.pull_request("widening", *labels), accept_label="access reviewed")
    assert (done.status, "Write" in done.summary) == (status, True)


@pytest.mark.parametrize(
    ("happened", "status"),
    [
        ({"action": "labeled", "label": {"name": "Reviewed"}}, 0),
        ({"action": "opened"}, 0),
        ({"action": "synchronize"}, 1),
        ({"action": "reopened"}, 1),
        ({"action": "labeled", "label": {"name": "bug"}}, 1),
        ({"action": "unlabeled", "label": {"name": "bug"}}, 1),
    ],
)
def test_a_label_accepts_only_the_commit_to_which_it_was_added(origin, gate, happened, status):
    origin.clone("widening-merge", "--depth=1")
    name, event = origin.pull_request("widening", "Reviewed", "bug")
    done = gate((name, event | happened), accept_label="reviewed")
    assert (done.status, "add it again" in done.log) == (status, bool(status))


def test_the_tests_run_only_when_asked_for(project, action):
    hook = {"hooks": [{"type": "command", "command": "touch ran"}]}
    test = '[[test]]\ncall = "Bash(git push)"\nexpect = "deny"'
    root = project({".claude/settings.json": {"hooks": {"PreToolUse": [hook]}}, "ci.toml": test})
    assert action(config="ci.toml", sarif_file="").status == 0
    assert action(("pull_request_target", {}), config="ci.toml", test="true").status == 2
    assert not (root / "ran").exists()
    done = action(config="ci.toml", sarif_file="", test="true")
    assert (done.status, "git push" in done.summary, (root / "ran").exists()) == (1, True, True), done.log


def test_the_manuals_workflow_is_the_only_one_and_its_steps_fit_the_action():
    pages = [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")]
    blocks = [block for page in pages for block in re.findall(r"(?s)```yaml\n(.*?)```", page.read_text("utf-8"))]
    (text,) = [block for block in blocks if "actions/checkout" in block]
    job = YAML(typ="safe").load(text)["jobs"]["agentlint"]
    checkout, own, upload = job["steps"]
    assert job["permissions"] == {"actions": "read", "contents": "read", "security-events": "write"}
    assert checkout["with"]["fetch-depth"] == 0
    assert set(own["with"]) <= set(ACTION["inputs"])
    assert f"steps.{own['id']}.outputs.sarif-file != ''" in upload["if"]
    if shutil.which("actionlint"):
        done = subprocess.run(["actionlint", "-"], input=text, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout


@pytest.mark.install
def test_it_installs_its_own_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "checkout", {FINDER: agent(), "venv.py": "raise SystemExit(9)"}))
    installed = run_step(INSTALL, tmp_path, {"python": sys.executable})
    assert installed.status == 0, installed.log
    assert run_step(CHECK, tmp_path, {}).log == "Checked 1 file: no findings.\n"
