"""agentlint's own settings. Rule ids are plain strings here; the engine checks them."""

from collections.abc import Mapping
from typing import NamedTuple

from agentlint.syntax.globs import Paths


class Config(NamedTuple):
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[Paths, ...] = ()
    known: Mapping[str, frozenset[str]] = {}
    """Names that the user adds to the open lists: `tools`, `models`, `events` and `keys`."""

    def excludes(self, path: str) -> bool:
        """A folder's path ends in `/`."""
        return any(paths.cover(path) for paths in self.exclude)
