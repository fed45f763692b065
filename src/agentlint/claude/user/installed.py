"""Which installed plugins load, and which copy of each. Most of `plugins/` does not, so that is never scanned."""

import os
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from agentlint import paths
from agentlint.claude import kinds
from agentlint.claude.layout.plugins import Listing, Plugin
from agentlint.claude.plugins import plugin as plugin_model
from agentlint.claude.plugins.dependencies import is_outside, name_and_marketplace
from agentlint.claude.settings.merged import MergedSettings
from agentlint.claude.user.places import main_checkout, user_places
from agentlint.claude.user.plugin_scopes import EnabledPlugin, KnownMarketplace, SkillsFolderPlugin
from agentlint.claude.user.state import user_state
from agentlint.finding import code
from agentlint.project.files import FOLDER
from agentlint.project.scope import Scope
from agentlint.source import Source
from agentlint.spelling import slip_for
from agentlint.syntax.json import read_json
from agentlint.syntax.node import Node

NOT_ENABLED = "no settings file enables it"
SKILLS_FOLDER = "skills-dir"
"""The marketplace's name for a plugin that lies in a `skills` folder."""


class PluginState(NamedTuple):
    """One plugin that is installed, or that a settings file names."""

    key: str
    """`NAME@MARKETPLACE`."""
    switch: Node | None
    """Its entry of `enabledPlugins` in the strongest file that has one."""
    plugin: Plugin | None = None
    absence: str = ""
    """Why it does not load. Empty if it does."""
    remedy: str = ""
    meant: str | None = None
    """The key that it nearly is."""
    is_certain: bool = True
    """False where Claude Code may install it by itself as it starts."""

    @property
    def is_wanted(self) -> bool:
        return self.switch is not None and bool(self.switch.value)


class Installation:
    """The plugins of a session that starts in `project`."""

    def __init__(self, project: Scope, settings: MergedSettings) -> None:
        self._workspace = project.workspace
        self._project = project
        self._settings = settings
        self._places = user_places(project.workspace)
        self._markets: dict[str, KnownMarketplace | None] = {}

    @cached_property
    def states(self) -> list[PluginState]:
        """In the order in which they load."""
        keys = dict.fromkeys((*self._switches, *(entry.key for entry in self._records.entries)))
        found = [self._state(key) for key in keys if not key.endswith(f"@{SKILLS_FOLDER}")]
        found += self._in_skills_folders(
            {state.key.partition("@")[0] for state in found if state.plugin and state.switch}
        )
        return _with_dependencies(found)

    @cached_property
    def _switches(self) -> dict[str, Node]:
        return {
            entry.key: entry for each in reversed(self._settings.values("enabledPlugins")) for entry in each.entries
        }

    @cached_property
    def _records(self) -> Node:
        return self._json("installed_plugins.json")["plugins"]

    @cached_property
    def _known(self) -> Node:
        return self._json("known_marketplaces.json")

    def _json(self, name: str) -> Node:
        source = self._workspace.source(f"{self._places.plugins}/{name}")
        return read_json(source or Source(name, b"")).root

    def _damage(self, records: Node) -> str | None:
        """Why a file of records, which exists, cannot be read."""
        path, fault = records.tree.source.path, records.tree.fault
        if not (fault and paths.is_within(path, self._places.plugins)):
            return None
        return f"{code(paths.name(path))} is damaged at line {fault.span.line}"

    def _market(self, name: str) -> KnownMarketplace | None:
        if name not in self._markets:
            known = self._known[name]
            declared = self._settings.value("extraKnownMarketplaces", name)
            source = known["source"] if known or not declared else declared["source"]
            is_local = source["source"].text in ("directory", "file")
            location = known["installLocation"].text or (source["path"].text if is_local else None)
            self._markets[name] = (
                KnownMarketplace(self._workspace, self._located(location), loads_in_place=is_local)
                if location
                else None
            )
        return self._markets[name]

    def _located(self, written: str) -> str:
        """A path that was recorded under another home folder is found again under this one."""
        path = paths.absolute(os.path.join(self._project.root, os.path.expanduser(written)))
        _, marker, inner = path.rpartition("/.claude/plugins/")
        return f"{self._places.plugins}/{inner}" if marker and not self._workspace.files.kind(path) else path

    def _state(self, key: str) -> PluginState:
        state = PluginState(key, self._switches.get(key))
        name, _, market_name = key.partition("@")
        market = self._market(market_name) if market_name else None
        entry = market.entries.get(name) if market else None
        if not market and (damage := self._damage(self._known)):
            return state._replace(absence=damage, remedy="mend that file")
        if not (market and entry):
            absence, remedy = _why_unlisted(key, market)
            meant = self._meant(key, market)
            is_certain = bool(meant) or not self._may_be_added(market_name)
            return state._replace(absence=absence, remedy=remedy, meant=meant, is_certain=is_certain)
        state = self._with_copy(state, market, entry)
        if not state.switch:
            return state._replace(absence=NOT_ENABLED, remedy=f"run `claude plugin enable {key}`")
        if state.switch.value is not True:
            is_list = state.switch.is_list
            absence = "a list of versions does not enable it" if is_list else "it is disabled"
            return state._replace(absence=absence, remedy="write `true`", is_certain=True)
        refusal = plugin_model.refusal(state.plugin) if state.plugin else None
        return state._replace(absence=refusal, remedy="ask its author to mend it") if refusal else state

    def _may_be_added(self, market_name: str) -> bool:
        """Whether a settings file declares a marketplace that Claude Code has yet to fetch."""
        return not self._market(market_name) and bool(self._settings.value("extraKnownMarketplaces", market_name))

    def _meant(self, key: str, market: KnownMarketplace | None) -> str | None:
        if self._records[key]:
            return None
        name, _, market_name = key.partition("@")
        installed = [entry.key for entry in self._records.entries]
        listed = [f"{each}@{market_name}" for each in market.entries] if market else []
        # With no marketplace, or a version in its place, the name alone says which one was meant.
        lacks_market = not market_name[:1].isalpha()
        same_name = (each for each in installed if lacks_market and each.partition("@")[0] == name.strip())
        return slip_for(key, [*installed, *listed]) or next(same_name, None)

    def _with_copy(self, state: PluginState, market: KnownMarketplace, entry: Node) -> PluginState:
        install = f"run `claude plugin install {state.key}`"
        folder = market.folder_of(entry) if market.loads_in_place else None
        record = None if folder else next(filter(self._applies, self._records[state.key].one_or_many), None)
        if record and (written := record["installPath"].text):
            folder = self._located(written)
        if not folder:
            by_user = any(
                file.layer not in ("project", "local") and file.get("enabledPlugins", state.key).value is True
                for file in self._settings.files
            )
            absence = self._damage(self._records) or "it is not installed for this project"
            return state._replace(absence=absence, remedy=install, is_certain=not by_user)
        if self._workspace.files.kind(folder) != FOLDER:
            return state._replace(absence="its folder is gone", remedy=install)
        plugin = EnabledPlugin(
            self._workspace, folder, [Listing(market, entry)], record and record["entryDeclarations"]
        )
        market.copies[entry.pointer] = plugin
        return state._replace(plugin=plugin)

    def _applies(self, record: Node) -> bool:
        if record["scope"].text not in ("project", "local"):
            return True
        recorded, here = record["projectPath"].text, self._project.root
        if not recorded:
            return False
        there = paths.absolute(recorded)
        return there == here or main_checkout(self._workspace, there) == main_checkout(self._workspace, here)

    def _in_skills_folders(self, installed: set[str]) -> Iterator[PluginState]:
        """A folder with a manifest is a plugin. An installed one of its name hides it, even if that is disabled."""
        files, taken = self._workspace.files, dict.fromkeys(installed, "an installed plugin")
        users, projects = f"{self._places.folder}/skills", f"{self._project.root}/.claude/skills"
        for skills in dict.fromkeys((users, projects)):
            for name in sorted(files.entries(skills)):
                if not files.entry(f"{skills}/{name}/{kinds.PLUGIN.in_plugin[0]}"):
                    continue
                plugin = SkillsFolderPlugin(self._workspace, f"{skills}/{name}", [])
                key = f"{plugin.name}@{SKILLS_FOLDER}"
                state = PluginState(key, self._switches.get(key), plugin)
                if skills != users and not user_state(self._workspace).trusts(self._project.root):
                    yield state._replace(absence="the project is not trusted yet", remedy="accept the trust dialog")
                elif plugin.name in taken:
                    yield state._replace(absence=f"{taken[plugin.name]} has its name", remedy="rename it")
                else:
                    taken[plugin.name] = "a plugin in the user's skills folder"
                    is_off = state.switch and state.switch.value is False
                    yield state._replace(absence="it is disabled" if is_off else plugin_model.refusal(plugin) or "")


