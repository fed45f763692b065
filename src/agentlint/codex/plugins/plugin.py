"""A plugin for Codex, and its manifest. Its skills, hooks and servers are in Claude Code's formats."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from agentlint.agent_files.folders import DESCRIBES_AGENT
from agentlint.claude import kinds as claude_kinds
from agentlint.claude.layout import definitions
from agentlint.claude.layout.plugins import JSON_FIELDS, AnyPlugin, Declared, Plugin
from agentlint.codex import kinds
from agentlint.project.document import Document, Stray
from agentlint.project.host import Host
from agentlint.project.kinds import STRAY
from agentlint.project.scope import is_readme
from agentlint.project.workspace import Site
from agentlint.schemas.validation import Violation, violations
from agentlint.syntax.node import Node


class CodexPlugin(AnyPlugin):
    """No claim about Claude Code holds for its components. Enact's plugins differ only in these attributes."""

    manifest_kind = kinds.MANIFEST
    definition_fields: ClassVar = {"commands": claude_kinds.COMMAND, "skills": claude_kinds.SKILL}
    misplaced: tuple[str, ...] = ("skills/", "hooks/", "hooks.json", ".mcp.json", ".app.json")
    """The components that people put in the manifest's folder."""

    def __init__(self, site: Site, host: Host) -> None:
        super().__init__(site.workspace, site.folder, site.boundary, host)
        self.manifest = Document(self.manifest_kind, f"{site.folder}/{self.manifest_kind.in_plugin[0]}", self)

    @property
    def is_claudes_too(self) -> bool:
        return any(isinstance(scope, Plugin) for scope in self.workspace.scopes_at(self.root))

    def _find(self) -> Iterator[Document]:
        root = self.manifest.root
        yield self.manifest
        yield from self._json_files(kinds.APPS, root["apps"])
        for field in ("hooks", "mcpServers"):
            yield from self._json_files(JSON_FIELDS[field], root[field])
        if not self.is_claudes_too:
            for field, kind in self.definition_fields.items():
                for folder in self._existing(root[field]) or [f"{self.root}/{field}"]:
                    yield from (each for each in definitions.search(self, kind, folder) if each.kind is not STRAY)
            if "agents" not in self.definition_fields and ".claude-plugin" not in self.files.entries(self.root):
                yield from self._idle_agents()
        yield from self._misplaced_components()

    def _idle_agents(self) -> Iterator[Stray]:
        why, remedy = "a Codex plugin cannot add agents", "make it a skill, or have users copy it to `.codex/agents/`"
        for path in self.below(f"{self.root}/agents"):
            if path.endswith((".md", ".toml")):
                yield Stray(path, self, "plugin agent", why, remedy, DESCRIBES_AGENT)

    def _misplaced_components(self) -> Iterator[Stray]:
        folder = self.manifest_kind.in_plugin[0].partition("/")[0]
        remedy = f"move it beside `{folder}/`, to the plugin's root"
        for place in (f"{folder}/{name}" for name in self.misplaced):
            for path in self.below(f"{self.root}/{place}".rstrip("/")):
                if path.endswith((".md", ".json")) and not is_readme(path):
                    yield Stray(path, self, "component", f"{self.host.title} does not read `{place}`", remedy)


class PluginManifest:
    """The manifest of a plugin for Codex or Enact."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.root = document.root
        self.host_title = document.scope.workspace.host_of(document.kind).title
        self.plugin = document.scope if isinstance(document.scope, CodexPlugin) else None

    @cached_property
    def violations(self) -> list[Violation]:
        return violations(self.root, str(self.document.kind.schema))

    @property
    def pictures(self) -> list[Node]:
        return [self.root["interface"][key] for key in ("logo", "logoDark", "composerIcon", "screenshots")]

    @property
    def paths(self) -> list[Declared]:
        if not self.plugin:
            return []
        fields = [self.root[key] for key in ("skills", "commands", "hooks", "mcpServers", "apps")] + self.pictures
        fields = [field for field in fields if field and not any(each.is_under(field) for each in self.violations)]
        return [found for field in fields for found in self.plugin.declared(field) if "://" not in str(found.node.text)]
