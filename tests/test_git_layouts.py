"""Linked work trees, commit hooks and submodules."""

import json
import sys

import pytest

from support import agent, git, posix_only, run, write

FINDER, LOCAL = ".claude/agents/finder.md", ".claude/settings.local.json"
TOKEN = {"env": {"NOTES_TOKEN": "not0real1just2some3letters"}}


def committed(root, files):
    for command in (["init"], ["add", "--force", "."], ["commit", "-m", "Start"]):
        git(*command, cwd=write(root, files))
    return root


def with_commit_hook(root):
    command = f'"{sys.executable}" -m agentlint check --tracked --strict --format concise'
    write(root, {".git/hooks/pre-commit": f"#!/bin/sh\nexec {command}\n"})


@posix_only
@pytest.mark.parametrize("folder", [".", "../linked"])
def test_a_commit_hook_sees_the_commit_in_any_work_tree(project, folder):
    root = committed(project({}), {FINDER: agent()})
    git("worktree", "add", "../linked")
    with_commit_hook(root)
    tree = write(root / folder, {LOCAL: TOKEN, FINDER: agent("tools: Read")})
    git("add", "--force", LOCAL, cwd=tree)
    assert "literal-credential" in git("commit", "-m", "All", cwd=tree, check=False).stderr
    # With a path, git commits from another index, which lacks the settings.
    assert git("commit", "-m", "One", FINDER, cwd=tree, check=False).returncode == 0


@pytest.fixture
def with_submodule(project, tmp_path):
    inner = committed(tmp_path / "inner", {FINDER: agent("model: sonet"), LOCAL: TOKEN})
    root = committed(project({}), {"README.md": ""})
    git("-c", "protocol.file.allow=always", "submodule", "add", inner.as_uri(), "vendor kit")
    return root


def test_a_hooks_repository_is_not_the_submodules(with_submodule, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(with_submodule / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(with_submodule / ".git/index"))
    assert "literal-credential" in run("check").stdout


@pytest.mark.parametrize("working", [".", "vendor kit"])
def test_paths_in_a_submodule_count_from_the_checkout(with_submodule, monkeypatch, working):
    monkeypatch.chdir(with_submodule / working)
    reports = {
        name: run("check", "--select", "invalid-model", "--format", name).stdout
        for name in ("sarif", "github", "gitlab")
    }
    assert f'"uri": "vendor%20kit/{FINDER}"' in reports["sarif"]
    assert f"file=vendor kit/{FINDER}," in reports["github"]
    assert json.loads(reports["gitlab"])[0]["location"]["path"] == f"vendor kit/{FINDER}"


def test_a_clone_within_another_is_a_checkout_of_its_own(with_submodule):
    committed(with_submodule / "app", {FINDER: agent("model: sonet")})
    assert f"file={FINDER}," in run("check", "app", "--format", "github").stdout


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_the_patch_for_a_latin_1_file_applies(project, line_end):
    text = (
        agent("# caf\xe9 \x93chat\x94", "tools: Read, MultiEdit", "# na\xefve")
        .encode("latin-1")
        .replace(b"\n", line_end)
    )
    root = committed(project({}), {FINDER: text})
    write(root, {"../fix.patch": run("check", "--diff", "--unsafe-fixes").stdout_bytes})
    git("apply", "--whitespace=nowarn", "../fix.patch")
    assert (root / FINDER).read_bytes() == text.replace(b"MultiEdit", b"Edit")
