"""What `--fix` and `--diff` do to the disk."""

import errno
import os
import subprocess

import pytest

from agentlint import paths
from agentlint.engine.fix import Rewrite, write
from support import agent, run

AGENT = ".claude/agents/finder.md"
FAULTY, MENDED = agent("allowed-tools: Read"), agent("tools: Read")


def test_a_link_and_a_mode_survive(project):
    root = project({"store/finder.md": FAULTY, ".claude/agents/README": ""})
    (root / AGENT).symlink_to("../../store/finder.md")
    (root / AGENT).chmod(0o640)
    mode = (root / AGENT).stat().st_mode
    assert run("check", "--fix").exit_code == 0
    assert ((root / AGENT).is_symlink(), (root / AGENT).stat().st_mode) == (True, mode)
    assert (root / "store/finder.md").read_text() == MENDED


def test_a_file_outside_the_named_paths_is_left_alone(project):
    root = project({"store/finder.md": FAULTY, ".claude/agents/README": ""})
    (root / AGENT).symlink_to("../../store/finder.md")
    assert "outside the named paths" in run("check", "--fix", ".claude").stderr
    assert (root / AGENT).read_text() == FAULTY


def test_a_read_only_file_is_left_alone(project):
    file = project({AGENT: FAULTY}) / AGENT
    file.chmod(0o444)
    assert "read-only" in run("check", "--fix").stderr
    assert file.read_text() == FAULTY


def test_a_file_that_changed_meanwhile_is_left_alone(project):
    file, path = project({AGENT: "Edited."}) / AGENT, paths.absolute(AGENT)
    assert write({path: Rewrite(b"Old.", b"New.", 1)}) == {path: "it changed while agentlint ran"}
    assert (file.read_text(), list(file.parent.iterdir())) == ("Edited.", [file])


@pytest.mark.parametrize(("failure", "status"), [(KeyboardInterrupt(), 130), (OSError(errno.ENOSPC, "Disk full"), 2)])
@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failed_write_leaves_the_old_file_and_no_litter(project, monkeypatch, step, failure, status):
    def fail(*_):
        raise failure

    file = project({AGENT: FAULTY}) / AGENT
    monkeypatch.setattr(os, step, fail)
    assert run("check", "--fix").exit_code == status
    assert (file.read_text(), list(file.parent.iterdir())) == (FAULTY, [file])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_git_applies_the_patch(project, newline):
    def dress(text):
        return text.replace("every ", "every\t").replace("\n", newline).rstrip().encode("utf-8-sig")

    file = project({AGENT: dress(FAULTY)}) / AGENT
    patch = run("check", "--diff").stdout_bytes
    assert file.read_bytes() == dress(FAULTY)
    subprocess.run(["git", "-c", "core.autocrlf=false", "apply"], input=patch, check=True, capture_output=True)
    assert file.read_bytes() == dress(MENDED)


def test_a_patch_shows_no_credential_and_no_escape(project):
    project({AGENT: agent("allowed-tools: Read", "# was ghp_0123456789abcdefABCDEF \x1b[2J")})
    assert f" # was ghp_{'*' * 22} \\x1b[2J\n" in run("check", "--diff").stdout
