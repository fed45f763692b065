"""Finds the agents, skills and commands in their folders, for a project or a plugin, and the near misses among them."""

from collections.abc import Iterator

from agentlint import paths
from agentlint.claude import kinds
from agentlint.project.document import JSON_HAS_BEHAVIOUR, Document, Stray
from agentlint.project.files import FILE, LINK
from agentlint.project.kinds import FileKind
from agentlint.project.scope import Scope, is_readme

_NAMED_AND_DESCRIBED = (
    r"""\A(?s:(?=.*?^(\s{0,4}"name"|name)\s?[:=])(?=.*?^(\s{0,4}"description"|description)\s?[:=]))"""
)
_HAS_HEADER = r"(?s)\A\s*---\s.*?^description:"
_LIKE_MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")
_RESERVED_SKILL_FOLDERS = ("synced", "anthropic-skills")


def at_place(scope: Scope, kind: FileKind, place: str) -> Iterator[Document]:
    """The documents at one of the places in a kind's row."""
    if place.endswith("/") and (folder := scope.locate(place)):
        return search(scope, kind, folder[:-1])
    return scope.at_place(kind, place)


def search(scope: Scope, kind: FileKind, folder: str) -> Iterator[Document]:
    """The documents in a folder. A kind without a search of its own has every `.md` file below it."""
    own_searches = {kinds.AGENT: agents, kinds.COMMAND: commands, kinds.SKILL: skills, kinds.WORKFLOW: workflows}
    if own_search := own_searches.get(kind):
        return own_search(scope, folder)
    return (Document(kind, path, scope, folder) for path in scope.below(folder) if path.endswith(".md"))


def agents(scope: Scope, folder: str) -> Iterator[Document]:
    for path in scope.below(folder):
        name = paths.name(path)
        if scope.is_plugin and "/node_modules/" in path[len(folder) :]:
            continue
        if name.endswith((".md", ".MD") if scope.is_plugin else ".md") or scope.is_dead_end(path):
            yield _found(kinds.AGENT, path, scope, folder)
        elif name.lower().endswith((*_LIKE_MARKDOWN, ".yaml", ".yml", ".json", ".txt")) or "." not in name:
            remedy = "make it a `.md` file with YAML frontmatter"
            holds = (JSON_HAS_BEHAVIOUR if name.lower().endswith(".json") else "") + _NAMED_AND_DESCRIBED
            yield Stray(path, scope, "agent", "only `.md` files are read as agents", remedy, holds)


def commands(scope: Scope, folder: str) -> Iterator[Document]:
    def is_skill(path: str) -> bool:
        return "SKILL.md" in scope.files.entries(path)

    for path in scope.below(folder, is_skill):
        name = paths.name(path)
        if name.endswith(".md") or scope.is_dead_end(path):
            yield _found(kinds.COMMAND, path, scope, folder)
        elif scope.files.entry(path) != FILE and is_skill(path):
            yield Document(kinds.COMMAND, f"{path}/SKILL.md", scope, folder)
        elif name.lower().endswith((*_LIKE_MARKDOWN, ".txt")) or (name.endswith(".toml") and not scope.is_plugin):
            holds = "" if name.lower().endswith(_LIKE_MARKDOWN) else rf"{_HAS_HEADER}|\$ARGUMENTS|^prompt ?="
            yield Stray(path, scope, "command", "only `.md` files are read as commands", "make it a `.md` file", holds)


def workflows(scope: Scope, folder: str) -> Iterator[Document]:
    """With the scripts that do not load for their extension or their depth."""
    for path in scope.below(folder, lambda path: path.endswith("/node_modules")):
        if path.endswith((".js", ".mjs", ".cjs", ".ts")):
            yield Document(kinds.WORKFLOW, path, scope, folder)


def _found(kind: FileKind, path: str, scope: Scope, folder: str) -> Document:
    if scope.files.entry(path) == LINK and scope.files.kind(path) == FILE and scope.skips_link(path):
        why = f"a plugin's search for {kind}s skips links"
        remedy = f"put the file itself here, or list it and every other {kind} under `{kind}s` in plugin.json"
        return Stray(path, scope, kind.name, why, remedy)
    return Document(kind, path, scope, folder)


def skills(scope: Scope, folder: str) -> Iterator[Document]:
    """The skills one level below a folder."""
    if scope.is_dead_end(folder):
        yield Document(kinds.SKILL, folder, scope)
        return
    for name, kind in sorted(scope.files.entries(folder).items()):
        path = f"{folder}/{name}"
        entries = {} if kind == FILE else scope.files.entries(path)
        if scope.is_dead_end(path):
            yield Document(kinds.SKILL, path, scope, folder)
        elif "SKILL.md" in entries and name in _RESERVED_SKILL_FOLDERS and not scope.is_plugin:
            yield Stray(
                f"{path}/SKILL.md", scope, "skill", f"the folder name `{name}` is reserved", "rename the folder"
            )
        elif "SKILL.md" in entries:
            yield Document(kinds.SKILL, f"{path}/SKILL.md", scope, folder)
        elif ".claude-plugin" not in entries and not name.startswith((".", "_")):
            yield from _stray_skills(scope, folder, path)


def _stray_skills(scope: Scope, folder: str, top: str) -> Iterator[Stray]:
    for path in scope.below(top, lambda path: "SKILL.md" in scope.files.entries(path)):
        name, remedy = paths.name(path), "move it to `skills/NAME/SKILL.md`"
        if "SKILL.md" in scope.files.entries(path):
            remedy = "move its folder directly into `skills/`"
            if scope.is_plugin:
                remedy += ", or list its category folder under `skills` in plugin.json"
            yield Stray(f"{path}/SKILL.md", scope, "skill", "skills are found only one folder deep", remedy)
        elif name.lower().endswith(_LIKE_MARKDOWN) and folder in (paths.parent(path), paths.parent(paths.parent(path))):
            is_flat = paths.parent(path) == folder and not is_readme(path) and not name[:-3].isupper()
            holds = "" if name.lower().startswith("skill") or is_flat else _HAS_HEADER
            yield Stray(
                path, scope, "skill", "a skill must be a folder with a `SKILL.md`, in exact case", remedy, holds
            )
