"""What a session's settings files add up to. A file that is skipped, and a key that is ignored, count for nothing."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from agentlint.claude import kinds
from agentlint.claude.layout.projects import Project
from agentlint.claude.permissions.policy import PermissionEntry, mode_named
from agentlint.claude.settings.settings import Settings, settings_of
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.project.workspace import Workspace
from agentlint.syntax.node import Node


class StartingMode(NamedTuple):
    name: str
    node: Node | None
    """The `defaultMode` that sets it. None for a flag, or where nothing does."""


class MergedSettings:
    """`files` has the strongest first. `flag_rules` come from `--allowed-tools` and `--disallowed-tools`."""

    def __init__(self, files: Sequence[Settings], flag_rules: Sequence[PermissionEntry] = ()) -> None:
        self.files = files
        self._flag_rules = flag_rules

    def values(self, *keys: str) -> list[Node]:
        """What each file that counts says, the strongest first."""
        return [node for file in self.files if file.root.at(keys) and (node := file.get(*keys))]

    def value(self, *keys: str) -> Node | None:
        """What the strongest file says, for a key whose values replace one another."""
        return next(iter(self.values(*keys)), None)

    def is_on(self, *keys: str, default: bool = False) -> bool:
        node = self.value(*keys)
        return bool(node.value) if node else default

    def beside(self, document: Document) -> list[Settings]:
        """The other files that load, the weakest first."""
        return [file for file in reversed(self.files) if file.document.path != document.path and not file.refusal]

    def starting_mode(self, flag: str | None = None) -> StartingMode:
        """A project's `bypassPermissions` or `auto` is ignored, and takes the other project file's mode with it."""
        files = [file for file in self.files if file.root["permissions"]["defaultMode"] and not file.refusal]
        if files and not files[0].get("permissions", "defaultMode"):
            files = [file for file in files if file.layer == "user"]
        is_disabled = {
            "bypassPermissions": self.values("permissions", "disableBypassPermissionsMode"),
            "auto": self.values("permissions", "disableAutoMode") or self.values("disableAutoMode"),
        }
        if flag and not is_disabled.get(flag):
            return StartingMode(mode_named(flag), None)
        node = files[0].get("permissions", "defaultMode") if files else None
        if node and node.text and not is_disabled.get(node.text):
            return StartingMode(mode_named(node.text), node)
        return StartingMode("default", None)

    @cached_property
    def rules(self) -> list[PermissionEntry]:
        """The permission rules in force."""
        if self.is_on("allowManagedPermissionRulesOnly"):
            managed = [entry for file in self.files if file.layer == "managed" for entry in file.entries]
            return managed + [entry for entry in self._flag_rules if entry.effect != "allow"]
        return [*(entry for file in self.files for entry in file.entries), *self._flag_rules]

    def added_directories(self, *, from_project: bool = True) -> list[str]:
        """The working directories beyond the project, as they are written."""
        files = (file for file in self.files if from_project or file.layer not in ("project", "local"))
        return [
            item.text for file in files for item in file.get("permissions", "additionalDirectories").items if item.text
        ]

    @cached_property
    def env(self) -> dict[str, Node]:
        written = ((file, entry) for file in reversed(self.files) for entry in file.root["env"].entries)
        return {entry.key: entry for file, entry in written if file.get("env", entry.key)}

    @cached_property
    def disabled_servers(self) -> set[str]:
        """The servers of `.mcp.json` that do not start. The lists add up."""
        return {item.text for names in self.values("disabledMcpjsonServers") for item in names.items if item.text}

    @cached_property
    def hooks_switch(self) -> Settings | None:
        """The file whose `disableAllHooks` is in force. None if hooks run."""
        setting = [file for file in self.files if file.root["disableAllHooks"] and file.get("disableAllHooks")]
        # A shared file can switch hooks off, but cannot switch the user's back on.
        deciding = (file for file in setting if file.layer != "project" or file.get("disableAllHooks").value)
        file = next(deciding, None)
        return file if file and file.get("disableAllHooks").value else None

    @property
    def main_agent(self) -> str | None:
        node = self.value("agent")
        return node.text if node else None


def is_in_whole_session(scope: Scope) -> bool:
    """Whether the scope is the user's own or the project of the session that `--user` asks about."""
    workspace = scope.workspace
    if workspace.session_folder is None or scope.is_plugin or scope.is_collection:
        return False
    return scope.is_private or scope.root == whole_project(workspace).root


@kept
def whole_project(workspace: Workspace) -> Project:
    from agentlint.claude.settings.layers import starting_project

    return starting_project(workspace, str(workspace.session_folder))


@kept
def _whole_settings(workspace: Workspace) -> MergedSettings:
    from agentlint.claude.settings.layers import settings_files

    return MergedSettings(settings_files(whole_project(workspace), with_user=True))


@kept
def merged_settings(scope: Scope) -> MergedSettings:
    """Those of a session that starts in the scope. Only a project has files of its own."""
    if is_in_whole_session(scope):
        return _whole_settings(scope.workspace)
    return MergedSettings([settings_of(document) for document in reversed(scope.of(kinds.SETTINGS))])


@kept
def settings_around(scope: Scope) -> list[MergedSettings]:
    """Those of each session that may use the scope's files: it can start there or in a project above."""
    return [merged_settings(outer) for outer in scope.workspace.context(scope.root).scopes if not outer.is_plugin]
