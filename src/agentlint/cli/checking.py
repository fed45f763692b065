"""What `check` does with its options. It is a module apart so that `--help` and completion need not import it."""

import os
import sys
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from agentlint import UserError, paths
from agentlint.cli import complain
from agentlint.config import FILE_NAMES, Config, Finder
from agentlint.engine.run import Outcome, check, merge
from agentlint.finding import Severity, count
from agentlint.hosts import HOSTS, KINDS
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Terminal, show
from agentlint.project import git
from agentlint.project.files import MAX_BYTES, DiskFiles, Files, OverlayFiles, TrackedFiles
from agentlint.project.workspace import Workspace
from agentlint.report import Report
from agentlint.report.formats import is_report, render
from agentlint.report.progress import progress
from agentlint.syntax.globs import Paths

if TYPE_CHECKING:
    from agentlint.engine.fix import Rewrite


class CheckOptions(NamedTuple):
    named: tuple[str, ...]
    form: str
    output: str | None
    select: tuple[str, ...]
    ignore: tuple[str, ...]
    exclude: tuple[str, ...]
    tracked: bool
    kind: str | None
    stdin_filename: str | None
    min_severity: str
    user: bool
    strict: bool
    verbose: bool
    statistics: bool
    fix: bool
    unsafe_fixes: bool
    diff: bool
    baseline: str | None
    write_baseline: str | None
    config: str | None
    colour: str

    @property
    def stdin_path(self) -> str:
        is_json = self.kind and KINDS[self.kind].syntax == "json"
        return paths.absolute(self.stdin_filename or ("stdin.json" if is_json else "stdin.md"))

    def amend(self, config: Config) -> Config:
        """`--select` starts afresh, while `--ignore` and `--exclude` add to the configuration."""
        baseline = self.write_baseline or self.baseline
        return config._replace(
            select=self.select or config.select,
            ignore=(*(() if self.select else config.ignore), *self.ignore),
            exclude=(*config.exclude, *([Paths(paths.absolute("."), self.exclude)] if self.exclude else ())),
            baseline=paths.absolute(baseline) if baseline else config.baseline,
        )


def run(options: CheckOptions) -> int:
    _refuse_conflicts(options)
    targets = [options.stdin_path if path == "-" else paths.absolute(path) for path in options.named or ["."]]
    disk = DiskFiles()
    config = Finder(options.config, options.amend, disk.entries).at(targets[0])
    if options.user:
        from agentlint.cli.whole_session import user_targets

        targets = user_targets(Workspace(HOSTS, disk), targets, are_named=bool(options.named))
    outcome, rewrites = _examine(options, targets, disk, config)
    for crash in outcome.crashes:
        complain(f"a bug in agentlint kept it from checking {crash}")
    if options.named and not outcome.files:
        raise UserError("nothing to check in the named paths; unless they are excluded, `--as KIND` says what they are")
    if options.diff:
        _show_patch(rewrites, options)
        return 2 if outcome.crashes else int(bool(rewrites))
    if options.output:
        _protect(options.output, options, outcome, disk)
    report = _report(options, outcome, config, targets)
    written = _write(rewrites) if rewrites else {}
    if len(written) < len(rewrites):  # The findings whose fixes did not reach the disk still stand.
        outcome, _ = _examine(options._replace(fix=False), targets, DiskFiles(), config)
        report = _report(options, outcome, config, targets)
    report = report._replace(fixed=sum(rewrite.fixes for rewrite in written.values()))
    _deliver(report.from_level(Severity(options.min_severity)), options)
    if outcome.crashes or len(written) < len(rewrites):
        return 2
    return int(bool(report.total(Severity.ERROR) or (options.strict and report.total(Severity.WARNING))))


def _refuse_conflicts(options: CheckOptions) -> None:
    has_report = options.form != "text" or options.output or options.statistics or options.write_baseline
    conflicts = {
        "--unsafe-fixes needs --fix or --diff": options.unsafe_fixes and not (options.fix or options.diff),
        "--fix cannot write to stdin; use --diff": options.fix and not options.diff and "-" in options.named,
        "--diff prints a patch, and cannot write a report or a baseline too": options.diff and has_report,
        "--stdin-filename needs `-` among the paths": options.stdin_filename and "-" not in options.named,
        "--tracked hides your own files, so it cannot go with --user": options.tracked and options.user,
        "give --baseline or --write-baseline, not both": options.baseline and options.write_baseline,
    }
    for message, applies in conflicts.items():
        if applies:
            raise UserError(message)


