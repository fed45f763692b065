"""Checks many documents in batches: on several cores, and letting go of each batch's text before the next."""

import gc
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from agentlint.engine.document import Result, check_document
from agentlint.engine.selection import Selection
from agentlint.engine.workers import MAX_TASKS, spread
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.project.workspace import Workspace

Progress = Callable[[int, Sequence[int]], Iterable[int]]
"""Takes the number of files and the steps, and gives the steps back one by one."""
_FEW = 200
_SMALLEST_BATCH = 16


def check_all(
    workspace: Workspace, documents: list[Document], selection: Selection, progress: Progress | None = None
) -> tuple[list[Result], set[str]]:
    """The results in order, and the other files that were read, such as hooks' scripts."""
    if len(documents) < _FEW:
        return [check_document(document, selection) for document in documents], set(workspace.sources)
    batches = _batches(documents)
    held: set[Scope] = set()

    def work(number: int) -> tuple[list[Result], list[str]]:
        batch = batches[number]
        scopes = {document.scope for document in batch}
        for scope in held - scopes:
            scope.forget()
        held.intersection_update(scopes)
        held.update(scopes)
        gc.collect(0)
        workspace.sources.clear()
        results = [check_document(document, selection) for document in batch]
        for document in batch:
            if document.scope.is_collection:
                document.forget()
        return results, list(workspace.sources)

    # What is imported now need not be imported again by each process.
    for kind, host in {(document.kind, document.scope.host) for document in documents}:
        selection.checks(kind, host)
    gc.freeze()  # What exists now lasts for the run, and a collector that looked at it would unshare its pages.
    try:
        done = spread(work, len(batches), partial(progress, len(documents)) if progress else iter)
    finally:
        gc.unfreeze()
    return [result for results, _ in done for result in results], {path for _, read in done for path in read}


def _batches(documents: list[Document]) -> list[list[Document]]:
    """A project or a plugin stays in one batch where it can, since its rules read its other files too."""
    size = max(_SMALLEST_BATCH, len(documents) // (MAX_TASKS - 1) + 1)
    batches: list[list[Document]] = [[]]
    for document in documents:
        last = batches[-1]
        is_apart = not last or last[-1].scope is not document.scope or document.scope.is_collection
        if len(last) >= (size if is_apart else size * 8):
            batches.append([])
        batches[-1].append(document)
    return batches
