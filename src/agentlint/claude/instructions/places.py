"""Finds the instruction files, which may lie in any folder, and the files that only look like them.

They make no scope of their folder, so a collection of agents with a `CLAUDE.md` is still a collection.
"""

from collections.abc import Iterator

from agentlint import paths
from agentlint.claude import kinds
from agentlint.claude.layout.projects import Project
from agentlint.project.document import Document
from agentlint.project.files import FOLDER
from agentlint.project.host import Host
from agentlint.project.scope import Scope
from agentlint.project.walk import Walk
from agentlint.project.workspace import Context, Workspace

CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
"""Any of these in a folder is read in place of AGENTS_FILES."""
AGENTS_FILES = ("AGENTS.md", ".claude/AGENTS.md")
_NAMES = kinds.INSTRUCTIONS.anywhere
# By their lower-case names, the files in a project's root that stand for one that is read.
_MISNAMED = {
    **dict.fromkeys(("claude.md", ".claude.md", "claude.markdown", "claude.mdc", "claude.md.txt"), "CLAUDE.md"),
    **dict.fromkeys(("claude.txt", "cluade.md"), "CLAUDE.md"),
    **dict.fromkeys(("claude.local.md", ".claude.local.md", "claude-local.md", "claude.md.local"), "CLAUDE.local.md"),
    **dict.fromkeys(("agents.local.md", "local.claude.md"), "CLAUDE.local.md"),
    **dict.fromkeys(("agents.md", "agent.md"), "AGENTS.md"),
}
# The same in `.claude/`, with the proper places from the project's root.
_MISPLACED = {
    **dict.fromkeys(("claude.md", "instructions.md"), ".claude/CLAUDE.md"),
    "claude.local.md": "CLAUDE.local.md",
    "rules.md": ".claude/rules/rules.md",
    **dict.fromkeys(("rule", "rules"), ".claude/rules"),
    **dict.fromkeys(("output-styles", "output_styles", "outputstyles", "output-style"), ".claude/output-styles"),
    "styles": ".claude/output-styles",
}
# Below the root a `claude.md` is mostly a page of a manual, except beside one of _MANIFESTS.
_WRONG_CASE = ("claude.md", "Claude.md", "CLAUDE.MD")
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "pom.xml", "Gemfile", "composer.json")
_LIKE_MARKDOWN = (".md", ".mdc", ".mdx", ".markdown", ".txt")


class Unread(Document):
    """A file that looks meant for the model, and that Claude Code would read if it lay at `proper`."""

    def __init__(self, path: str, scope: Scope, proper: str) -> None:
        super().__init__(kinds.UNREAD, path, scope)
        self.proper = proper


def top_of(workspace: Workspace, folder: str) -> str:
    """The repository's root. Without git, the outermost folder with a project or an instruction file."""
    top = workspace.context(folder).repository or folder
    above: str | None = top
    while above is not None:
        entries = workspace.files.entries(above)
        if any(name in entries for name in _NAMES):
            top = above
        above = paths.above(above, entries, workspace.home)
    return top


def instruction_files(walk: Walk, host: Host) -> Iterator[Document]:
    """The instruction files in a named path, apart from rules and styles, and the near misses of all three."""
    workspace, files = walk.workspace, walk.files
    top = top_of(workspace, walk.start)
    bare: dict[str, Project] = {}

    def project_of(context: Context) -> Project:
        """A folder outside any project is taken for part of one that has no settings."""
        if found := next((scope for scope in reversed(context.scopes) if isinstance(scope, Project)), None):
            return found
        root = context.repository if context.repository and ".git" in files.entries(context.repository) else top
        return bare.setdefault(root, Project(workspace, root, files.real(root), host))

    projects = {project_of(walk.context): None}
    for folder, context in (walk.folders if walk.is_folder else {walk.start: walk.context}).items():
        entries = files.entries(folder)
        if ".claude" in entries:
            projects[project_of(context)] = None
        for name in _NAMES:
            is_misplaced = name == "CLAUDE.local.md" and folder.endswith("/.claude")
            if entries.get(name, FOLDER) != FOLDER and not is_misplaced:
                yield Document(kinds.INSTRUCTIONS, f"{folder}/{name}", project_of(context))
        for name in _WRONG_CASE:
            if entries.get(name, FOLDER) != FOLDER and any(manifest in entries for manifest in _MANIFESTS):
                project = project_of(context)
                if folder not in (project.root, f"{project.root}/.claude"):
                    yield Unread(f"{folder}/{name}", project, f"{folder}/CLAUDE.md")
    for project in projects:
        yield from _unread(project)


def _unread(project: Project) -> Iterator[Unread]:
    root, files = project.root, project.files
    for name, kind in files.entries(root).items():
        if name not in _NAMES and kind != FOLDER and (proper := _MISNAMED.get(name.lower())):
            yield Unread(f"{root}/{name}", project, f"{root}/{proper}")
    for name in files.entries(f"{root}/.claude") if ".claude" in files.entries(root) else ():
        if proper := _MISPLACED.get(name.lower()):
            place = f"{root}/.claude/{name}"
            for path in project.below(place):
                if path.lower().endswith(_LIKE_MARKDOWN):
                    stem = f"{root}/{proper}{path[len(place) :]}".rpartition(".")[0]
                    if path != f"{stem}.md":
                        yield Unread(path, project, f"{stem}.md")
