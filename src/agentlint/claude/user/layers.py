"""What a session has beyond its project's own files."""

from collections.abc import Sequence
from functools import cached_property

from agentlint import paths
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.mcp.servers import Server
from agentlint.claude.session.offers import Offer
from agentlint.claude.settings.merged import MergedSettings
from agentlint.claude.user import places
from agentlint.claude.user.folders import managed_scope, parent_scope, user_scope
from agentlint.claude.user.installed import Installation, PluginState
from agentlint.claude.user.servers import server_offers
from agentlint.project.scope import Scope


class UserLayers:
    """`given` are the plugins that are loaded from a folder, as by `--plugin-dir`."""

    def __init__(self, project: Scope, settings: MergedSettings, given: Sequence[Plugin] = ()) -> None:
        self.project = project
        self.folder = places.user_places(project.workspace).folder
        self._settings = settings
        self._given = given

    @cached_property
    def plugin_states(self) -> list[PluginState]:
        names = {plugin.name for plugin in self._given}
        return [
            state._replace(absence="a plugin that is loaded from a folder has its name")
            if state.plugin and state.plugin.name in names and not state.absence
            else state
            for state in Installation(self.project, self._settings).states
        ]

    @cached_property
    def installed(self) -> list[Plugin]:
        """Those that load."""
        return [state.plugin for state in self.plugin_states if state.plugin and not state.absence]

    @cached_property
    def scopes(self) -> list[Scope]:
        """The folders above the project, the nearest first; the plugins; and the user's and the managed folder."""
        workspace, root = self.project.workspace, self.project.root
        found: list[Scope] = []
        # Without a repository, the search goes on up to the home folder.
        for folder in paths.upwards(root):
            if folder == workspace.home:
                break
            entries = workspace.files.entries(folder)
            if folder != root and ".claude" in entries and f"{folder}/.claude" != self.folder:
                found.append(parent_scope(workspace, folder))
            if ".git" in entries:
                break
        found += self.installed
        if not self.project.is_private:
            found.append(user_scope(workspace))
        return [*found, managed_scope(workspace)]

    @cached_property
    def server_offers(self) -> list[Offer[Server]]:
        return server_offers(self.project, [*self._given, *self.installed], self._settings)
