"""A manifest that lies where Claude Code does not read it: what the plugin loses by that, and how to move it safely."""

from functools import cached_property

from agentlint import paths
from agentlint.claude import facts, kinds
from agentlint.claude.layout.plugins import Plugin
from agentlint.finding import code, series
from agentlint.project.document import Stray
from agentlint.schemas import load
from agentlint.schemas.validation import violations
from agentlint.syntax.json import read_json
from agentlint.syntax.node import Node


class UnreadManifest:
    def __init__(self, plugin: Plugin, stray: Stray) -> None:
        self._plugin = plugin
        self._stray = stray
        self._root = read_json(stray.source).root

    @cached_property
    def lost_fields(self) -> list[str] | None:
        """The fields that would change what loads. None if the file does not parse."""
        harmless = {*facts.load("plugins")["descriptive"], "version"}
        working = load("plugin")["properties"].keys() - harmless
        fields = (field for field in self._root.entries if field.key in working and field.value)
        return [field.key for field in fields if not self._is_in_effect(field)] if self._root else None

    def _is_in_effect(self, field: Node) -> bool:
        plugin = self._plugin
        if field.key == "name":
            return bool(plugin.entries) or field.text == plugin.name
        if any(given.value == field.value for given in plugin.field(field.key)):
            return True
        declared = plugin.declared(field)
        is_all_paths = bool(declared) and len(declared) == len(field.one_or_many)
        return is_all_paths and all(not each.kind or each.path in self._loaded for each in declared)

    @cached_property
    def _loaded(self) -> set[str]:
        """The paths that a manifest could name to no effect."""
        plugin = self._plugin
        files = {each.path for each in plugin.documents if not isinstance(each, Stray)}
        defaults = (f"{plugin.root}/{name}" for name in ("agents", "commands", "skills"))
        return {*files, *map(paths.parent, files), *defaults}

    @property
    def named_paths(self) -> list[str]:
        return [
            each.path for key in self.lost_fields or () for each in self._plugin.declared(self._root[key]) if each.path
        ]

    @property
    def remedy(self) -> str:
        """Moving it alone could stop what works: the entry's servers, or the whole plugin."""
        steps = []
        faults = (each for each in violations(self._root, kinds.PLUGIN.name) if not each.is_lenient)
        if refused := dict.fromkeys(code(str(each.node.pointer[0])) for each in faults if each.node.pointer):
            steps.append(f"correct {series(refused, limit=3)}, for which Claude Code would refuse the plugin")
        entries = [listing.node for listing in self._plugin.entries]
        if servers := [key for key in ("mcpServers", "lspServers") if any(entry[key] for entry in entries)]:
            steps.append(f"add the marketplace entry's {series(map(code, servers))}, which a manifest switches off")
        if any(entry["strict"].value is False for entry in entries):
            steps.append("remove `strict: false` from the marketplace entry")
        return f"{'; '.join(steps)}; then {self._stray.remedy}" if steps else self._stray.remedy
