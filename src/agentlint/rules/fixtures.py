"""A rule's fixture: its unit test, its example in the docs and its proof against its host."""

import shutil
import subprocess
from pathlib import Path
from typing import Any, Literal

import tomli

from agentlint.shipped import shipped

Side = Literal["bad", "good"]
FIRST_HOST = "claude"
"""The host whose fixtures lie at the top. The rules for any host are proven on it."""


class Fixture:
    """The folder `tests/fixtures/[<host>/]<rule>/`: two small projects, `bad/` and `good/`, and `fixture.toml`."""

    def __init__(self, folder: Path, host: str = FIRST_HOST) -> None:
        table = tomli.loads((folder / "fixture.toml").read_text(encoding="utf-8"))
        self.folder = folder
        self.host = host
        self.rule = folder.name
        self.place: str = table["place"]
        self.message: str = table["message"]
        self.observed: dict[str, Any] | None = table.get("observed")
        self.documented: dict[str, str] | None = table.get("documented")
        self.setup: dict[str, dict[str, Any]] = table.get("setup", {})

    @classmethod
    def of(cls, rule: str, host: str = FIRST_HOST) -> "Fixture":
        return cls(_folder_of(host) / rule, host)

    @classmethod
    def every(cls, host: str = FIRST_HOST) -> list["Fixture"]:
        return [cls(file.parent, host) for file in sorted(_folder_of(host).glob("*/fixture.toml"))]

    @property
    def name(self) -> str:
        """Its path among the fixtures."""
        return self.rule if self.host == FIRST_HOST else f"{self.host}/{self.rule}"

    @property
    def evidence(self) -> str:
        return "observed" if self.observed else "documented" if self.documented else "own"

    def files(self, side: Side) -> dict[str, Path]:
        root = self.folder / side
        found = (path for path in sorted(root.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
        return {path.relative_to(root).as_posix(): path for path in found}

    def lay_out(self, side: Side, target: Path) -> Path:
        """Copies one project to a new folder, with what a checkout cannot hold: links, huge files, a repository."""
        setup = self.setup.get(side, {})
        shutil.copytree(self.folder / side, target)
        for word, times in setup.get("repeat", {}).items():
            for name in self.files(side):
                (target / name).write_bytes((target / name).read_bytes().replace(word.encode(), word.encode() * times))
        for name, destination in setup.get("links", {}).items():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).symlink_to(destination)
        if setup.get("git"):
            for command in (["init", "--quiet"], ["add", "--force", "."]):
                subprocess.run(["git", *command], cwd=target, check=True, capture_output=True)
        return target


def _folder_of(host: str) -> Path:
    return Path(shipped("tests/fixtures"), "" if host == FIRST_HOST else host)
