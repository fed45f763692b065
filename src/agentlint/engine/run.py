"""Runs rules over the documents in the named paths, each under the configuration that is nearest to it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from agentlint.config import Config
from agentlint.engine.document import Result, check_document
from agentlint.engine.selection import Selection
from agentlint.finding import Finding
from agentlint.project import git, paths
from agentlint.project.discovery import Found, discover
from agentlint.project.document import Document, Kind
from agentlint.project.files import Files
from agentlint.project.workspace import Workspace
from agentlint.rules.suppressions import UNUSED

Progress = Callable[[Sequence[Document]], Iterable[Document]]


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
    workspace: Workspace, targets: Sequence[str], forced: Kind | None = None, progress: Progress = iter
) -> Outcome:
    """`targets` are absolute paths. With `forced`, each is a file of that kind."""
    return merge([_check(*region, progress) for region in _regions(workspace, targets, forced)], workspace.files)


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


def _regions(
    outer: Workspace, targets: Sequence[str], forced: Kind | None
) -> Iterator[tuple[Workspace, list[str], Found]]:
    """Splits the work by configuration. A folder that has its own is checked as if it had been named."""
    config_at, pending = outer.config.at, list(targets)
    while pending:
        config = config_at(pending[0])
        own = [target for target in pending if config_at(target) is config]
        workspace = outer if config is outer.config else Workspace(outer.files, config)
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


def _check(workspace: Workspace, targets: list[str], found: Found, progress: Progress) -> Outcome:
    config, real = workspace.config, workspace.files.real
    selection = Selection(config)
    results = [check_document(document, selection) for document in progress(found.documents)]
    files = {result.real_path for result in results if result.counts}
    unparsed = {result.real_path for result in results if result.counts and not result.is_parsed}
    results += [check_document(document, selection) for document in found.neighbours]
    named = {*targets, *map(real, targets)}

    @cache
    def is_named(path: str) -> bool:
        return path in named or ("/" in path and is_named(paths.parent(path))) or real(path) in files

    def is_wanted(path: str) -> bool:
        return is_named(path) and not config.excludes(path)

    findings = [each for each in _agreed(results) if is_wanted(each.place.path)]
    scripts = {real(path) for path in workspace.sources if is_wanted(path)}
    return Outcome(findings, files | scripts, [result.crash for result in results if result.crash], unparsed, [config])


def _agreed(results: list[Result]) -> Iterator[Finding]:
    """A file that a project and a plugin share is checked as both, and may need a suppression as only one."""
    used = {(result.real_path, *place) for result in results for place in result.used}
    for result in results:
        for each in result.findings:
            if each.rule != UNUSED or (result.real_path, *each.place[1:3]) not in used:
                yield each
