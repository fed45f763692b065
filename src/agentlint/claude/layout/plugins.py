"""A plugin, for Claude Code or for another host, and the paths that its manifest names."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from agentlint import paths
from agentlint.claude import facts, kinds
from agentlint.claude.layout import definitions
from agentlint.claude.layout.near_misses import strays
from agentlint.project.document import Document, Excuse, Stray
from agentlint.project.files import FOLDER
from agentlint.project.host import Host
from agentlint.project.kinds import FileKind
from agentlint.project.scope import Scope
from agentlint.project.workspace import Site
from agentlint.syntax.node import Node

JSON_FIELDS = {"hooks": kinds.HOOKS, "mcpServers": kinds.MCP, "lspServers": kinds.LSP}
"""The fields that name more files of a kind."""
REPLACING_FIELDS = {"agents": kinds.AGENT, "commands": kinds.COMMAND}
"""The fields that switch their default folder off."""
_OTHER_REPLACING_FIELDS = {"outputStyles": kinds.OUTPUT_STYLE, "workflows": kinds.WORKFLOW}


class Declared(NamedTuple):
    """A path in a manifest. `path` is None if it leaves the plugin, and `kind` if nothing is there."""

    node: Node
    path: str | None
    kind: str | None


class AnyPlugin(Scope):
    is_collection = False
    is_plugin = True

    def declared(self, field: Node) -> list[Declared]:
        """The paths in a field. One that lacks its `./` is followed too, so that what it names is still checked."""
        nodes = [entry["source"] for entry in field.entries] if field.key == "commands" and field.is_map else []
        found = []
        for node in nodes or field.one_or_many:
            if node.text is not None:
                path = paths.join(self.root, node.text.removeprefix("${CLAUDE_PLUGIN_ROOT}/"))
                is_inside = paths.is_within(path, self.root) and not node.text.startswith("/")
                found.append(Declared(node, path, self.files.kind(path)) if is_inside else Declared(node, None, None))
        return found

    def _existing(self, *fields: Node) -> list[str]:
        return [found.path for field in fields for found in self.declared(field) if found.path and found.kind]

    def _json_files(self, kind: FileKind, *fields: Node) -> Iterator[Document]:
        yield from self.at_place(kind, kind.in_plugin[0])
        yield from (Document(kind, path, self) for path in self._existing(*fields) if path.endswith(".json"))

    @cached_property
    def documents(self) -> list[Document]:
        """A file that is both named and found by default loads once."""
        unique: dict[tuple[FileKind, str], Document] = {}
        for document in self._find():
            unique.setdefault((document.kind, document.path), document)
        return list(unique.values())


class Plugin(AnyPlugin):
    """Claude Code's plugin. `entries` are the marketplace entries whose source is this folder."""

    is_enabled = False
    """Whether a user's settings are known to switch it on."""

    def __init__(self, site: Site, host: Host, entries: "list[Listing]") -> None:
        super().__init__(site.workspace, site.folder, site.boundary, host)
        self.entries = entries
        self.manifest = next(self.at_place(kinds.PLUGIN, kinds.PLUGIN.in_plugin[0]), None)

    @cached_property
    def name(self) -> str:
        """The namespace of its agents, skills and servers."""
        names = (node.text for node in self.field("name"))
        return next((name for name in names if name), paths.name(self.root))

    def field(self, *pointer: str) -> list[Node]:
        """A field, as the manifest and then the marketplace entries give it."""
        roots = ([self.manifest.root] if self.manifest else []) + [entry.node for entry in self.entries]
        return [node for root in roots if (node := root.at(pointer))]

    def replaces(self, field: str) -> bool:
        """Whether the manifest switches a default folder off. A marketplace entry only adds."""
        return bool(self.manifest and self.manifest.root[field])

    @property
    def delivers_something(self) -> bool:
        """Whether it has or declares any component."""
        known = facts.load("plugins")
        return (
            any(each is not self.manifest and not isinstance(each, Stray) for each in self.documents)
            or not self.files.entries(self.root).keys().isdisjoint(known["other_components"])
            or any(node.value for field in known["component_fields"] for node in self.field(field))
        )

    def excuse(self, document: Document) -> Excuse | None:
        from agentlint.claude.layout.excuses import excuse_for

        if not isinstance(document, Stray):
            return None
        excuse = excuse_for(document)
        if excuse and excuse.is_certain:
            return excuse
        return self._left_off_the_list(document) or excuse

    def skips_link(self, path: str) -> bool:
        """Installing from git replaces a link to elsewhere in the marketplace with a copy, which loads."""
        target = self.files.real(path)
        is_shared = any(paths.is_within(target, self.files.real(entry.scope.root)) for entry in self.entries)
        return not is_shared or paths.is_within(target, self.files.real(self.root))

    def _left_off_the_list(self, stray: Stray) -> Excuse | None:
        """An author who lists some of the folders in `skills/` knows that the others do not load."""
        if not self._listed_in_skills or stray.name != "SKILL.md" or not stray.path.startswith(f"{self.root}/skills/"):
            return None
        category = paths.parent(paths.parent(stray.path))
        if paths.within_any(self._listed_in_skills)(category):
            return None  # It lies too deep in a folder that is listed.
        is_forgotten = category in self._listed_in_skills.values()
        reason = "this skill does not load, since the `skills` list leaves it out"
        return Excuse(stray, reason, not is_forgotten, "if it is meant to ship, add its folder to the list")

    @cached_property
    def _listed_in_skills(self) -> dict[str, str]:
        """Each folder within `skills/` that the `skills` field lists, with its parent."""
        listed = self._existing(*self.field("skills"))
        return {path: paths.parent(path) for path in listed if path.startswith(f"{self.root}/skills/")}

    def _find(self) -> Iterator[Document]:
        if self.manifest:
            yield self.manifest
        for folder in (self.root, f"{self.root}/.claude-plugin", f"{self.root}/hooks"):
            if self.files.listing_error(folder):
                yield Document(kinds.HOOKS, folder, self)
        for field, kind in (REPLACING_FIELDS | _OTHER_REPLACING_FIELDS).items():
            if not self.replaces(field):
                yield from definitions.at_place(self, kind, kind.in_plugin[0])
            for path in self._existing(*self.field(field)):
                is_folder = self.files.kind(path) == FOLDER
                yield from definitions.search(self, kind, path) if is_folder else [Document(kind, path, self)]
        yield from self._skills()
        for field, kind in JSON_FIELDS.items():
            yield from self._json_files(kind, *([self.manifest.root[field]] if self.manifest else []))
        if self.entries and not self.manifest:
            yield from self._json_files(kinds.MCP, *self.field("mcpServers"))
        monitors = (*self.field("experimental", "monitors"), *self.field("monitors"))
        yield from self._json_files(kinds.MONITORS, *monitors)
        yield from strays(self, "plugin")

    def _skills(self) -> Iterator[Document]:
        default, listed = f"{self.root}/skills", self._existing(*self.field("skills"))
        # Entries that share the marketplace's root each get only the skills that they list.
        shares_root = all(entry.scope.root == self.root and entry.node["skills"] for entry in self.entries)
        is_narrowed = listed and shares_root and not self.manifest
        unlisted = [] if is_narrowed else [default if self.files.entry(default) else self.root]
        for folder in dict.fromkeys(unlisted + listed):
            if "SKILL.md" in self.files.entries(folder):
                yield Document(kinds.SKILL, f"{folder}/SKILL.md", self, paths.parent(folder))
            elif folder != self.root or folder in listed:
                found = definitions.skills(self, folder)
                yield from (skill for skill in found if folder != self.root or skill.kind is kinds.SKILL)


