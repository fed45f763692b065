"""Judges a fix by its result: the file is checked again, and what it allows is compared. `--fix` and the editor ask."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from agentlint import capabilities
from agentlint.engine.run import Outcome
from agentlint.engine.splice import splice
from agentlint.finding import Finding, Fix
from agentlint.project.discovery import discover
from agentlint.project.document import Document
from agentlint.project.files import OverlayFiles
from agentlint.project.kinds import FileKind
from agentlint.project.workspace import Workspace
from agentlint.source import Source

Check = Callable[[Workspace, Sequence[str]], Outcome]
"""The findings in some paths, after the config and suppressions."""


class Held(StrEnum):
    """Why a fix was not applied, as a clause about it."""

    UNSAFE = "needs --unsafe-fixes"
    WIDENS = "would widen access, so it needs --unsafe-fixes"
    DISABLES = "would stop something that works today, so it needs --unsafe-fixes"
    UNPARSED = "would leave a file that does not parse"
    REFUSED = "would make Claude Code refuse the file"
    NO_CURE = "would not remove its finding"
    ENCODING = "cannot be written in the file's encoding"
    CHANGED = "is in a file that changed while agentlint ran"
    READ_ONLY = "is in a read-only file"
    OUTSIDE = "is in a file outside the named paths"


class Version(NamedTuple):
    """One state of a file: what it is read as, and what is found in it. A script is no document."""

    documents: list[Document]
    findings: list[Finding]

    @property
    def faults(self) -> int:
        return sum(document.fault is not None for document in self.documents)

    @property
    def is_refused(self) -> bool:
        return any(document.scope.host.is_refused(document) for document in self.documents)

    def is_fault_mended_by(self, batch: Sequence[Finding]) -> bool:
        """Other fixes may be made in a file with a fault, such as in the body of a command that has no header."""
        faults = (document.fault for document in self.documents)
        remedies = [fault.fix.edits for fault in faults if fault and fault.fix]
        return any(finding.fix and finding.fix.edits in remedies for finding in batch)


def by_file(workspace: Workspace, findings: Sequence[Finding]) -> dict[str, list[Finding]]:
    """By real path."""
    grouped: dict[str, list[Finding]] = {}
    for finding in findings:
        grouped.setdefault(workspace.files.real(finding.place.path), []).append(finding)
    return grouped


def versions(
    workspace: Workspace, names: Sequence[str], findings: Mapping[str, list[Finding]], forced: FileKind | None = None
) -> dict[str, Version]:
    """Those of the named files, by real path."""
    real_paths = map(workspace.files.real, names)
    found = {path: Version([], findings.get(path, [])) for path in real_paths}
    if workspace.config.exclude:  # A nearer configuration may have let the file in.
        workspace = workspace.anew(config=workspace.config._replace(exclude=()))
    for document in discover(workspace, names, forced).documents:
        if document.real_path in found:
            found[document.real_path].documents.append(document)
    return found


def objection(before: Version, batch: Sequence[Finding], after: Version, *, unsafe: bool) -> Held | None:
    """Why the fixes of `batch`, which turn one version into the other, must not be applied."""
    return _failure(before, batch, after) or (None if unsafe else _side_effect(before, after))


def as_offered(fix: Fix, held: Held | None) -> Fix | None:
    """A fix that is held back is marked unsafe, or is gone if no flag would help."""
    if held in (Held.UNSAFE, Held.WIDENS, Held.DISABLES):
        return fix._replace(safe=False)
    return None if held else fix


def vetted(workspace: Workspace, path: str, findings: Sequence[Finding], check: Check) -> Iterator[Finding]:
    """Findings of one file, each with its fix as it may be offered alone."""
    real = workspace.files.real(path)

    def version(state: Workspace) -> Version:
        return versions(state, [path], by_file(state, check(state, [path]).findings))[real]

    before, source = version(workspace), Source(path, workspace.files.read(real))
    for finding in findings:
        if finding.fix and (data := splice(source, [finding.fix])) is not None:
            after = version(workspace.anew(OverlayFiles(workspace.files, {real: data})))
            held = objection(before, [finding], after, unsafe=not finding.fix.safe)
            yield finding._replace(fix=as_offered(finding.fix, held))


def _failure(before: Version, batch: Sequence[Finding], after: Version) -> Held | None:
    """Whether the fixes broke the file or left their findings standing."""
    if before.is_fault_mended_by(batch):
        return Held.NO_CURE if after.findings == before.findings else None
    if len(after.documents) < len(before.documents) or after.faults > before.faults:
        return Held.UNPARSED
    if after.is_refused and not before.is_refused:
        return Held.REFUSED
    removed = Counter(map(_identity, before.findings)) - Counter(map(_identity, after.findings))
    return None if Counter(map(_identity, batch)) <= removed else Held.NO_CURE


def _side_effect(before: Version, after: Version) -> Held | None:
    changes = capabilities.changes(list(_affected(before.documents)), list(_affected(after.documents)))
    if any(change.widens for change in changes):
        return Held.WIDENS
    return Held.DISABLES if any(change.aspect == "loading" for change in changes) else None


def _identity(finding: Finding) -> tuple[object, ...]:
    return finding.rule, finding.message, finding.place.text


def _affected(documents: list[Document]) -> Iterator[Document]:
    """A definition's file decides only about itself. Any other decides about its scope, or a marketplace's plugins."""
    for document in documents:
        scope = document.scope
        yield from [document] if document.kind.has_header else scope.documents or [document]
        for folder in scope.listed_folders:
            plugins = (inner for inner in scope.workspace.scopes_at(folder) if inner.is_plugin)
            yield from (listed for plugin in plugins for listed in plugin.documents)
