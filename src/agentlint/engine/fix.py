"""The fix loop: splice in memory, check again, compare capabilities, and repeat. Nothing is written until `write`.

mended = mend(workspace, targets, lambda workspace, paths: check(workspace, paths, forced), forced=forced)
failures = write(mended.rewrites)  # or report.patch.patch(mended.rewrites, terminal)
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from agentlint import capabilities, paths
from agentlint.engine.run import Outcome
from agentlint.engine.splice import apart, splice
from agentlint.finding import Finding
from agentlint.project import writing
from agentlint.project.discovery import discover
from agentlint.project.document import Document
from agentlint.project.files import OverlayFiles
from agentlint.project.kinds import FileKind
from agentlint.project.workspace import Workspace
from agentlint.source import Source

Check = Callable[[Workspace, Sequence[str]], Outcome]
"""The findings in some paths, after the config and suppressions."""

_MAX_PASSES = 50
_MAX_TRIED_SINGLY = 20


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


class Rewrite(NamedTuple):
    old: bytes
    new: bytes
    fixes: int


class Mended(NamedTuple):
    rewrites: dict[str, Rewrite]
    """By real path."""
    held: Counter[Held]
    outcome: Outcome
    """The check of the mended files. A fix that was held back is marked unsafe, or is gone if no flag would help."""


def mend(
    workspace: Workspace, targets: Sequence[str], check: Check, *, forced: FileKind | None = None, unsafe: bool = False
) -> Mended:
    """`targets` are absolute. `check` is asked about them at the start and the end, and between about changed files."""
    loop = _Loop(workspace, targets, check, forced, unsafe)
    outcome = check(workspace, targets)
    # A mended manifest can bring in more files, which a second run must not find unmended.
    while loop.settle(outcome.findings):
        outcome = check(loop.workspace_with({}), targets)
    held: Counter[Held] = Counter()
    findings = []
    for finding in outcome.findings:
        if finding.fix:
            held[reason := loop.why_held(finding)] += 1
            is_offered = reason in (Held.UNSAFE, Held.WIDENS, Held.DISABLES)
            finding = finding._replace(fix=finding.fix._replace(safe=False) if is_offered else None)
        findings.append(finding)
    rewrites = {path: Rewrite(file.original, file.data, file.fixes) for path, file in loop.changed().items()}
    return Mended(rewrites, held, outcome._replace(findings=findings))


def write(rewrites: Mapping[str, Rewrite]) -> dict[str, str]:
    """Writes each file atomically. Gives the paths that were left as they are, each with the cause."""
    failures = {}
    for path, rewrite in rewrites.items():
        try:
            if not writing.replace(path, rewrite.old, rewrite.new):
                failures[path] = "it changed while agentlint ran"
        except OSError as error:
            failures[path] = str(error.strerror)
    return failures


class _File:
    """One file on its way. `names` are the paths by which findings reached it."""

    def __init__(self, data: bytes) -> None:
        self.original = self.data = data
        self.names: dict[str, None] = {}
        self.fixes = self.passes = 0
        self.findings: list[Finding] = []
        self.documents: list[Document] = []
        self.attempts: Iterator[list[Finding]] = iter(())
        self.held: dict[str, Held] = {}
        """By rule."""
        self.is_half_mended = False
        self.refusal: Held | None = None
        """Why none of its fixes is applied."""

    def take(self, findings: list[Finding], unsafe: bool) -> None:
        self.findings = findings
        self.names |= dict.fromkeys(finding.place.path for finding in findings)
        self.attempts = _attempts([each for each in findings if each.fix and (unsafe or each.fix.safe)])

    def give_up(self, reason: Held) -> None:
        self.data, self.fixes, self.refusal = self.original, 0, reason


def _attempts(findings: list[Finding]) -> Iterator[list[Finding]]:
    """All the fixes at once, which nearly always works. Then each rule's, then each fix alone."""
    rules = dict.fromkeys(finding.rule for finding in findings)
    groups = [findings, *([finding for finding in findings if finding.rule == rule] for rule in rules)]
    tried: list[list[Finding]] = [[]]
    for group in (*groups, *([finding] for finding in findings[:_MAX_TRIED_SINGLY])):
        if (batch := apart(group)) not in tried:
            tried.append(batch)
            yield batch


