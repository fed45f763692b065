"""Definitions outside any `.claude/` or plugin. Their place only suggests what they are, so their text must agree."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from agentlint import paths, schemas
from agentlint.claude import facts, kinds
from agentlint.claude.layout.near_misses import strays
from agentlint.claude.layout.other_tools import another_tools
from agentlint.claude.layout.projects import Project
from agentlint.project.document import Document, Excuse
from agentlint.project.files import FOLDER
from agentlint.project.host import Host
from agentlint.project.kinds import FileKind
from agentlint.project.scope import Scope, is_readme
from agentlint.project.walk import Walk
from agentlint.project.workspace import Context

_HEADER = re.compile(r"\s*---[ \t]*\r?\n")
_HEADER_SEARCHED = 70_000
_LAYOUT = facts.load("layout")
_TRANSLATIONS = tuple(f"/{name}" for name in _LAYOUT["translations"])
_NOT_AGENT_FILES = tuple(_LAYOUT["not_agent_files"])


class Collection(Scope):
    def excuse(self, document: Document) -> Excuse | None:
        if document.kind is kinds.AGENT and document.root["extends"]:
            return Excuse(document, "this file has faults, but `extends` marks it as the input of a generator")
        return another_tools(document)


class Surroundings(NamedTuple):
    """What the names of the folders above say of a Markdown file."""

    folder_kind: str | None = None
    """The nearest of `agents`, `commands` and the folders that hold other things with a name and a description."""
    is_closed: bool = False
    """Within a `.claude/` or a plugin, where only what loads counts."""
    is_foreign: bool = False
    """Within another tool's folder, or a translation."""

    def enter(self, folder: str, has_skill: bool) -> "Surroundings":
        name = paths.name(folder)
        if is_foreign(folder):
            return self._replace(is_foreign=True)
        if name == ".claude":
            return self._replace(is_closed=True)
        if has_skill or self.folder_kind == "skill":
            return self._replace(folder_kind="skill")
        if name in ("agents", "commands") or (not self.folder_kind and name in _LAYOUT["not_agents"]):
            return self._replace(folder_kind=name)
        return self


def is_foreign(folder: str) -> bool:
    """Whether a folder is another tool's, or holds a translation."""
    parent, _, name = folder.rpartition("/")
    return name in _LAYOUT["other_tools"] or (parent.endswith(_TRANSLATIONS) and _is_locale(name))


def _is_locale(name: str) -> bool:
    return bool(re.fullmatch(r"[a-z]{2}([-_][A-Za-z]{2,4})?", name))


class PresumedDefinition(Document):
    """A file that counts only if it has the shape of its kind, or the user names it."""

    def __init__(self, kind: FileKind, path: str, scope: Scope, *, is_named: bool = False) -> None:
        super().__init__(kind, path, scope)
        self._is_named = is_named

    @property
    def counts(self) -> bool:
        return self._is_named or self.has_its_shape

    @cached_property
    def has_its_shape(self) -> bool:
        text = self.source.text
        if self.kind is kinds.AGENTS_JSON:
            return _is_agent_map(self.root.value) if self.root else '"prompt"' in text and '"description"' in text
        if not (opener := _HEADER.match(text)):
            return False
        end = text.find("\n---", opener.end() - 1, _HEADER_SEARCHED)
        header = text[opener.end() - 1 : _HEADER_SEARCHED if end < 0 else end]
        if "\n{%" in header or ": {{" in header:  # A template, which another tool fills in.
            return False
        return self.kind is kinds.COMMAND or ("\nname:" in header and "\ndescription:" in header)


def _is_agent_map(data: Any) -> bool:
    """Whether the JSON is meant for `--agents`, perhaps as a list or inside a wrapper. Other tools use the name too."""
    if isinstance(data, dict) and list(data) == ["agents"]:
        data = data["agents"]
    definitions = list(data.values()) if isinstance(data, dict) else data if isinstance(data, list) else []
    fields = {"name", *schemas.load("agents-json#/$defs/agent")["properties"]}
    return (
        bool(definitions)
        and all(
            isinstance(keys, dict) and keys.keys() & {"prompt", "description"} and len(keys.keys() - fields) <= 1
            for keys in definitions
        )
        and (isinstance(data, dict) or all("prompt" in keys for keys in definitions))
    )


