"""Starts a session in a folder as Claude Code would, with the user's and the managed layers."""

import sys
from collections.abc import Sequence

from agentlint import UserError, paths
from agentlint.claude import facts, kinds
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.layout.projects import Project
from agentlint.claude.permissions.policy import PermissionEntry
from agentlint.claude.session.session import Session
from agentlint.claude.settings.merged import MergedSettings
from agentlint.claude.settings.settings import Layer, Settings
from agentlint.project.document import Document
from agentlint.project.files import FOLDER
from agentlint.project.scope import Scope
from agentlint.project.workspace import Site, Workspace


def managed_files(workspace: Workspace) -> list[str]:
    folders = facts.load("settings")["managed_folder"]
    folder = folders.get(sys.platform, folders["linux"])
    extras = sorted(name for name in workspace.files.entries(f"{folder}/managed-settings.d") if name.endswith(".json"))
    return [f"{folder}/managed-settings.json", *(f"{folder}/managed-settings.d/{name}" for name in extras)]


def start_session(
    workspace: Workspace,
    folder: str,
    flagged: str | None = None,
    rules: Sequence[PermissionEntry] = (),
    *,
    plugin_folders: Sequence[str] = (),
    with_user: bool = True,
) -> Session:
    """It starts in the nearest project at or above `folder`, its first scope.

    `flagged`, `rules` and `plugin_folders` are as on Claude Code's command line. A plugin around `folder` loads too.
    """
    host = workspace.host_of(kinds.SETTINGS)
    around = workspace.context(folder).scopes[::-1]
    project = next((scope for scope in around if isinstance(scope, Project)), Project(workspace, folder, folder, host))
    home = Project(workspace, workspace.home, "", host)  # The user's own files may be links to anywhere.
    places: list[tuple[Layer, str | None, Scope]] = [
        ("user", f"{home.root}/.claude/settings.json" if with_user else None, home),
        ("project", None if project.is_home else f"{project.root}/.claude/settings.json", project),
        ("local", f"{project.root}/.claude/settings.local.json", project),
        ("flag", flagged, home),
    ]
    places += [("managed", path, home) for path in managed_files(workspace) if with_user]
    files = [
        Settings(Document(kinds.SETTINGS, path, scope), layer)
        for layer, path, scope in reversed(places)
        if path and workspace.files.entry(path)
    ]
    if flagged:
        given = next((file for file in files if file.layer == "flag"), None)
        if cause := given.refusal if given else f"there is no file {paths.relative(flagged, folder)}":
            raise UserError(f"--settings: {cause}")
    plugins = [plugin_at(workspace, each) for each in plugin_folders]
    plugins += (scope for scope in around if isinstance(scope, Plugin) and scope not in plugins)
    if not with_user:
        return Session([project, *plugins], MergedSettings(files, rules))
    return Session([project, *plugins, home], MergedSettings(files, rules), f"{home.root}/.claude")


def plugin_at(workspace: Workspace, folder: str) -> Plugin:
    """Any folder can be loaded as a plugin, even without a manifest."""
    if workspace.files.kind(folder) != FOLDER:
        raise UserError(f"{paths.relative(folder, paths.absolute('.'))}: a plugin must be a folder")
    site = Site(workspace, folder, workspace.files.real(workspace.context(folder).repository or folder), None, ())
    found = (scope for scope in workspace.scopes_at(folder) if isinstance(scope, Plugin))
    return next(found, None) or Plugin(site, workspace.host_of(kinds.PLUGIN), [])
