"""Runs rules over the documents in the named paths."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from agentlint.engine.findings import finding
from agentlint.engine.selection import select
from agentlint.finding import Finding
from agentlint.model.subjects import subjects
from agentlint.project import paths
from agentlint.project.discovery import discover
from agentlint.project.document import Document, Kind
from agentlint.project.workspace import Workspace
from agentlint.rules.registry import Rule


class Outcome(NamedTuple):
    findings: list[Finding]
    files: set[str]
    """The real paths of the files that were checked."""
    crashes: list[str]
    """Our own bugs, each with the file that set it off."""


def check(workspace: Workspace, targets: Sequence[str], forced: Kind | None = None) -> Outcome:
    """`targets` are absolute paths. With `forced`, each is a file of that kind."""
    checker = _Checker(select(workspace.config))
    found = discover(workspace, targets, forced)
    outcome = checker.check(found.documents)
    from_neighbours = checker.check(found.neighbours)
    named = {*targets, *map(workspace.files.real, targets)}

    @cache
    def is_reported(path: str) -> bool:
        is_named = path in named or ("/" in path and is_reported(paths.parent(path)))
        return is_named or (workspace.files.real(path) in outcome.files)

    def is_wanted(path: str) -> bool:
        return is_reported(path) and not workspace.config.excludes(path)

    # A linked file, or a script that several hooks run, is met more than once.
    unique: dict[tuple[object, ...], Finding] = {}
    for each in (*outcome.findings, *from_neighbours.findings):
        if is_wanted(each.place.path):
            unique.setdefault((workspace.files.real(each.place.path), *each.place[1:3], each.rule, each.help), each)
    scripts = {workspace.files.real(path) for path in workspace.sources if is_wanted(path)}
    findings = sorted(unique.values(), key=lambda each: (*each.place[:3], each.rule))
    return Outcome(findings, outcome.files | scripts, outcome.crashes + from_neighbours.crashes)


class _Checker:
    def __init__(self, rules: list[Rule]) -> None:
        self._rules_for: Callable[[type], list[Rule]] = cache(
            lambda subject: [rule for rule in rules if issubclass(subject, rule.visits)]
        )

    def check(self, documents: Iterable[Document]) -> Outcome:
        outcome = Outcome([], set(), [])
        for document in documents:
            try:
                if document.counts:
                    outcome.files.add(document.real_path)
                    for subject in subjects(document):
                        for rule in self._rules_for(type(subject)):
                            for problem in rule.check(subject):
                                outcome.findings.append(finding(rule, problem))
            except Exception as error:  # One file must not keep the others from being checked.
                outcome.crashes.append(f"{document.path}: {_describe(error)}")
        return outcome


def _describe(error: Exception) -> str:
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {frame.name} ({paths.name(paths.absolute(frame.filename))}:{frame.lineno})"
