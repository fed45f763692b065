"""Writes small projects and runs agentlint on them."""

import json
import os
import subprocess

import pytest
from click.testing import CliRunner

from agentlint.cli import cli

posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no run bits, pipes as files, or signals")


def write(root, files):
    """Text is written as UTF-8, bytes as they are, and anything else as JSON. A file that starts with `#!` can run."""
    for name, content in files.items():
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2) + "\n"
        data = content.encode() if isinstance(content, str) else content
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        if data.startswith(b"#!"):
            path.chmod(0o755)
    return root


def agent(*lines, name="finder", body="List every call site.\n"):
    header = [f"name: {name}", "description: Finds call sites. Use before a rename.", *lines]
    return "---\n" + "".join(f"{line}\n" for line in header) + "---\n" + body


def git(*arguments, cwd=None, check=True):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    done = subprocess.run(["git", *identity, *arguments], cwd=cwd, capture_output=True, encoding="utf-8")
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def commit(cwd=None):
    """Commits all files, in a repository that is made if there is none."""
    git("init", "--initial-branch=main", cwd=cwd)
    git("add", "--all", cwd=cwd)
    git("commit", "--allow-empty", "-m", "Change files", cwd=cwd)


def run(*arguments, stdin=None):
    return CliRunner().invoke(cli, [str(argument) for argument in arguments], input=stdin, catch_exceptions=False)


def as_json(*arguments):
    """What a command prints with `--format json`."""
    return json.loads(run(*arguments, "--format", "json").stdout)


def findings(*arguments, stdin=None):
    """The findings of `agentlint check`, as its JSON gives them."""
    result = run("check", "--format", "json", *arguments, stdin=stdin)
    assert result.exit_code in (0, 1), result.output
    return json.loads(result.stdout)["findings"]


def rules(*arguments):
    return [finding["rule"] for finding in findings(*arguments)]


def loud():
    """The errors and warnings in the working directory."""
    return [finding for finding in findings() if finding["severity"] != "info"]


def loud_rules():
    return [finding["rule"] for finding in loud()]
