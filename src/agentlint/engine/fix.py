"""The fix loop: splice in memory, check again, compare capabilities, and repeat. Nothing is written until `write`.

mended = mend(workspace, targets, lambda workspace, paths: check(workspace, paths, forced), forced=forced)
failures = write(mended.rewrites)  # or report.patch.patch(mended.rewrites, terminal)
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from agentlint import paths
from agentlint.engine.run import Outcome
from agentlint.engine.splice import apart, splice
from agentlint.engine.vetting import Check, Held, Version, as_offered, by_file, objection, versions
from agentlint.finding import Finding
from agentlint.project import writing
from agentlint.project.files import OverlayFiles
from agentlint.project.kinds import FileKind
from agentlint.project.workspace import Workspace
from agentlint.source import Source

__all__ = ["Held", "Mended", "Rewrite", "mend", "write"]

_MAX_PASSES = 50
_MAX_TRIED_SINGLY = 20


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
            finding = finding._replace(fix=as_offered(finding.fix, reason))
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
        self.version = Version([], [])
        self.attempts: Iterator[list[Finding]] = iter(())
        self.held: dict[str, Held] = {}
        """By rule."""
        self.is_half_mended = False
        self.refusal: Held | None = None
        """Why none of its fixes is applied."""

    def take(self, findings: list[Finding], unsafe: bool) -> None:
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
        grouped = by_file(self.workspace, findings)
        # A wave's files have no say about one another, so that a change in capability has one file to blame.
        waves: dict[str, dict[str, _File]] = {}
        for path, found in grouped.items():
            if any(each.fix and (self.unsafe or each.fix.safe) for each in found):
                file = self.files[path] = self.files.get(path) or self._open(path)
                if any(each.digest not in (None, hash(file.data)) for each in found):
                    file.give_up(Held.CHANGED)
                if not file.refusal:
                    file.take(found, self.unsafe)
                    waves.setdefault("" if path.endswith(".md") else paths.name(path), {})[path] = file
        for wave in waves.values():
            self._settle_wave(wave, grouped)
        return before != {path: file.data for path, file in self.changed().items()}

    def _settle_wave(self, wave: dict[str, _File], findings: dict[str, list[Finding]]) -> None:
        for path, version in versions(self.workspace_with({}), _names(wave), findings, self.forced).items():
            wave[path].version = version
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
        findings = by_file(workspace, self.check(workspace, _names(files)).findings) if files else {}
        for path, version in versions(workspace, _names(files), findings, self.forced).items():
            file, batch = files[path], batches[path]
            if reason := objection(file.version, batch, version, unsafe=self.unsafe):
                file.held |= dict.fromkeys((finding.rule for finding in batch), reason)
            elif file.passes == _MAX_PASSES:
                file.give_up(Held.NO_CURE)
                file.take([], self.unsafe)
            else:
                is_mending = file.is_half_mended or file.version.is_fault_mended_by(batch)
                file.is_half_mended = is_mending and version.faults > 0
                file.data, file.version = trials[path], version
                file.fixes, file.passes = file.fixes + len(batch), file.passes + 1
                file.take(version.findings, self.unsafe)


def _names(files: Mapping[str, _File]) -> list[str]:
    return [name for file in files.values() for name in file.names]