class _Loop:
    """All files advance together, so that a pass costs one check however many there are."""

    def __init__(
        self, workspace: Workspace, targets: Sequence[str], check: Check, forced: FileKind | None, unsafe: bool
    ) -> None:
        self.workspace, self.check, self.forced, self.unsafe = workspace, check, forced, unsafe
        self.is_named = paths.within_any({workspace.files.real(target) for target in targets})
        self.files: dict[str, _File] = {}

    def changed(self) -> dict[str, _File]:
        return {path: file for path, file in self.files.items() if file.data != file.original}

    def workspace_with(self, trials: Mapping[str, bytes]) -> Workspace:
        contents = {path: file.data for path, file in self.changed().items()} | dict(trials)
        return self.workspace.anew(OverlayFiles(self.workspace.files, contents))

    def why_held(self, finding: Finding) -> Held:
        file = self.files.get(self.workspace.files.real(finding.place.path))
        if not file or not (self.unsafe or (finding.fix and finding.fix.safe)):
            return Held.UNSAFE
        return file.refusal or file.held.get(finding.rule, Held.NO_CURE)

    def settle(self, findings: list[Finding]) -> bool:
        """Applies what can be applied. False if that is nothing."""
        before = {path: file.data for path, file in self.changed().items()}
        # A wave's files have no say about one another, so that a change in capability has one file to blame.
        waves: dict[str, dict[str, _File]] = {}
        for path, found in self._by_file(findings).items():
            if any(each.fix and (self.unsafe or each.fix.safe) for each in found):
                file = self.files[path] = self.files.get(path) or self._open(path)
                if any(each.digest not in (None, hash(file.data)) for each in found):
                    file.give_up(Held.CHANGED)
                if not file.refusal:
                    file.take(found, self.unsafe)
                    waves.setdefault("" if path.endswith(".md") else paths.name(path), {})[path] = file
        for wave in waves.values():
            self._settle_wave(wave)
        return before != {path: file.data for path, file in self.changed().items()}

    def _settle_wave(self, wave: dict[str, _File]) -> None:
        for path, documents in self._documents(self.workspace_with({}), wave).items():
            wave[path].documents = documents
        while batches := {path: batch for path, file in wave.items() if (batch := next(file.attempts, None))}:
            self._try(batches)
        for file in wave.values():
            # A header may take several fixes to mend, so only the last step has to parse.
            if file.is_half_mended:
                file.give_up(Held.UNPARSED)

    def _open(self, path: str) -> _File:
        file = _File(self.workspace.files.read(path))
        if not self.is_named(path) or self.workspace.config.at(path).excludes(path):
            file.refusal = Held.OUTSIDE
        elif writing.is_read_only(path):
            file.refusal = Held.READ_ONLY
        return file

    def _try(self, batches: dict[str, list[Finding]]) -> None:
        trials = {}
        for path, batch in batches.items():
            data = splice(Source(path, self.files[path].data), [finding.fix for finding in batch if finding.fix])
            if data is None:
                self.files[path].held |= dict.fromkeys((finding.rule for finding in batch), Held.ENCODING)
            else:
                trials[path] = data
        workspace, files = self.workspace_with(trials), {path: self.files[path] for path in trials}
        findings = self._by_file(self.check(workspace, _names(files)).findings) if files else {}
        for path, documents in self._documents(workspace, files).items():
            file, batch, found = files[path], batches[path], findings.get(path, [])
            if reason := _failure(file, batch, documents, found) or self._side_effect(path, documents):
                file.held |= dict.fromkeys((finding.rule for finding in batch), reason)
            elif file.passes == _MAX_PASSES:
                file.give_up(Held.NO_CURE)
                file.take([], self.unsafe)
            else:
                is_mending = file.is_half_mended or _mends_fault(batch, file.documents)
                file.is_half_mended = is_mending and _faults(documents) > 0
                file.data, file.documents = trials[path], documents
                file.fixes, file.passes = file.fixes + len(batch), file.passes + 1
                file.take(found, self.unsafe)

    def _side_effect(self, path: str, documents: list[Document]) -> Held | None:
        if self.unsafe:
            return None
        changes = capabilities.changes(list(_affected(self.files[path].documents)), list(_affected(documents)))
        if any(change.widens for change in changes):
            return Held.WIDENS
        return Held.DISABLES if any(change.aspect == "loading" for change in changes) else None

    def _by_file(self, findings: list[Finding]) -> dict[str, list[Finding]]:
        grouped: dict[str, list[Finding]] = {}
        for finding in findings:
            grouped.setdefault(self.workspace.files.real(finding.place.path), []).append(finding)
        return grouped

    def _documents(self, workspace: Workspace, files: Mapping[str, _File]) -> dict[str, list[Document]]:
        """What each file is read as. A script is no document."""
        grouped: dict[str, list[Document]] = {path: [] for path in files}
        if workspace.config.exclude:  # A nearer configuration may have let the file in.
            workspace = workspace.anew(config=workspace.config._replace(exclude=()))
        for document in discover(workspace, _names(files), self.forced).documents:
            grouped.get(document.real_path, []).append(document)
        return grouped


def _names(files: Mapping[str, _File]) -> list[str]:
    return [name for file in files.values() for name in file.names]


def _failure(file: _File, batch: list[Finding], documents: list[Document], findings: list[Finding]) -> Held | None:
    """Whether the fixes broke the file or left their findings standing."""
    if _mends_fault(batch, file.documents):
        return Held.NO_CURE if findings == file.findings else None
    if len(documents) < len(file.documents) or _faults(documents) > _faults(file.documents):
        return Held.UNPARSED
    if any(map(_is_refused, documents)) and not any(map(_is_refused, file.documents)):
        return Held.REFUSED
    removed = Counter(map(_identity, file.findings)) - Counter(map(_identity, findings))
    return None if Counter(map(_identity, batch)) <= removed else Held.NO_CURE


def _is_refused(document: Document) -> bool:
    return document.scope.host.is_refused(document)


def _faults(documents: list[Document]) -> int:
    return sum(document.fault is not None for document in documents)


def _mends_fault(batch: list[Finding], documents: list[Document]) -> bool:
    """Other fixes may be made in a file with a fault, such as in the body of a command that has no header."""
    remedies = [document.fault.fix.edits for document in documents if document.fault and document.fault.fix]
    return any(finding.fix and finding.fix.edits in remedies for finding in batch)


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
