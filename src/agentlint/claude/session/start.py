"""Starts a session in a folder as Claude Code would, with the user's and the managed layers."""

from collections.abc import Sequence

from agentlint import UserError, paths
from agentlint.claude import kinds
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.permissions.policy import PermissionEntry
from agentlint.claude.session.session import Session
from agentlint.claude.settings.layers import settings_files, starting_project
from agentlint.claude.settings.merged import MergedSettings
from agentlint.claude.user.layers import UserLayers
from agentlint.project.files import FOLDER
from agentlint.project.workspace import Site, Workspace


def start_session(
    workspace: Workspace,
    folder: str,
    flagged: str | None = None,
    rules: Sequence[PermissionEntry] = (),
    *,
    plugin_folders: Sequence[str] = (),
    with_user: bool = True,
) -> Session:
    """It starts in the nearest project at or above `folder`.

    `flagged`, `rules` and `plugin_folders` are as on Claude Code's command line. A plugin around `folder` loads too.
    """
    project = starting_project(workspace, folder)
    files = settings_files(project, flagged, with_user=with_user)
    if flagged:
        given = next((file for file in files if file.layer == "flag"), None)
        if cause := given.refusal if given else f"there is no file {paths.relative(flagged, folder)}":
            raise UserError(f"--settings: {cause}")
    around = reversed(workspace.context(folder).scopes)
    plugins = [plugin_at(workspace, each) for each in plugin_folders]
    plugins += (scope for scope in around if isinstance(scope, Plugin) and scope not in plugins)
    settings = MergedSettings(files, rules)
    return Session(project, settings, plugins, UserLayers(project, settings, plugins) if with_user else None)


def plugin_at(workspace: Workspace, folder: str) -> Plugin:
    """Any folder can be loaded as a plugin, even without a manifest."""
    if workspace.files.kind(folder) != FOLDER:
        raise UserError(f"{paths.relative(folder, paths.absolute('.'))}: a plugin must be a folder")
    site = Site(workspace, folder, workspace.files.real(workspace.context(folder).repository or folder), None, ())
    found = (scope for scope in workspace.scopes_at(folder) if isinstance(scope, Plugin))
    return next(found, None) or Plugin(site, workspace.host_of(kinds.PLUGIN), [])
