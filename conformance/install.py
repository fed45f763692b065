"""Finds a release of Claude Code, and installs it from npm if it is not in the cache."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from conformance import HarnessError
from conformance.programs import require

PINNED = "2.1.358"
PACKAGE = "@anthropic-ai/claude-code"


def find(version: str | None) -> Path:
    """The program of that release. With no version: `$CLAUDE_BINARY` if it is set, or else the pinned release."""
    if version is None and (given := os.environ.get("CLAUDE_BINARY")):
        if not Path(given).is_file():
            raise HarnessError(f"CLAUDE_BINARY is {given}, which is not a file")
        return Path(given).resolve()
    folder = cached(PACKAGE, version or PINNED, "claude-code")
    packages = folder / "node_modules"
    for program in (*packages.glob(f"{PACKAGE}-linux-*/claude"), *packages.glob(f"{PACKAGE}/cli.js")):
        if not program.parent.name.endswith("-musl"):
            return program
    raise HarnessError(f"{folder} holds no Claude Code for Linux; remove that folder to install it again")


def cached(package: str, version: str, name: str) -> Path:
    """The folder that holds a release's `node_modules`, which the cache keeps under `name` and the version."""
    if version == "latest":
        version = _npm("view", package, "dist-tags.latest")
    if not re.fullmatch(r"\d+\.\d+\.\d+", version):
        raise HarnessError(f"`{version}` is not a version: write `latest`, or a number such as {PINNED}")
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "agentlint", name, version)
    if not folder.exists():
        _install(package, version, folder)
    return folder


def _install(package: str, version: str, folder: Path) -> None:
    print(f"Installing {package} {version} into {folder}", file=sys.stderr)
    folder.parent.mkdir(parents=True, exist_ok=True)
    # The folder appears whole or not at all, so an interrupted install is never taken for a finished one.
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        partial = Path(scratch, version)
        _npm("install", "--ignore-scripts", "--no-audit", "--no-fund", f"--prefix={partial}", f"{package}@{version}")
        partial.rename(folder)


def _npm(*arguments: str) -> str:
    run = subprocess.run([require("npm"), *arguments], capture_output=True, text=True, check=False)
    if run.returncode:
        raise HarnessError(f"`npm {arguments[0]}` failed:\n{run.stderr.strip()}")
    return run.stdout.strip()
