"""From the paths that the user names to the documents to check."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from agentlint import UserError, paths
from agentlint.project.archives import is_archive, is_superseded
from agentlint.project.document import Document
from agentlint.project.kinds import STRAY, FileKind
from agentlint.project.walk import Walk
from agentlint.project.workspace import Workspace


class Found(NamedTuple):
    documents: list[Document]
    """Those in the named paths. A guess among them may turn out not to count."""
    neighbours: list[Document]
    """Documents elsewhere whose hooks may run a script in the named paths."""


def discover(workspace: Workspace, targets: Sequence[str], forced: FileKind | None = None) -> Found:
    """`targets` are absolute. With `forced`, each is a file of that kind."""
    walks = [Walk(workspace, target) for target in targets]
    if forced:
        return Found(_once(_forced(walks, forced)), [])
    is_named = paths.within_any({*targets, *map(workspace.files.real, targets)})
    config = workspace.config
    documents = _once(
        document
        for document in _candidates(walks)
        if (is_named(document.path) or is_named(document.real_path))
        and not (config.exclude and config.excludes(document.path))
    )
    archive_around = _archive_finder(workspace, is_named)
    for document in documents:
        document.archive = archive_around(_holder(document))
    around = {scope: None for walk in walks if walk.may_hold_scripts for scope in walk.context.scopes}
    nearby = (each for scope in around if not is_named(scope.root) for each in scope.documents)
    return Found(
        documents, [document for document in nearby if document.kind.may_name_scripts and not is_named(document.path)]
    )


def _holder(document: Document) -> str:
    """The folder above the unit that the file belongs to. A plugin or a skill may well be called `backup`."""
    scope = document.scope
    if scope.is_collection:
        return document.base
    lister = scope.workspace.context(scope.root).listed.get(scope.root)
    root = (lister or scope).root
    name = paths.name(root)
    is_snapshot = not scope.is_plugin and is_archive(name) and not name.isalpha()  # `backup-2024`, or `_old`.
    return root if is_snapshot or is_superseded(name, scope.files.entries(paths.parent(root))) else paths.parent(root)


def _archive_finder(workspace: Workspace, is_named: Callable[[str], bool]) -> Callable[[str], str | None]:
    @cache
    def archive_around(folder: str) -> str | None:
        while "/" in folder and is_named(paths.parent(folder)):
            name, parent = paths.name(folder), paths.parent(folder)
            is_test_data = name == "data" and paths.name(parent) in ("test", "tests")
            if is_archive(name) or is_test_data or is_superseded(name, workspace.files.entries(parent)):
                return folder
            folder = parent
        return None

    return archive_around


def _candidates(walks: list[Walk]) -> Iterator[Document]:
    """A file that some scope loads is no near miss, and none that a scope knows belongs to a collection."""
    loose = [document for walk in walks for host in walk.workspace.hosts for document in host.loose_files(walk)]
    scopes = {scope: None for walk in walks for scope in walk.scopes}
    known = [document for scope in scopes for document in scope.documents]
    loaded = {document.real_path for document in known if document.kind is not STRAY}
    for document in known:
        if document.kind is not STRAY or document.path not in loaded:
            yield document
    claimed = {document.real_path for document in known}
    for document in loose:
        is_guess = document.scope.is_collection or document.kind is STRAY
        if document.real_path not in (claimed if is_guess else loaded):
            yield document


def _forced(walks: list[Walk], kind: FileKind) -> Iterator[Document]:
    scopes = {scope: None for walk in walks for scope in walk.scopes}
    known = {document.path: document for scope in scopes for document in scope.of(kind)}
    for walk in walks:
        if walk.is_folder:
            raise UserError("--as takes files, not folders")
        yield known.get(walk.target) or Document(kind, walk.target, walk.collection(walk.workspace.host_of(kind)))


def _once(documents: Iterable[Document]) -> list[Document]:
    """A file with several names is checked once as a project's and once as a plugin's, by its own name if seen."""
    unique: dict[tuple[FileKind, str, bool], Document] = {}
    for document in documents:
        key = (document.kind, document.real_path, document.scope.is_plugin and document.is_native)
        if key not in unique or (document.path == document.real_path != unique[key].path):
            unique[key] = document
    return list(unique.values())
