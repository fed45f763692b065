"""agentlint's own settings, and which file governs a path."""

import os
from collections.abc import Callable, Container

from agentlint import UserError, paths
from agentlint.config.values import MAX_BYTES, POLICY_GROUP, Config, Patterns, Policy, ReadFile

__all__ = ["FILE_NAMES", "POLICY_GROUP", "Config", "Finder", "Patterns", "Policy", "load"]

FILE_NAMES = ("agentlint.toml", "pyproject.toml")


def load(path: str, file: str | None = None) -> Config:
    """The configuration for an absolute path: that in `file` (`--config`), else the nearest, else the defaults."""
    return Finder(file).at(path)


def _names_in(folder: str) -> Container[str]:
    return [name for name in (*FILE_NAMES, ".git") if os.path.lexists(f"{folder}/{name}")]


def _from_disk(path: str) -> bytes:
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe would hold up the run.
        raise OSError
    with open(path, "rb") as file:
        return file.read(MAX_BYTES + 1)


class Finder:
    """Walks up from a path to the nearest configuration, no further than the git root.

    `amend` adds the command line's options to each. `names_in` lets a run share the listings that it makes anyway,
    and with `read` it can stand for other files than the disk's.
    """

    def __init__(
        self,
        file: str | None = None,
        amend: Callable[[Config], Config] = lambda config: config,
        names_in: Callable[[str], Container[str]] = _names_in,
        read: ReadFile = _from_disk,
    ) -> None:
        self._amend = amend
        self._names_in = names_in
        self._read_file = read
        self._home = paths.home()
        self._found: dict[str, Config] = {}
        self._named = self._read(paths.absolute(file)) if file else None
        if file and not self._named:
            raise UserError(f"{file}: there is no `[tool.agentlint]` table")
        self._default = self._completed(self._named._replace(is_imposed=True) if self._named else Config())

    def at(self, path: str) -> Config:
        if self._named:
            return self._default
        visited = []
        while (config := self._found.get(path)) is None:
            visited.append(path)
            names = self._names_in(path)
            outer = paths.above(path, names, self._home)
            if own := self._within(path, names):
                config = self._completed(own if outer is None else _under(own, self.at(outer)))
            if own or outer is None:
                break
            path = outer
        config = self._default if config is None else config
        self._found |= dict.fromkeys(visited, config)
        return config

    def _within(self, folder: str, names: Container[str]) -> Config | None:
        own, shared = (f"{folder}/{name}" if name in names else None for name in FILE_NAMES)
        config = self._read(file) if (file := own or shared) else None
        if config and shared and shared not in config.files:
            from agentlint.config.reader import gates_in

            return config._replace(hidden=gates_in(shared, self._read_file))
        return config

    def _read(self, path: str) -> Config | None:
        from agentlint.config.reader import read

        return read(path, self._read_file)

    def _completed(self, config: Config) -> Config:
        """Whoever writes a policy means it to be checked, whatever else `select` lists."""
        if config.select and (config.policies or config.hidden):
            config = config._replace(select=(*config.select, POLICY_GROUP))
        return self._amend(config)._replace(finder=self)


def _under(own: Config, outer: Config) -> Config:
    """A nearer file replaces every setting but the policy, from which a folder cannot free itself by having one."""
    if not outer.policies:
        return own
    # A policy may name the tools and keys that its own file makes known.
    known = {kind: own.known.get(kind, frozenset()) | outer.known.get(kind, frozenset()) for kind in ("tools", "keys")}
    return own._replace(
        policies=(*outer.policies, *own.policies),
        known={**own.known, **known},
        is_imposed=own.is_imposed or outer.is_imposed,
    )
