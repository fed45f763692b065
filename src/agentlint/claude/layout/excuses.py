"""The few reasons why a definition that does not load may be no loss: it is put away, a twin, or read by its path."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agentlint import paths
from agentlint.claude import facts, kinds
from agentlint.claude.layout.mentions import reader_of
from agentlint.finding import code
from agentlint.keeping import kept
from agentlint.project.archives import is_archive, is_blank
from agentlint.project.document import Document, Excuse, Stray
from agentlint.project.scope import Scope
from agentlint.syntax.json import read_json
from agentlint.syntax.node import Cause

_DEFINITIONS = {kind.name: kind for kind in (kinds.AGENT, kinds.SKILL, kinds.COMMAND)}
_ADD_HEADER = "if it is meant as an agent, start it with `name` and `description` between two lines of `---`"
_DESCRIBED = r"(?s)\s*---\s(.{0,8000}?\n)?description:"
_TRANSLATIONS = set(facts.load("layout")["translations"]) - {"docs"}
_LOCALE = r"(^|[-_])[a-z]{2,3}([-_][A-Za-z]{2,4})?(\.md)?$"


class ExcuseClause(NamedTuple):
    """A clause that follows "this file does not load,"."""

    text: str
    is_certain: bool


_PUT_AWAY = ExcuseClause("and its name or folder says that it is not meant to", is_certain=True)


def excuse_for(document: Document) -> Excuse | None:
    """None for a file that loads, and for one whose loss nothing explains."""
    if isinstance(document, Stray):
        reasons, remedy = list(_reasons_for_stray(document)), document.remedy
    elif _is_skipped_agent(document):
        reasons, remedy = list(_reasons_for_agent(document)), _ADD_HEADER
    else:
        return None
    best = max(reasons, key=lambda reason: reason.is_certain, default=None)
    return best and Excuse(document, f"this file does not load, {best.text}", best.is_certain, remedy)


def is_put_away(document: Document, top: str) -> bool:
    """Whether its name, or that of a folder between it and `top`, says that it is not meant to load."""
    *folders, name = paths.relative(document.path, top).split("/")
    if name.lower() == "skill.md" and folders:  # Its own folder is its name, and a skill may well be about backups.
        name = folders.pop()
    is_translation = not _TRANSLATIONS.isdisjoint(folders) and any(
        re.search(_LOCALE, each) for each in (*folders, name)
    )
    return is_blank(name) or is_translation or any(is_archive(each) or is_blank(each) for each in folders)


def _is_skipped_agent(document: Document) -> bool:
    if document.kind is not kinds.AGENT or document.scope.is_plugin or not document.frontmatter:
        return False
    return not (document.root["name"].text and document.root["description"].text)


def _reasons_for_agent(document: Document) -> Iterator[ExcuseClause]:
    if is_put_away(document, document.scope.root):
        yield _PUT_AWAY
    if document.fault and document.fault.cause is Cause.NO_HEADER and (reader := reader_of(document)):
        # Directly among the agents, a file that is named by its path was as likely meant to be one.
        yield ExcuseClause(f"but {_shown(reader, document.scope)} names its path", is_certain=bool(document.subfolders))


def _reasons_for_stray(stray: Stray) -> Iterator[ExcuseClause]:
    scope = stray.scope
    if stray.meant not in (*_DEFINITIONS, "instructions"):
        if twin := _loaded_copy(stray, stray.meant):
            yield ExcuseClause(f"and {_shown(twin.path, scope)}, which does, says the same", is_certain=True)
        return
    if is_put_away(stray, scope.root):
        yield _PUT_AWAY
    yield from _twins(stray)
    if scope.is_home and stray.name.lower() == "skill.md" and stray.name != "SKILL.md":
        yield ExcuseClause("unless the file system ignores case, as a Mac's does by default", is_certain=False)
    if _is_in_kit(stray):
        yield ExcuseClause("but `claude/` looks like a folder that is copied into place", is_certain=False)
    is_note = stray.meant == "instructions" or not re.match(_DESCRIBED, stray.source.text)
    if reader := reader_of(stray):
        yield ExcuseClause(f"but {_shown(reader, scope)} names its path", is_certain=is_note)
    if stray.meant == "skill" and is_note and stray.name.lower() != "skill.md" and scope.of(kinds.SKILL):
        yield ExcuseClause("and having no header, it may be a note for the skills beside it", is_certain=False)


def _twins(stray: Stray) -> Iterator[ExcuseClause]:
    scope = stray.scope
    if twin := _namesakes(scope).get((stray.meant, name_by_place(stray))):
        if _ending(stray) != "md" or twin.source.text.split() == stray.source.text.split():
            yield ExcuseClause(f"but {_shown(twin.path, scope)} does", is_certain=True)
        else:
            yield ExcuseClause(f"but {_shown(twin.path, scope)} does, which differs from it", is_certain=False)
    elif (paths.parent(stray.path), _ending(stray)) in _sidecar_formats(scope):
        yield ExcuseClause(
            "but those like it lie beside files that do, so another program may read it", is_certain=False
        )


def _is_in_kit(stray: Stray) -> bool:
    """Whether it lies in a `claude/` that is more than a `.claude/agents/` without its dot."""
    scope = stray.scope
    folder = f"{scope.root}/claude"
    has_company = len(scope.files.entries(folder)) > 1 or ".claude" in scope.files.entries(scope.root)
    return paths.is_within(stray.path, folder) and has_company


def _shown(path: str, scope: Scope) -> str:
    return code(paths.relative(path, scope.root))


def name_by_place(document: Document) -> str:
    """What its place would call it."""
    if document.name.lower() != "skill.md":
        return document.name.partition(".")[0]
    named = re.search(r"(?m)^name: *['\"]?([\w-]+)", document.source.text[:2000])
    folder = paths.parent(document.path)
    return named[1] if named and folder == document.scope.root else paths.name(folder)


def _loaded_here(scope: Scope) -> Iterator[Document]:
    """A folder that is both a project and a plugin loads the files of both."""
    for each in {scope: None} | dict.fromkeys(scope.workspace.scopes_at(scope.root)):
        if each.host is scope.host:
            yield from (document for document in each.documents if not isinstance(document, Stray))


@kept
def _namesakes(scope: Scope) -> dict[tuple[str, str], Document]:
    return {
        (each.kind.name, name_by_place(each)): each for each in _loaded_here(scope) if each.kind.name in _DEFINITIONS
    }


@kept
def _sidecar_formats(scope: Scope) -> set[tuple[str, str]]:
    """Each folder and ending, other than Markdown's, of files that go with a definition beside them."""
    strays = (each for each in scope.documents if isinstance(each, Stray) and _ending(each) != "md")
    paired = (each for each in strays if (each.meant, name_by_place(each)) in _namesakes(scope))
    return {(paths.parent(each.path), _ending(each)) for each in paired}


def _ending(document: Document) -> str:
    return document.name.rpartition(".")[2].lower()


def _loaded_copy(document: Document, meant: str) -> Document | None:
    """A file that loads and has the same data, or all of the same servers or hooks."""
    root = read_json(document.source).root
    wanted: set[str] = set()
    if "hooks" in meant:
        wanted = _scripts(document)
    elif "servers" in meant or root["mcpServers"]:
        wanted = {entry.key for entry in (root["mcpServers"] or root).entries}
    for other in _loaded_here(document.scope):
        if other.kind.syntax != "json" or not other.root:
            continue
        servers = other.root["mcpServers"] or other.root if other.kind is kinds.MCP else other.root["mcpServers"]
        present = _scripts(other) if "hooks" in meant else {entry.key for entry in servers.entries}
        if (wanted and wanted <= present) or (root and root.value == other.root.value):
            return other
    return None


def _scripts(document: Document) -> set[str]:
    """What its commands run: each script's name, or else the whole command."""
    commands = re.findall(r'"command"\s*:\s*"((?:[^"\\\n]++|\\.)*+)"', document.source.text)
    return {name for each in commands for name in re.findall(r"(?<![\w.-])[\w-]{1,100}\.\w+", each) or [each]}
