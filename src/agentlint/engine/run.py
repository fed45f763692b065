"""Runs rules over the documents in the named paths, each under the configuration that is nearest to it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agentlint import paths
from agentlint.config import Config
from agentlint.engine.batches import Progress, check_all
from agentlint.engine.document import Result, check_document
from agentlint.engine.selection import Selection
from agentlint.finding import Finding
from agentlint.project.discovery import Found
from agentlint.project.document import Document
from agentlint.project.files import Files
from agentlint.project.kinds import FileKind
from agentlint.project.regions import regions
from agentlint.project.workspace import Workspace
from agentlint.rules.suppressions import UNUSED


class Outcome(NamedTuple):
    findings: list[Finding]
    files: set[str]
    """The real paths of the files that were checked."""
    crashes: list[str]
    """Our own bugs, each with the file that set it off."""
    unparsed: set[str]
    """Those of the files on which most rules could not run."""
    configs: list[Config]


def check(
    workspace: Workspace, targets: Sequence[str], forced: FileKind | None = None, progress: Progress | None = None
) -> Outcome:
    """`targets` are absolute paths. With `forced`, each is a file of that kind."""
    outcomes = []
    for region, own, found in regions(workspace, targets, forced):
        outcomes.append(_check(region, own, found, progress))
        if region.config.policies or region.config.hidden:
            from agentlint.engine.reach import unreached

            outcomes[-1].findings.extend(unreached(region, own, found.documents))
    return merge(outcomes, workspace.files)


def check_documents(workspace: Workspace, documents: list[Document]) -> Outcome:
    """For documents that no walk finds, such as those of an installed plugin."""
    folders = list({document.scope.root: None for document in documents})
    return merge([_check(workspace, folders, Found(documents, []), None)], workspace.files)


def merge(outcomes: Sequence[Outcome], files: Files) -> Outcome:
    """In order, and each finding once: a linked file, or a script that several hooks run, is met more than once."""
    unique: dict[tuple[object, ...], Finding] = {}
    for outcome in outcomes:
        for each in outcome.findings:
            unique.setdefault((files.real(each.place.path), *each.place[1:3], each.rule, each.help), each)
    return Outcome(
        sorted(unique.values(), key=lambda each: (*each.place[:3], each.rule)),
        {path for outcome in outcomes for path in outcome.files},
        [crash for outcome in outcomes for crash in outcome.crashes],
        {path for outcome in outcomes for path in outcome.unparsed},
        [config for outcome in outcomes for config in outcome.configs],
    )


def _check(workspace: Workspace, targets: list[str], found: Found, progress: Progress | None) -> Outcome:
    config, real = workspace.config, workspace.files.real
    selection = Selection(config)
    results, read = check_all(workspace, found.documents, selection, progress)
    files = {result.real_path for result in results if result.counts}
    unparsed = {result.real_path for result in results if result.counts and not result.is_parsed}
    results += [check_document(document, selection) for document in found.neighbours]
    is_named = paths.within_any({*targets, *map(real, targets)})

    def is_wanted(path: str) -> bool:
        return (is_named(path) or real(path) in files) and not config.excludes(path)

    findings = [each for each in _agreed(results) if is_wanted(each.place.path)]
    scripts = {real(path) for path in read | workspace.sources.keys() if is_wanted(path)}
    return Outcome(findings, files | scripts, [result.crash for result in results if result.crash], unparsed, [config])


def _agreed(results: list[Result]) -> Iterator[Finding]:
    """A file that a project and a plugin share is checked as both, and may need a suppression as only one."""
    used = {(result.real_path, *place) for result in results for place in result.used}
    for result in results:
        for each in result.findings:
            if each.rule != UNUSED or (result.real_path, *each.place[1:3]) not in used:
                yield each
