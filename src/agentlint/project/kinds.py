"""What agentlint must know of a kind of file. Each host has a table of these, which everything else reads."""

from typing import Literal


class FileKind:
    """One row of a host's table. It is plain data, so that a table can be read without importing any model."""

    def __init__(
        self,
        name: str,
        syntax: Literal["frontmatter", "json", "toml", "text"],
        schema: str | None = None,
        *,
        in_project: tuple[str, ...] = (),
        in_plugin: tuple[str, ...] = (),
        anywhere: tuple[str, ...] = (),
        checks: tuple[str, ...] = (),
        loss: str = "it is not read",
        max_bytes: int | None = None,
        is_prompt: bool = False,
        may_name_scripts: bool = False,
        may_import: bool = False,
        can_be_forced: bool = True,
    ) -> None:
        self.name = name
        """What `--as` and messages call it."""
        self.syntax = syntax
        self.schema = schema
        """The schema in `schemas/` for its data, which in Markdown is the header."""
        self.in_project = in_project
        """Where it lies in a project. `*` stands for one folder's name, and a final `/` for a searched folder."""
        self.in_plugin = in_plugin
        """Where it lies in a plugin, unless the manifest says otherwise."""
        self.anywhere = anywhere
        """The names under which it is worth a look in any folder, if only as a near miss."""
        self.checks = checks
        """The modules whose rules judge it. Their functions `subjects(document)` give what the rules visit."""
        self.loss = loss
        """What it costs when the file gives no data, as a clause."""
        self.max_bytes = max_bytes
        """The host skips a larger file."""
        self.is_prompt = is_prompt
        """Whether its text reaches the model."""
        self.may_name_scripts = may_name_scripts
        self.may_import = may_import
        """Whether it can bring in other Markdown files, in which its rules then report."""
        self.can_be_forced = can_be_forced
        """Whether `--as` offers it. Some kinds make no sense away from their place."""

    @property
    def has_header(self) -> bool:
        return self.syntax == "frontmatter"

    def __repr__(self) -> str:
        return self.name


STRAY = FileKind("stray", "text", can_be_forced=False)
"""A file in a place that its host does not read, though it looks meant for that host."""
