"""The few reasons why a definition that does not load may be no loss: it is put away, a twin, or read by its path."""

import re
from collections.abc import Iterator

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


def excuse_for(document: Document) -> Excuse | None:
    """None for a file that loads, and for one whose loss nothing explains."""
    if not (isinstance(document, Stray) or _is_skipped_agent(document)):
        return None
    excuses = list(_excuses(document))
    return next((each for each in excuses if each.is_certain), next(iter(excuses), None))


def is_put_away(document: Document, top: str) -> bool:
    """Whether its name, or that of a folder between it and `top`, says that it is not meant to load."""
    *folders, name = paths.relative(document.path, top).split("/")
    if name.lower() == "skill.md":  # Its own folder is its name, and a skill may well be about backups.
        folders, name = folders[:-1], "".join(folders[-1:]) + ".md"
    translations = set(facts.load("layout")["translations"]) - {"docs"}
    return is_blank(name) or any(is_archive(each) or is_blank(f"{each}.md") or each in translations for each in folders)


def _is_skipped_agent(document: Document) -> bool:
    if document.kind is not kinds.AGENT or document.scope.is_plugin or not document.frontmatter:
        return False
    return not (document.root["name"].text and document.root["description"].text)


def _excuses(document: Document) -> Iterator[Excuse]:
    scope = document.scope
    meant, remedy = (document.meant, document.remedy) if isinstance(document, Stray) else ("agent", _ADD_HEADER)

    def excuse(reason: str, *, is_certain: bool) -> Excuse:
        return Excuse(document, f"this file does not load, {reason}", is_certain, remedy)

    def shown(path: str) -> str:
        return code(paths.relative(path, scope.root))

    if meant not in (*_DEFINITIONS, "instructions"):
        if twin := _loaded_copy(document, meant):
            yield excuse(f"and {shown(twin.path)}, which does, says the same", is_certain=True)
        return
    if is_put_away(document, scope.root):
        yield excuse("and its name or folder says that it is not meant to", is_certain=True)
    if isinstance(document, Stray) and (twin := _namesakes(scope).get((meant, name_by_place(document)))):
        is_sidecar = _ending(document) != "md"
        is_same = is_sidecar or twin.source.text.split() == document.source.text.split()
        yield excuse(f"but {shown(twin.path)} does{'' if is_same else ', which differs from it'}", is_certain=is_same)
    if isinstance(document, Stray) and (paths.parent(document.path), _ending(document)) in _sidecar_formats(scope):
        yield excuse("but those like it lie beside files that do, so another program may read it", is_certain=False)
    if _is_in_kit(document):
        yield excuse("but `claude/` looks like a folder that is copied into place", is_certain=False)
    is_described = re.match(r"(?s)\s*---\s.{0,8000}?\ndescription:|\s*---\s+description:", document.source.text)
    has_header = is_described or not (isinstance(document, Stray) or _lacks_header(document))
    if (isinstance(document, Stray) or not has_header) and (reader := reader_of(document)):
        # Directly among the agents, a file that is named by its path was as likely meant to be one.
        is_note = not has_header and (isinstance(document, Stray) or bool(document.subfolders))
        yield excuse(f"but {shown(reader)} names its path", is_certain=is_note or meant == "instructions")
    if meant == "skill" and not has_header and document.name.lower() != "skill.md" and scope.of(kinds.SKILL):
        yield excuse("and having no header, it may be a note for the skills beside it", is_certain=False)


def _is_in_kit(document: Document) -> bool:
    """Whether it lies in a `claude/` that is more than a `.claude/agents/` without its dot."""
    scope = document.scope
    folder = f"{scope.root}/claude"
    has_company = len(scope.files.entries(folder)) > 1 or ".claude" in scope.files.entries(scope.root)
    return paths.is_within(document.path, folder) and has_company


def _lacks_header(document: Document) -> bool:
    return document.fault is not None and document.fault.cause is Cause.NO_HEADER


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