def _examine(
    options: CheckOptions, targets: list[str], disk: DiskFiles, config: Config
) -> tuple[Outcome, dict[str, "Rewrite"]]:
    """The findings, after any fixes, which are so far only in memory."""
    forced = KINDS[options.kind] if options.kind else None
    piped = {options.stdin_path: sys.stdin.buffer.read(MAX_BYTES + 1)} if "-" in options.named else {}
    session_folder = paths.absolute(".") if options.user else None
    outcomes = []
    rewrites: dict[str, Rewrite] = {}
    for files, own in _by_repository(targets) if options.tracked else [(disk, targets)]:
        workspace = Workspace(HOSTS, OverlayFiles(files, piped) if piped else files, config, session_folder)
        if options.tracked:
            _refuse_untracked(own, workspace.files)
        if options.fix or options.diff:
            from agentlint.engine.fix import Held, mend

            mended = mend(workspace, own, partial(check, forced=forced), forced=forced, unsafe=options.unsafe_fixes)
            for reason, total in mended.held.items():
                if reason is not Held.UNSAFE:  # The summary counts those.
                    complain(f"left {count(total, 'finding')} whose fix {reason}")
            outcomes.append(mended.outcome)
            rewrites |= mended.rewrites
        else:
            outcomes.append(check(workspace, own, forced, progress))
    if options.user:
        from agentlint.cli.whole_session import other_layers

        outcomes += other_layers(workspace, outcomes[0].files)
    return (outcomes[0] if len(outcomes) == 1 else merge(outcomes, disk)), rewrites


def _by_repository(targets: list[str]) -> list[tuple[Files, list[str]]]:
    grouped: dict[str, list[str]] = {}
    for target in targets:
        if (root := git.root_of(target)) is None:
            raise UserError(f"--tracked needs a git repository, and {shown_path(target)} is in none")
        grouped.setdefault(paths.on_disk(f"{root}/"), []).append(target)
    return [(TrackedFiles(root, git.tracked(root)), own) for root, own in grouped.items()]


def _refuse_untracked(targets: list[str], files: Files) -> None:
    for target in targets:
        if os.path.lexists(target) and not files.entry(target):
            raise UserError(f"{shown_path(target)}: git does not track this, so --tracked does not see it")


def _protect(output: str, options: CheckOptions, outcome: Outcome, disk: DiskFiles) -> None:
    """After a slip such as `--output agents/*.md`, the file to be lost is not even among those checked."""
    from agentlint.engine.single import document_at

    real = disk.real(paths.absolute(output))
    own = [options.config, *(config.baseline for config in outcome.configs)]
    is_own = paths.name(real) in FILE_NAMES or any(file and disk.real(paths.absolute(file)) == real for file in own)
    if is_own or real in outcome.files or (os.path.isfile(real) and document_at(disk, real)):
        raise UserError(f"--output would overwrite {output}, which agentlint reads")
    if os.path.isfile(real) and not is_report(real):
        raise UserError(
            f"--output would overwrite {output}, which is no earlier report; remove it, or name another file"
        )


def _report(options: CheckOptions, outcome: Outcome, config: Config, targets: Sequence[str]) -> Report:
    if not any(each.baseline for each in outcome.configs):
        return Report(outcome.findings, len(outcome.files))
    from agentlint.engine import baseline

    if file := options.write_baseline:
        if outcome.crashes:
            raise UserError("the check is incomplete, so no baseline is written")
        is_named = Finder(options.config).at(paths.parent(paths.absolute(file))).baseline == paths.absolute(file)
        usage = (
            "" if is_named or os.path.lexists(file) else "; name it in --baseline, or as `baseline` in agentlint.toml"
        )
        total = baseline.write(paths.absolute(file), outcome, config, targets)
        complain(f"{file} now holds {count(total, 'finding')}{usage}")
    findings, hidden, stale, outdated = baseline.sift(outcome, config, targets)
    if outdated:
        entries = f"the baseline hides {count(outdated, 'finding')} by entries of release 0.1.0"
        complain(f"{entries}, which also hide a wider breach or give a password away; --write-baseline renews them")
    return Report(findings, len(outcome.files), hidden, stale)


def _show_patch(rewrites: dict[str, "Rewrite"], options: CheckOptions) -> None:
    from agentlint.report.patch import patch

    show(patch(rewrites, Terminal(sys.stdout, options.colour)))
    total = sum(rewrite.fixes for rewrite in rewrites.values())
    complain(f"would fix {count(total, 'finding')} in {count(len(rewrites), 'file')}")


def _write(rewrites: dict[str, "Rewrite"]) -> dict[str, "Rewrite"]:
    """Gives those that reached the disk."""
    from agentlint.engine.fix import write

    failures = write(rewrites)
    for path, cause in failures.items():
        complain(f"{shown_path(path)} was not fixed: {cause}")
    return {path: rewrite for path, rewrite in rewrites.items() if path not in failures}


def _deliver(report: Report, options: CheckOptions) -> None:
    form = options.form
    if options.output:
        text = render(form, report, Terminal(), verbose=options.verbose)
        os.makedirs(os.path.dirname(options.output) or ".", exist_ok=True)
        with open(options.output, "w", encoding="utf-8", newline="\n") as file:
            file.write(text)
        form = "text"
    if options.statistics and form in ("text", "concise"):
        form = "statistics"
    elif options.statistics:  # A machine reads stdout.
        sys.stderr.write(render("statistics", report, Terminal(sys.stderr, options.colour)))
    show(render(form, report, Terminal(sys.stdout, options.colour), verbose=options.verbose))
