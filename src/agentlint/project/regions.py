"""Splits the named paths by the configuration that governs each file."""

from collections.abc import Iterator, Sequence

from agentlint import paths
from agentlint.project import git
from agentlint.project.discovery import Found, discover
from agentlint.project.document import Document
from agentlint.project.kinds import FileKind
from agentlint.project.workspace import Workspace


def regions(
    outer: Workspace, targets: Sequence[str], forced: FileKind | None = None
) -> Iterator[tuple[Workspace, list[str], Found]]:
    """Each workspace with its targets and documents. A folder with its own configuration counts as named."""
    config_at, pending = outer.config.at, list(targets)
    while pending:
        config = config_at(pending[0])
        own = [target for target in pending if config_at(target) is config]
        workspace = outer if config is outer.config else outer.anew(config=config)
        found = discover(workspace, own, forced)
        documents = []
        nested: dict[str, None] = {}
        for document in found.documents:
            nearest = config_at(paths.parent(document.path))
            # A repository within another folder takes no configuration from it.
            folder = None if nearest is config else nearest.folder or git.root_of(document.path)
            if folder and config_at(folder) is not config and any(paths.is_within(folder, target) for target in own):
                nested[folder] = None
            else:
                documents.append(document)
        yield workspace, own, found._replace(documents=documents)
        pending = [*(target for target in pending if config_at(target) is not config), *nested]


def documents_in(workspace: Workspace, targets: Sequence[str]) -> list[Document]:
    return [document for *_, found in regions(workspace, targets) for document in found.documents]
