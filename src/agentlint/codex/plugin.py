"""A plugin for Codex or Enact, and its manifest. Its agents, skills, hooks and servers are in Claude Code's formats."""

from collections.abc import Iterator

from agentlint.claude import kinds as claude_kinds
from agentlint.claude.layout import definitions
from agentlint.claude.layout.near_misses import strays
from agentlint.claude.layout.plugins import JSON_FIELDS, AnyPlugin, Declared, Plugin
from agentlint.codex import kinds
from agentlint.project.document import Document
from agentlint.project.host import Host
from agentlint.project.kinds import STRAY, FileKind
from agentlint.project.workspace import Site
from agentlint.schemas.validation import violations

_DEFINITION_FIELDS = {"agents": claude_kinds.AGENT, "commands": claude_kinds.COMMAND, "skills": claude_kinds.SKILL}


def plugin_at(site: Site, host: Host, manifest: FileKind) -> list["OtherPlugin"]:
    has_manifest = site.workspace.files.entry(f"{site.folder}/{manifest.in_plugin[0]}")
    return [OtherPlugin(site, host, manifest)] if has_manifest else []


class OtherPlugin(AnyPlugin):
    """No claim about Claude Code holds for its components, so they are only checked for whether they can be read."""

    def __init__(self, site: Site, host: Host, manifest: FileKind) -> None:
        super().__init__(site.workspace, site.folder, site.boundary, host)
        self.manifest = Document(manifest, f"{site.folder}/{manifest.in_plugin[0]}", self)

    def _find(self) -> Iterator[Document]:
        root = self.manifest.root
        yield self.manifest
        yield from self._json_files(kinds.APPS, root["apps"])
        for field in ("hooks", "mcpServers"):
            yield from self._json_files(JSON_FIELDS[field], root[field])
        if not any(isinstance(scope, Plugin) for scope in self.workspace.scopes_at(self.root)):
            for field, kind in _DEFINITION_FIELDS.items():
                for folder in self._existing(root[field]) or [f"{self.root}/{field}"]:
                    yield from (each for each in definitions.search(self, kind, folder) if each.kind is not STRAY)
        yield from strays(self, self.host.name)


class OtherManifest:
    """The manifest of a plugin for Enact or Codex."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.root = document.root
        self.host = document.kind.name.title()
        self.violations = violations(self.root, document.kind.name)
        self.plugin = document.scope if isinstance(document.scope, AnyPlugin) else None

    @property
    def paths(self) -> list[Declared]:
        if not self.plugin:
            return []
        pictures = [self.root["interface"][key] for key in ("logo", "logoDark", "composerIcon", "screenshots")]
        fields = [self.root[key] for key in ("skills", "commands", "hooks", "mcpServers", "apps")] + pictures
        fields = [field for field in fields if field and not any(each.is_under(field) for each in self.violations)]
        return [found for field in fields for found in self.plugin.declared(field) if "://" not in str(found.node.text)]
