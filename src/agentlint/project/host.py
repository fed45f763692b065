"""A host is a program that reads the files, such as Claude Code. This is all that the engine asks of one."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from agentlint import schemas
from agentlint.project.kinds import FileKind

if TYPE_CHECKING:
    from agentlint.capabilities.records import Holder
    from agentlint.config import Policy
    from agentlint.project.document import Document
    from agentlint.project.governed import Governed
    from agentlint.project.scope import Scope
    from agentlint.project.walk import Walk
    from agentlint.project.workspace import Site
    from agentlint.source import Source
    from agentlint.syntax.header import Header
    from agentlint.syntax.node import Tree

Known = Mapping[str, Collection[str]]
"""The names that the configuration adds to the open lists: `tools`, `models`, `events` and `keys`."""


class Host:
    """A subclass imports its model inside these methods, so a repository without its files pays nothing for it."""

    name: str
    """What JSON and the configuration call it."""
    title: str
    """What messages call it."""
    kinds: tuple[FileKind, ...]
    markers: frozenset[str]
    """The names in a folder for which `scopes` is asked about it."""
    own_folders: tuple[str, ...] = ()
    """The hidden folders that the walk enters, even where git ignores them."""
    personal_files: tuple[str, ...] = ()
    """The names of files that are meant for one person and are not shared."""
    checks: tuple[str, ...] = ()
    """As `FileKind.checks`, for every file in its scopes."""

    def scopes(self, site: "Site") -> Iterable["Scope"]:
        """The projects and plugins whose root is this folder."""
        raise NotImplementedError

    def skips(self, folder: str) -> bool:
        """Whether a folder only holds look-alikes, so that the walk leaves it alone."""
        return False

    def loose_files(self, walk: "Walk") -> Iterable["Document"]:
        """Its definitions that lie outside any scope, as in a collection that people copy from."""
        return ()

    def read(self, document: "Document", source: "Source") -> "Header | Tree":
        """Parses a file of one of its kinds as the host does."""
        from agentlint.syntax.json import read_utf8_json
        from agentlint.syntax.node import Tree

        return read_utf8_json(source) if document.kind.syntax == "json" else Tree(source)

    def installed_copies(self, home: str) -> tuple[str, ...]:
        """The folders in which it keeps other authors' files and overwrites them. Nothing there is fixed."""
        return ()

    def fault_loss(self, document: "Document") -> str:
        """What it costs that a file of one of its kinds does not parse, as a clause."""
        return document.kind.loss

    def file_schema(self, kind: FileKind) -> schemas.Schema:
        """What a whole file holds, for an editor."""
        return schemas.load(kind.schema) if kind.schema else {}

    def open_words(self, keys: Sequence[str], known: Known) -> dict[str, str]:
        """The values for a key that no schema lists, such as tools and models, each with its meaning."""
        return {}

    def kinds_under(self, policy: "Policy") -> Collection[FileKind]:
        """The kinds of file that could hold a breach of a policy, so that an unreadable one must not pass."""
        return self.kinds

    def tools_covered_by(self, name: str) -> Sequence[str]:
        """For a tool in a policy: its current name, then those with its power. Empty unless policies use its names."""
        return ()

    def check_policy(self, policy: "Policy", known: Known) -> None:
        """Raises UserError for a name in a team's policy that would bind nothing."""

    def governed(self, document: "Document") -> Iterable["Governed"]:
        """What a policy judges in a file of one of its kinds."""
        return ()

    def holders(self, documents: Sequence["Document"]) -> Iterable["Holder"]:
        """What the documents in its scopes allow."""
        return ()

    def is_refused(self, document: "Document") -> bool:
        """Whether a file that parses is dropped for what it says."""
        return False
