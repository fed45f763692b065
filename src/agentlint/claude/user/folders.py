"""The folders outside the repository that a session reads. Their files may be links to anywhere."""

from agentlint.claude import kinds
from agentlint.claude.layout.projects import Project, UserFolder
from agentlint.claude.user import places
from agentlint.keeping import kept
from agentlint.project.workspace import Workspace


class ManagedFolder(Project):
    """The administrator's folder, whose `.claude/` is laid out as a project's."""


@kept
def managed_scope(workspace: Workspace) -> ManagedFolder:
    return ManagedFolder(workspace, places.managed_folder(), "", workspace.host_of(kinds.SETTINGS))


@kept
def user_scope(workspace: Workspace) -> UserFolder:
    return UserFolder(workspace, places.user_places(workspace).folder, workspace.host_of(kinds.SETTINGS))


def parent_scope(workspace: Workspace, folder: str) -> Project:
    """A folder above the project."""
    return Project(workspace, folder, "", workspace.host_of(kinds.SETTINGS))
