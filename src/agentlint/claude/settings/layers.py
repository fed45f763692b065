"""The settings files of a session that starts in a project, in every layer."""

from agentlint.claude import kinds
from agentlint.claude.layout.projects import Project
from agentlint.claude.settings.settings import Layer, Settings
from agentlint.claude.user import places
from agentlint.claude.user.folders import managed_scope, user_scope
from agentlint.project.document import Document
from agentlint.project.workspace import Workspace


def starting_project(workspace: Workspace, folder: str) -> Project:
    """The nearest project at or above a folder, or else the folder itself."""
    around = reversed(workspace.context(folder).scopes)
    found = next((scope for scope in around if isinstance(scope, Project)), None)
    return found or Project(workspace, folder, folder, workspace.host_of(kinds.SETTINGS))


def settings_files(project: Project, flagged: str | None = None, *, with_user: bool) -> list[Settings]:
    """The strongest first. `flagged` is the file given with `--settings`."""
    workspace = project.workspace
    wanted: list[tuple[Layer, str | None]] = [
        ("flag", flagged),
        ("local", f"{project.claude_folder}/settings.local.json"),
    ]
    if (top := places.git_root(workspace, project.root)) not in (None, project.root):
        wanted.append(("local", f"{top}/.claude/settings.local.json"))
    if not project.is_private:
        wanted.append(("project", f"{project.claude_folder}/settings.json"))
    if with_user:
        managed: list[tuple[Layer, str | None]] = [("managed", path) for path in _managed_files(workspace)]
        wanted = [*managed, *wanted, ("user", f"{places.user_places(workspace).folder}/settings.json")]
    files = []
    for layer, path in wanted:
        if path and workspace.files.entry(path):
            outer = user_scope(workspace) if layer == "user" else managed_scope(workspace)
            scope = project if layer in ("project", "local") else outer
            files.append(Settings(Document(kinds.SETTINGS, path, scope), layer))
    return files


def _managed_files(workspace: Workspace) -> list[str]:
    folder = places.managed_folder()
    extras = sorted(name for name in workspace.files.entries(f"{folder}/managed-settings.d") if name.endswith(".json"))
    return [*(f"{folder}/managed-settings.d/{name}" for name in reversed(extras)), f"{folder}/managed-settings.json"]