def _why_unlisted(key: str, market: KnownMarketplace | None) -> tuple[str, str]:
    """The reason and the remedy for a key that no catalog has."""
    name, _, market_name = key.partition("@")
    if market and not market.catalog.root:
        return f"the catalog of {code(market_name)} cannot be read", "run `claude plugin marketplace update`"
    if market:
        return f"{code(market_name)} lists no plugin {code(name)}", "remove the entry"
    if market_name:
        return f"no marketplace {code(market_name)} has been added", "run `claude plugin marketplace add`"
    return "its key lacks `@MARKETPLACE`", "write `NAME@MARKETPLACE`"


def _with_dependencies(states: list[PluginState]) -> list[PluginState]:
    """A plugin is dropped unless each dependency loads, and so are those that depend on it."""
    loaded = {state.key: state.plugin for state in states if state.plugin and not state.absence}
    unmet: dict[str, str] = {}
    while dropped := {key: why for key, plugin in loaded.items() if (why := _unmet(key, plugin, loaded))}:
        unmet |= dropped
        loaded = {key: plugin for key, plugin in loaded.items() if key not in dropped}
    remedy = "install and enable what it depends on"
    return [
        state._replace(absence=unmet[state.key], remedy=remedy) if state.key in unmet else state for state in states
    ]


def _unmet(key: str, plugin: Plugin, loaded: dict[str, Plugin]) -> str | None:
    for node in (item for field in plugin.field("dependencies") for item in field.items):
        name, named_market = name_and_marketplace(node)
        market = named_market or key.partition("@")[2]
        needed = loaded.get(f"{name}@{market}")
        if not needed and market == SKILLS_FOLDER:
            needed = next((each for other, each in loaded.items() if other.partition("@")[0] == name), None)
        if not needed:
            missing = f"{name}@{named_market}" if named_market else name
            return f"it depends on {code(missing)}, which does not load"
        version, wanted = next((each.text for each in needed.field("version")), None), node["version"].text
        if version and wanted and is_outside(version, wanted):
            return f"it needs {code(name)} {code(wanted)}, and {code(version)} is installed"
    return None