def is_documentation(name: str) -> bool:
    return is_readme(name) or name.endswith(_NOT_AGENT_FILES)


def loose_files(walk: Walk, host: Host) -> Iterator[Document]:
    """The documents in a named path that no scope claims, unless through a link."""
    collection, name = Collection(walk.workspace, walk.start, walk.boundary, host), paths.name(walk.target)
    if walk.leaves_repository:
        yield Document(kinds.AGENT, walk.target, collection)  # It reports that the link leaves.
        return
    if walk.is_folder:
        yield from _in_folders(walk, collection)
    elif name.endswith(".md") or name == "agents.json":
        found = _guess(walk.target, name, _around_start(walk), collection, is_bare=True, is_named=True)
        if found:
            yield found
    if not walk.context.scopes and walk.start != walk.workspace.home:
        # With no `.claude/` at all, its near misses are the more likely.
        yield from strays(Project(walk.workspace, walk.start, walk.boundary, host), "project")


def _in_folders(walk: Walk, collection: Scope) -> Iterator[Document]:
    known: dict[str, Surroundings] = {}
    for folder, context in walk.folders.items():
        if folder == walk.start:
            around = _around_start(walk)
        else:
            around = _step_into(walk, folder, known[paths.parent(folder)], context)
        known[folder] = around
        is_named = folder == walk.start and paths.name(folder) == "agents"
        is_bare = not context.scopes
        suggests_kind = is_bare or around.folder_kind in ("agents", "commands")
        takes_markdown = is_named or (suggests_kind and not around.is_closed)
        entries = walk.files.entries(folder)
        if not entries and around.folder_kind in ("agents", "commands", "skills") and walk.files.listing_error(folder):
            yield Document(kinds.AGENT, folder, collection)  # It reports why.
        if not (takes_markdown or "SKILL.md" in entries or "agents.json" in entries):
            continue
        for name, kind in entries.items():
            if kind != FOLDER and (name in ("SKILL.md", "agents.json") or (takes_markdown and name.endswith(".md"))):
                found = _guess(f"{folder}/{name}", name, around, collection, is_bare=is_bare, is_named=is_named)
                if found and not context.is_ignored(found.path):
                    yield found


def _step_into(walk: Walk, folder: str, above: Surroundings, context: Context) -> Surroundings:
    """A repository, a project or a plugin starts afresh."""
    if folder == context.repository or (context.scopes and context.scopes[-1].root == folder):
        is_closed = any(
            scope.is_plugin or (isinstance(scope, Project) and scope.claude_folder == folder)
            for scope in context.scopes
        )
        above = Surroundings(is_closed=is_closed, is_foreign=above.is_foreign and folder != context.repository)
    return above.enter(folder, "SKILL.md" in walk.files.entries(folder))


def _around_start(walk: Walk) -> Surroundings:
    around, top = Surroundings(), walk.context.repository
    folders = [walk.start]
    while "/" in folders[-1] and folders[-1] != top and paths.parent(folders[-1]) != walk.workspace.home:
        folders.append(paths.parent(folders[-1]))
    for folder in reversed(folders):
        around = _step_into(walk, folder, around, walk.workspace.context(folder))
    return around


def _guess(
    path: str, name: str, around: Surroundings, scope: Scope, *, is_bare: bool, is_named: bool
) -> Document | None:
    """`is_bare`: no project or manifest lies above. `is_named`: the user named the file, or its `agents/` folder."""
    if around.is_foreign:
        return None
    if name == "agents.json":
        return PresumedDefinition(kinds.AGENTS_JSON, path, scope)
    if around.is_closed and not is_named:
        return None
    if name == "SKILL.md":
        return Document(kinds.SKILL, path, scope, path.rsplit("/", 2)[0])
    if around.folder_kind == "commands":
        return PresumedDefinition(kinds.COMMAND, path, scope, is_named=is_named)
    is_agent_place = around.folder_kind == "agents" or (around.folder_kind is None and (is_bare or is_named))
    if not is_agent_place or is_documentation(name):
        return None
    return PresumedDefinition(kinds.AGENT, path, scope, is_named=is_named)
