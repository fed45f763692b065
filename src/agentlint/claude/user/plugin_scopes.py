"""The marketplaces and plugins that a user has added, as scopes. Their files may lie anywhere."""

from collections.abc import Iterator
from functools import cached_property

from agentlint import paths
from agentlint.claude import kinds
from agentlint.claude.layout.plugins import Listing, Marketplace, Plugin
from agentlint.project.document import Document
from agentlint.project.files import FILE
from agentlint.project.workspace import Site, Workspace
from agentlint.syntax.node import Node, Pointer


class KnownMarketplace(Marketplace):
    """A marketplace that the user has added. Its entries stand for the copies that load, wherever those lie."""

    def __init__(self, workspace: Workspace, location: str, *, loads_in_place: bool) -> None:
        is_file = workspace.files.kind(location) == FILE
        root = paths.parent(location).removesuffix("/.claude-plugin") if is_file else location
        super().__init__(Site(workspace, root, "", None, ()), workspace.host_of(kinds.MARKETPLACE))
        if is_file:
            self.catalog = Document(kinds.MARKETPLACE, location, self)
        self.loads_in_place = loads_in_place
        self.copies: dict[Pointer, Plugin] = {}

    @cached_property
    def entries(self) -> dict[str, Node]:
        """Of two entries with one name, the first wins."""
        return {name: entry for entry in reversed(self.catalog.root["plugins"].items) if (name := entry["name"].text)}

    def plugin_of(self, entry: Node) -> Plugin | None:
        return self.copies.get(entry.pointer)


class EnabledPlugin(Plugin):
    """The copy of a plugin that a session takes. `recorded` is what its entry declared when it was installed."""

    is_enabled = True

    def __init__(self, workspace: Workspace, root: str, entries: list[Listing], recorded: Node | None = None) -> None:
        super().__init__(Site(workspace, root, "", None, ()), workspace.host_of(kinds.PLUGIN), entries)
        self._recorded = recorded

    def field(self, *pointer: str) -> list[Node]:
        if not (self._recorded and (pointer == ("skills",) or self._recorded.at(pointer))):
            return super().field(*pointer)
        roots = [self.manifest.root, self._recorded] if self.manifest else [self._recorded]
        return [node for root in roots if (node := root.at(pointer))]


class SkillsFolderPlugin(EnabledPlugin):
    """A folder with a manifest among the skills. A `SKILL.md` in its root stays the plain skill that it was."""

    def _find(self) -> Iterator[Document]:
        return (document for document in super()._find() if document.path != f"{self.root}/SKILL.md")
