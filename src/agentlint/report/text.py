"""The formats for people. The default gives each finding with its source line, a caret and the remedy."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from agentlint.finding import Finding, Severity, count
from agentlint.hosts import KINDS
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Line, Terminal
from agentlint.report import Report
from agentlint.report.excerpt import STYLES, block, location, title

_LONG_FROM = 20
"""From so many errors and warnings on, a report no longer fits a few screens and is sorted by weight."""
_FOLDED_FROM = 4
_PLACES_LISTED = 6


def text(report: Report, terminal: Terminal, *, verbose: bool = False) -> str:
    """`verbose` gives every finding in full, in the order of the files."""
    loud = [finding for finding in report.findings if finding.severity is not Severity.INFO]
    lines: list[Line] = []
    if verbose:
        lines += (line for finding in report.findings for line in (*block(finding, terminal), []))
    elif len(loud) < _LONG_FROM:
        for same in _grouped(loud, lambda finding: (finding.rule, finding.message, finding.help)):
            lines += _once(same, terminal, len(same))
        lines += _infos(report, terminal)
    else:
        lines += [*_infos(report, terminal), *_by_weight(loud, terminal), *_counts(loud), []]
    lines += ending(report, terminal, verbose=verbose)
    if len(loud) >= _LONG_FROM and not verbose:
        lines += terminal.wrap([("Next: ", "bold")], _next_step(report), indent=2)
    return terminal.render(lines)


def _grouped(findings: Iterable[Finding], key: Callable[[Finding], object]) -> list[list[Finding]]:
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.severity, key(finding)), []).append(finding)
    return list(groups.values())


def _by_weight(findings: list[Finding], terminal: Terminal) -> Iterator[Line]:
    """The weightiest come last, since the end is what a terminal leaves in view."""
    losses = {kind.loss for kind in KINDS.values()}
    sections: dict[str, list[Finding]] = {"Warnings": [], "Errors": [], "Errors that lose a whole file or plugin": []}
    warnings, errors, whole = sections.values()
    for finding in findings:
        if finding.severity is Severity.WARNING:
            warnings.append(finding)
        else:
            (whole if any(loss in finding.message for loss in losses) else errors).append(finding)
    for heading, own in sections.items():
        if own:
            yield from ([(f"{heading} ({len(own)})", "bold underline")], [])
        for same in _grouped(own, lambda finding: finding.rule):
            yield from _once(same, terminal, _PLACES_LISTED)


def _once(same: list[Finding], terminal: Terminal, listed: int) -> Iterator[Line]:
    """The first finding in full, and the places of the others, each with its message if that differs."""
    first, *others = same
    yield from block(first, terminal)
    if len(others) == listed + 1:
        listed += 1
    for finding in others[:listed]:
        difference = "" if finding.message == first.message else f": {finding.message}"
        yield from terminal.wrap([("  also ", "blue")], location(finding.place) + difference)
    if unlisted := others[listed:]:
        command = f"`agentlint check --select {first.rule} --verbose`"
        yield from terminal.wrap([("  also ", "blue")], f"{len(unlisted)} more, which {command} lists")
    yield []


def _infos(report: Report, terminal: Terminal) -> Iterator[Line]:
    """A line each, and one line for a rule with many."""
    infos = [finding for finding in report.findings if finding.severity is Severity.INFO]
    for same in _grouped(infos, lambda finding: finding.rule):
        is_folded = len(same) >= _FOLDED_FROM
        more = f" and {len(same) - 1} more; --verbose lists them" if is_folded else ""
        for finding in same[:1] if is_folded else same:
            yield from terminal.wrap(title(finding), f"{finding.message} ({location(finding.place)}{more})", indent=2)
    if infos:
        yield []


def _next_step(report: Report) -> str:
    if any(finding.fix and finding.fix.safe for finding in report.findings):
        return "run `agentlint check --fix`, which applies the safe fixes."
    if report.total(Severity.ERROR):
        return "mend the errors from the last one up, or accept them for now: `agentlint init`, or --write-baseline."
    return "nothing fails. `agentlint explain RULE` says what a warning means, and --min-severity error hides them."


def statistics(report: Report, terminal: Terminal) -> str:
    return terminal.render([*_counts(report.findings), *ending(report, terminal)])


def _counts(findings: Sequence[Finding]) -> Iterator[Line]:
    """A line a rule, the commonest first."""
    totals = Counter((finding.rule, finding.severity) for finding in findings)
    fixable = Counter((finding.rule, finding.severity) for finding in findings if finding.fix)
    width = len(str(max(totals.values(), default=0)))
    for (rule, severity), total in sorted(totals.items(), key=lambda row: (-row[1], row[0])):
        fixes = f" ({fixable[rule, severity]} fixable)" if fixable[rule, severity] else ""
        yield [(f"{total:>{width}}  ", ""), (f"{severity:<9}", STYLES[severity]), (rule + fixes, "")]


def concise(report: Report, terminal: Terminal, *, verbose: bool = False) -> str:
    """A line a finding, never wrapped, as editors and `grep` want it."""
    lines: list[Line] = [
        [(f"{location(finding.place)}: ", ""), title(finding)[0], (f" {finding.message}", "")]
        for finding in report.findings
    ]
    return terminal.render([*lines, *ending(report, terminal, verbose=verbose)])


def ending(report: Report, terminal: Terminal, *, verbose: bool = False) -> Iterator[Line]:
    """The baseline's stale entries, then the summary."""
    is_folded = len(report.stale) >= _FOLDED_FROM and not verbose
    more = f" and {len(report.stale) - 1} more; --verbose lists them" if is_folded else ""
    for entry in report.stale[:1] if is_folded else report.stale:
        yield [("stale baseline entry: ", "bold"), (f"{entry.rule} in {shown_path(entry.path)}{more}", "")]
    yield from terminal.wrap([], summary(report))


def summary(report: Report) -> str:
    if not report.files and not report.findings:
        return "Nothing to check: found no agents, plugins, skills or settings."
    totals = [count(total, severity.value) for severity in Severity if (total := report.total(severity))]
    safety = Counter(finding.fix.safe for finding in report.findings if finding.fix)
    flags = ((True, "--fix"), (False, "--fix --unsafe-fixes"))
    fixes = ", ".join(f"{safety[safe]} fixable with {flag}" for safe, flag in flags if safety[safe])
    others = (
        (report.fixed, "fixed"),
        (report.below_level, "below --min-severity"),
        (report.hidden, "hidden by the baseline"),
        (len(report.stale), "stale in the baseline (--write-baseline drops them)"),
    )
    parts = [(", ".join(totals) or "no findings") + (f" ({fixes})" if fixes else "")]
    parts += [f"{total} {what}" for total, what in others if total]
    return f"Checked {count(report.files, 'file')}: {', '.join(parts)}."
