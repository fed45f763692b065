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
"""Fewer files are not worth letting go of, and are shared among processes only for the sake of their imports."""
_MANY = 3000
"""Below this, collecting garbage costs more time than the memory is worth."""
_WORTH_A_PROCESS = 4
_FEW_DATA_FILES = 40
_SMALLEST_BATCH = 16


def check_all(
    workspace: Workspace, documents: list[Document], selection: Selection, progress: Progress | None = None
) -> tuple[list[Result], set[str]]:
    """The results in order, and the other files that were read, such as hooks' scripts.

    `progress` marks a command's one pass. Where more may follow, a few files stay in this process, with their imports.
    """
    is_large = len(documents) >= _FEW
    if not is_large and (progress is None or len(documents) < _WORTH_A_PROCESS):
        return [check_document(document, selection) for document in documents], set(workspace.sources)
    batches = _by_subject(documents)
    held: set[Scope] = set()

    def work(number: int) -> tuple[list[Result], list[str]]:
        batch = batches[number]
        scopes = {document.scope for document in batch}
        for scope in held - scopes:
            scope.forget()
        held.intersection_update(scopes)
        held.update(scopes)
        if len(documents) >= _MANY:
            gc.collect(0)
        if is_large:
            workspace.sources.clear()
        results = [check_document(document, selection) for document in batch]
        for document in batch:
            if document.scope.is_collection:
                document.forget()
        return results, list(workspace.sources)

    gc.freeze()  # What exists now lasts for the run, and a collector that looked at it would unshare its pages.
    try:
        done = spread(work, len(batches), partial(progress, len(documents)) if progress else iter)
    finally:
        gc.unfreeze()
    results = {
        document: result
        for batch, (own, _) in zip(batches, done, strict=True)
        for document, result in zip(batch, own, strict=True)
    }
    return [results[document] for document in documents], {path for _, read in done for path in read}


def _by_subject(documents: list[Document]) -> list[list[Document]]:
    """Imports are most of a small run. Settings, hooks and servers need other modules than prompts do, and go apart."""
    data = [document for document in documents if document.kind.syntax == "json"]
    if not 0 < len(data) <= _FEW_DATA_FILES:
        return _batches(documents)
    return [data, *_batches([document for document in documents if document.kind.syntax != "json"])]


def _batches(documents: list[Document]) -> list[list[Document]]:
    """A project or a plugin stays in one batch where it can, since its rules read its other files too."""
    size = max(_SMALLEST_BATCH, len(documents) // (MAX_TASKS - 2) + 1)
    batches: list[list[Document]] = [[]]
    for document in documents:
        last = batches[-1]
        is_apart = not last or last[-1].scope is not document.scope or document.scope.is_collection
        if len(last) >= (size if is_apart else size * 8):
            batches.append([])
        batches[-1].append(document)
    return [batch for batch in batches if batch]
