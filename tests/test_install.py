"""agentlint as users get it. These tests download packages, so they run only with `pytest -m install`."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from support import agent, git, write

pytestmark = pytest.mark.install
CHECKOUT = Path(__file__).parents[1]


def run(*command, cwd=None, check=True):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the checkout as it is now, committed or not."""
    root = tmp_path_factory.mktemp("repository")
    for name in git("ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT).stdout.split("\0")[
        :-1
    ]:
        if (CHECKOUT / name).exists():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, root / name)
    for step in (["init"], ["add", "--force", "."], ["commit", "--message=Start"]):
        git(*step, cwd=root)
    return root


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_install_runs_outside_the_checkout(repository, tmp_path, monkeypatch, way):
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    if way == "wheel":
        run(programs / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
    run(programs / "pip", "install", next(tmp_path.glob("*.whl")) if way == "wheel" else f"git+{repository.as_uri()}")
    monkeypatch.chdir(write(tmp_path / "work", {"agents/finder.md": agent("tools: Read, Grpe")}))
    checked = run(programs / "agentlint", "check", "agents/", check=False)
    assert (checked.returncode, checked.stdout.partition(":")[0]) == (1, "error[unknown-tool]")
    assert "tools: Read, Grpe" in run(programs / "agentlint", "explain", "unknown-tool").stdout
    assert run(programs / "agentlint", "rules", "--format", "markdown").stdout == (
        CHECKOUT / "docs/rules.md"
    ).read_text("utf-8")


def test_pre_commit_stops_a_commit_that_only_deletes_a_named_file(repository, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    hook = {
        "repo": repository.as_uri(),
        "rev": git("rev-parse", "HEAD", cwd=repository).stdout.strip(),
        "hooks": [{"id": "agentlint"}],
    }
    files = {
        ".pre-commit-config.yaml": {"repos": [hook]},
        ".claude-plugin/plugin.json": {"name": "kit", "agents": ["./crew/finder.md"]},
        "crew/finder.md": agent("tools: Read", "temperature: 0.2"),
    }
    monkeypatch.chdir(write(tmp_path / "work", files))
    git("init")
    git("add", ".")
    run(sys.executable, "-m", "pre_commit", "install")
    write(tmp_path / "work", {".claude/agents/untracked.md": "No header.\n"})
    assert "warning[unsupported-key]" in git("commit", "--message=Add").stderr

    git("rm", "crew/finder.md")
    refused = git("commit", "--message=Remove", check=False)
    assert refused.returncode == 1
    assert "error[component-not-found]" in refused.stderr
