"""What agentlint must know of a kind of file. Each host has a table of these, which everything else reads."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, eq=False, repr=False)
class FileKind:
    """One row of a host's table. It is plain data, so that a table can be read without importing any model."""

    name: str
    """What `--as` and messages call it."""
    syntax: Literal["frontmatter", "json", "toml", "text"]
    schema: str | None = None
    """The schema in `schemas/` for its data, which in Markdown is the header."""
    in_project: tuple[str, ...] = ()
    """Where it lies in a project. `*` stands for one folder's name, and a final `/` for a folder that is searched."""
    in_plugin: tuple[str, ...] = ()
    """Where it lies in a plugin, unless the manifest says otherwise."""
    anywhere: tuple[str, ...] = ()
    """The names under which it is worth a look in any folder, if only as a near miss."""
    checks: tuple[str, ...] = ()
    """The modules whose rules judge it. Their functions `subjects(document)` give what the rules visit."""
    loss: str = "it is not read"
    """What it costs when the file gives no data, as a clause."""
    max_bytes: int | None = None
    """The host skips a larger file."""
    is_prompt: bool = False
    """Whether its text reaches the model."""
    may_name_scripts: bool = False
    may_import: bool = False
    """Whether it can bring in other Markdown files, in which its rules then report."""
    can_be_forced: bool = True
    """Whether `--as` offers it. Some kinds make no sense away from their place."""

    @property
    def has_header(self) -> bool:
        return self.syntax == "frontmatter"

    def __repr__(self) -> str:
        return self.name


STRAY = FileKind("stray", "text", can_be_forced=False)
"""A file in a place that its host does not read, though it looks meant for that host."""
