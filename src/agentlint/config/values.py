"""What a configuration says. Rule ids are plain strings here; the engine checks them."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from agentlint.finding import Severity
from agentlint.syntax.globs import Paths

if TYPE_CHECKING:
    from agentlint.config import Finder
    from agentlint.config.setting import Setting

POLICY_GROUP = "policy"
MAX_BYTES = 1024 * 1024

ReadFile = Callable[[str], bytes]
"""Gives the bytes at a path, or raises OSError."""


class Patterns(Paths):
    """Paths that remember how they were written, so that two configurations can be compared."""

    def __init__(self, folder: str, written: Sequence[str]) -> None:
        super().__init__(folder, written)
        self.folder = folder
        self.written = tuple(written)


class Policy(NamedTuple):
    """What a team demands of the files in some paths. None demands nothing."""

    paths: Patterns | None = None
    reason: str = ""
    forbidden_tools: tuple["Setting", ...] = ()
    allowed_models: tuple[str, ...] | None = None
    allowed_modes: tuple[str, ...] | None = None
    required_fields: tuple[str, ...] = ()
    max_turns: int | None = None
    allowed_servers: tuple[str, ...] | None = None
    allowed_marketplaces: tuple[str, ...] | None = None
    own_paths: tuple["Setting", ...] = ()
    """The items of `paths`, each of which must cover something. An extended file's need not, and are left out."""

    def with_reason(self, remedy: str) -> str:
        return f"{remedy} ({self.reason})" if self.reason else remedy


class Config(NamedTuple):
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[Paths, ...] = ()
    known: Mapping[str, frozenset[str]] = {}
    """Names that the user adds to the open lists: `tools`, `models`, `events` and `keys`."""
    severities: Mapping[str, Severity] = {}
    per_path_ignores: tuple[tuple[Patterns, tuple[str, ...]], ...] = ()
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
    files: tuple[str, ...] = ()
    """That file, then those that it extends."""
    hidden: "Setting | None" = None
    """The policy or the tests in a `pyproject.toml` that the `agentlint.toml` beside it keeps from being read."""
    is_imposed: bool = False
    """Whether the policy is given from outside, by `--config` or `extends`, so that no comment excuses a breach."""
    finder: "Finder | None" = None

    def excludes(self, path: str) -> bool:
        """A folder's path ends in `/`."""
        return any(patterns.cover(path) for patterns in self.exclude)

    def at(self, path: str) -> "Config":
        """The configuration that governs a path: another one, where a nearer file takes over."""
        return self.finder.at(path) if self.finder else self