class Listing(NamedTuple):
    """An entry of a marketplace."""

    scope: "Marketplace"
    node: Node


class Marketplace(Scope):
    is_collection = False

    def __init__(self, site: Site, host: Host) -> None:
        super().__init__(site.workspace, site.folder, site.boundary, host)
        self.catalog = Document(kinds.MARKETPLACE, f"{site.folder}/.claude-plugin/marketplace.json", self)

    def folder_of(self, entry: Node) -> str | None:
        """Where a local source points, whether or not it is spelled as it must be. None for any other source."""
        source, plugin_root = entry["source"].text, self.catalog.root["metadata"]["pluginRoot"].text
        if not source or ":" in source:
            return None
        is_bare = plugin_root and "/" not in source and source != "."
        folder = paths.join(self.root, f"{plugin_root}/{source}" if is_bare else source)
        return folder if paths.is_within(folder, self.root) else None

    def plugin_of(self, entry: Node) -> Plugin | None:
        """None for a remote source, or a folder that is not there."""
        folder = self.folder_of(entry)
        scopes = self.workspace.scopes_at(folder) if folder and self.files.kind(folder) == FOLDER else []
        return next((scope for scope in scopes if isinstance(scope, Plugin)), None)

    @cached_property
    def listings(self) -> dict[str, list[Listing]]:
        """The local entries, by folder."""
        by_folder: dict[str, list[Listing]] = {}
        for entry in self.catalog.root["plugins"].items:
            if folder := self.folder_of(entry):
                by_folder.setdefault(folder, []).append(Listing(self, entry))
        return by_folder

    @property
    def listed_folders(self) -> Collection[str]:
        return self.listings

    def _find(self) -> Iterator[Document]:
        yield self.catalog
