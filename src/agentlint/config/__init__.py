"""agentlint's own settings, and which file governs a path. Rule ids are plain strings here; the engine checks them."""

import os
from collections.abc import Callable, Container, Mapping
from typing import TYPE_CHECKING, NamedTuple

from agentlint import UserError, paths
from agentlint.finding import Severity
from agentlint.syntax.globs import Paths

if TYPE_CHECKING:
    from agentlint.config.setting import Setting

FILE_NAMES = ("agentlint.toml", "pyproject.toml")


class Policy(NamedTuple):
    """What a team demands of the agents in some paths. None demands nothing."""

    paths: Paths | None = None
    reason: str = ""
    forbidden_tools: tuple["Setting", ...] = ()
    allowed_models: tuple[str, ...] | None = None
    allowed_modes: tuple[str, ...] | None = None
    required_fields: tuple[str, ...] = ()
    max_turns: int | None = None


class Config(NamedTuple):
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[Paths, ...] = ()
    known: Mapping[str, frozenset[str]] = {}
    """Names that the user adds to the open lists: `tools`, `models`, `events` and `keys`."""
    severities: Mapping[str, Severity] = {}
    per_path_ignores: tuple[tuple[Paths, tuple[str, ...]], ...] = ()
    policies: tuple[Policy, ...] = ()
    tests: tuple["Setting", ...] = ()
    """The `[[test]]` tables, which `agentlint test` reads."""
    user_folder: str | None = None
    """The folder that is someone's `~/.claude`, as in a dotfiles repository."""
    also_read_by: tuple[str, ...] = ()
    """The other hosts by whose rules Claude Code's agents are judged too."""
    baseline: str | None = None
    folder: str | None = None
    """Where the file lies that this came from."""
    mentions: Mapping[str, "Setting"] = {}
    """Where that file names each rule or group."""
    finder: "Finder | None" = None

    def excludes(self, path: str) -> bool:
        """A folder's path ends in `/`."""
        return any(patterns.cover(path) for patterns in self.exclude)

    def at(self, path: str) -> "Config":
        """The configuration that governs a path: another one, where a nearer file takes over."""
        return self.finder.at(path) if self.finder else self


def load(path: str, file: str | None = None) -> Config:
    """The configuration for an absolute path: that in `file` (`--config`), else the nearest, else the defaults."""
    return Finder(file).at(path)


def _names_in(folder: str) -> Container[str]:
    return [name for name in (*FILE_NAMES, ".git") if os.path.lexists(f"{folder}/{name}")]


class Finder:
    """Walks up from a path to the nearest configuration, no further than the git root.

    `amend` adds the command line's options to each. `names_in` lets a run share the listings that it makes anyway.
    """

    def __init__(
        self,
        file: str | None = None,
        amend: Callable[[Config], Config] = lambda config: config,
        names_in: Callable[[str], Container[str]] = _names_in,
    ) -> None:
        self._amend = amend
        self._names_in = names_in
        self._home = paths.home()
        self._found: dict[str, Config] = {}
        self._named = file and _read(paths.absolute(file))
        if file and not self._named:
            raise UserError(f"{file}: there is no `[tool.agentlint]` table")
        self._default = amend(self._named or Config())._replace(finder=self)

    def at(self, path: str) -> Config:
        if self._named:
            return self._default
        visited = []
        while (config := self._found.get(path)) is None:
            visited.append(path)
            names = self._names_in(path)
            outer = paths.above(path, names, self._home)
            if (config := self._within(path, names)) is not None or outer is None:
                break
            path = outer
        config = self._default if config is None else config
        self._found |= dict.fromkeys(visited, config)
        return config

    def _within(self, folder: str, names: Container[str]) -> Config | None:
        for name in FILE_NAMES:
            if name in names and (config := _read(f"{folder}/{name}")):
                return self._amend(config)._replace(finder=self)
        return None


def _read(path: str) -> Config | None:
    from agentlint.config.reader import read

    return read(path)
