"""Checks one document: its rules, then its suppression comments."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from agentlint import paths
from agentlint.engine.findings import finding
from agentlint.engine.selection import Selection
from agentlint.finding import Finding
from agentlint.hosts import all_rules
from agentlint.project.document import Document
from agentlint.rules.excuses import NEVER_EXCUSED
from agentlint.rules.suppressions import Suppression
from agentlint.syntax.suppression import Comment, comments


class Result(NamedTuple):
    """Plain values, which hold on to no file."""

    real_path: str
    counts: bool = False
    """False for a guess that turned out to be no definition."""
    is_parsed: bool = False
    findings: tuple[Finding, ...] = ()
    used: tuple[tuple[int, int], ...] = ()
    """The line and column of each name in a suppression comment that silenced something."""
    crash: str | None = None


def check_document(document: Document, selection: Selection) -> Result:
    try:
        if not document.counts:
            return Result(document.real_path)
        subjects = selection.checks(document.kind, document.scope.host).subjects(document)
        found = tuple(_findings(subjects, document, selection))
        result = Result(document.real_path, True, not document.fault, found)
        written = comments(document.frontmatter) if document.frontmatter else None
        if written:
            result = _suppress(result, written, document, selection)
        return _excuse(result, document, selection) if result.findings else result
    except Exception as error:  # One file must not keep the others from being checked.
        return Result(document.real_path, True, crash=f"{document.path}: {_describe(error)}")


def _findings(visited: Iterable[object], document: Document, selection: Selection) -> Iterator[Finding]:
    checks = selection.checks(document.kind, document.scope.host)
    for subject in visited:
        for rule in checks.rules_for(subject):
            for problem in rule.check(subject):
                path = problem.span.source.path
                if not selection.is_ignored_in(rule, path, document.scope.files.real(path)):
                    is_unfixable = problem.fix and _is_installed_copy(document)
                    yield finding(rule, problem._replace(fix=None) if is_unfixable else problem)


def _is_installed_copy(document: Document) -> bool:
    workspace = document.scope.workspace
    folders = document.scope.host.installed_copies(workspace.home)
    return any(paths.is_within(document.path, folder) for folder in folders)


def _excuse(result: Result, document: Document, selection: Selection) -> Result:
    """One finding takes the place of the others in a file whose faults cost nothing."""
    if not (excuse := document.excuse):
        return result
    never_excused = selection.checks(document.kind, document.scope.host).ids_in(NEVER_EXCUSED)
    standing = [each for each in result.findings if each.rule in never_excused]
    if len(standing) == len(result.findings):
        return result
    return result._replace(findings=(*standing, *_findings([excuse], document, selection)))


def _suppress(result: Result, written: list[Comment], document: Document, selection: Selection) -> Result:
    is_imposed = document.scope.workspace.config.is_imposed
    # A file cannot excuse itself from a policy that is given from outside.
    binding = {each.rule for each in result.findings if each.breaches and is_imposed}
    by_rule: dict[str, list[int]] = {}
    for index, each in enumerate(result.findings):
        if each.place.path == document.path and each.rule not in binding:
            by_rule.setdefault(each.rule, []).append(index)
    silenced, used, suppressions = set(), [], []
    for comment in written:
        idle = []
        for name in comment.names if comment.stands_alone else ():
            if hits := [i for i in by_rule.get(name.text, ()) if result.findings[i].place.line in comment.lines]:
                silenced.update(hits)
                used.append(document.source.position(name.start))
            elif name.text not in binding and selection.runs(name.text, document.path, document.real_path):
                idle.append(name)
        suppressions.append(Suppression(comment, idle, all_rules()))
    kept = (each for index, each in enumerate(result.findings) if index not in silenced)
    own = _findings(suppressions if result.is_parsed else (), document, selection)
    return result._replace(findings=(*kept, *own), used=tuple(used))


def _describe(error: Exception) -> str:
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {frame.name} ({paths.name(paths.absolute(frame.filename))}:{frame.lineno})"
