"""Installs this checkout and its peers, each as a user would, into a folder that git ignores."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks.timing import Contender

CHECKOUT = Path(__file__).parents[1]
HOME = CHECKOUT / ".benchmark"
PYTHON = HOME / "agentlint/bin/python"
AGENTLINT = HOME / "agentlint/bin/agentlint"


def install(name: str, requirement: str, python: str = sys.executable) -> Path:
    folder = HOME / name
    if not folder.exists():
        subprocess.run([python, "-m", "venv", folder], check=True)
    print(f"installing {name}", file=sys.stderr)
    subprocess.run([folder / "bin/pip", "install", "--quiet", requirement], check=True, capture_output=True)
    return folder / "bin" / name


def _report(command: list[str | Path], folder: Path) -> Any:
    return json.loads(
        subprocess.run([*command, "--format", "json"], cwd=folder, capture_output=True, check=False).stdout
    )


def agentlint(folder: Path, *arguments: str, name: str = "agentlint") -> Contender:
    command: list[str | Path] = [AGENTLINT, "check", *arguments]
    return Contender(name, command, folder, lambda: _report(command, folder)["summary"]["files"])


def imports(folder: Path) -> Contender:
    return Contender("the three imports", [PYTHON, "-c", "import click, jsonschema, ruamel.yaml"], folder)


def agnix(folder: Path, *arguments: str) -> Contender:
    command: list[str | Path] = [HOME / "agnix/bin/agnix", *(arguments or ["."])]
    return Contender("agnix", command, folder, lambda: _report(command, folder)["files_checked"])


def skillsaw(folder: Path) -> Contender:
    """It would otherwise run the folder's own Python. It reports no count of files."""
    return Contender("skillsaw", [HOME / "skillsaw/bin/skillsaw", "lint", "--no-custom-rules", "."], folder)
