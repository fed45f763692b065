"""The formats for people. The default gives each finding with its source line, a caret and the remedy."""

from collections import Counter
from collections.abc import Iterator

from agentlint.finding import Finding, Place, Severity, count
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Line, Terminal, width_of
from agentlint.report import Report
from agentlint.source import printable

STYLES = {Severity.ERROR: "bold red", Severity.WARNING: "bold yellow", Severity.INFO: "bold cyan"}
_FOLDED_FROM = 4
_UNWRAPPED_WIDTH = 120


def text(report: Report, terminal: Terminal, *, verbose: bool = False) -> str:
    lines: list[Line] = []
    for finding in report.findings:
        if verbose or finding.severity is not Severity.INFO:
            lines += _block(finding, terminal)
    if not verbose and (infos := list(_infos(report, terminal))):
        lines += [*infos, []]
    return terminal.render([*lines, *ending(report, terminal, verbose=verbose)])


def concise(report: Report, terminal: Terminal, *, verbose: bool = False) -> str:
    """A line a finding, never wrapped, as editors and `grep` want it."""
    lines: list[Line] = [
        [(f"{location(finding.place)}: ", ""), _title(finding)[0], (f" {finding.message}", "")]
        for finding in report.findings
    ]
    return terminal.render([*lines, *ending(report, terminal, verbose=verbose)])


def statistics(report: Report, terminal: Terminal) -> str:
    """A line a rule, the commonest first."""
    totals = Counter((finding.rule, finding.severity) for finding in report.findings)
    fixable = Counter((finding.rule, finding.severity) for finding in report.findings if finding.fix)
    width = len(str(max(totals.values(), default=0)))
    lines: list[Line] = []
    for (rule, severity), total in sorted(totals.items(), key=lambda row: (-row[1], row[0])):
        fixes = f" ({fixable[rule, severity]} fixable)" if fixable[rule, severity] else ""
        lines.append([(f"{total:>{width}}  ", ""), (f"{severity:<9}", STYLES[severity]), (rule + fixes, "")])
    return terminal.render([*lines, *ending(report, terminal)])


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
        (report.hidden, "hidden by the baseline"),
        (len(report.stale), "stale in the baseline (--write-baseline drops them)"),
    )
    parts = [(", ".join(totals) or "no findings") + (f" ({fixes})" if fixes else "")]
    parts += [f"{total} {what}" for total, what in others if total]
    return f"Checked {count(report.files, 'file')}: {', '.join(parts)}."


def location(place: Place) -> str:
    """It can start a line, where a CI runner would take `::` for a command."""
    path = shown_path(place.path)
    return f"{'./' * path.lstrip().startswith('::')}{path}:{place.line}:{place.column}"


def _title(finding: Finding) -> Line:
    return [(f"{finding.severity}[{finding.rule}]", STYLES[finding.severity]), (": ", "")]


def _infos(report: Report, terminal: Terminal) -> Iterator[Line]:
    """A line each, and one line for a rule with many."""
    by_rule: dict[str, list[Finding]] = {}
    for finding in report.findings:
        if finding.severity is Severity.INFO:
            by_rule.setdefault(finding.rule, []).append(finding)
    for same in by_rule.values():
        is_folded = len(same) >= _FOLDED_FROM
        more = f" and {len(same) - 1} more; --verbose lists them" if is_folded else ""
        for finding in same[:1] if is_folded else same:
            yield from terminal.wrap(_title(finding), f"{finding.message} ({location(finding.place)}{more})", indent=2)


def _block(finding: Finding, terminal: Terminal) -> Iterator[Line]:
    gutter = len(str(max(place.line for place in (finding.place, *finding.related))))
    width = max((terminal.width or _UNWRAPPED_WIDTH) - gutter - 3, 20)
    yield from terminal.wrap(_title(finding), finding.message, "bold", indent=2)
    path = None
    for place in (finding.place, *finding.related):
        if place.path != path:
            yield [(f"{' ' * gutter}{':::' if path else '-->'} ", "blue"), (location(place), "")]
            path = place.path
        if place.excerpt.strip():
            before, marked, after = _fit(place, width)
            mark, style = ("^", STYLES[finding.severity]) if place is finding.place else ("-", "blue")
            yield [(f"{place.line:>{gutter}} | ", "blue"), (before + marked + after, "")]
            marks = f"{mark * max(width_of(marked), 1)} {place.label}".rstrip()
            yield [(f"{' ' * gutter} | ", "blue"), (" " * width_of(before), ""), (marks, style)]
    if finding.help:
        yield from terminal.wrap([(f"{' ' * gutter} = ", "blue"), ("help: ", "bold")], finding.help)
    yield []


def _fit(place: Place, width: int) -> tuple[str, str, str]:
    """The line before, in and after the span, cut to the width around the span."""
    start, end = place.column - place.excerpt_column, place.end_column - place.excerpt_column
    pieces = (place.excerpt[:start], place.excerpt[start:end], place.excerpt[end:])
    before, marked, after = (printable(piece.replace("\t", "    ")) for piece in pieces)
    if width_of(before + marked + after) <= width:
        return before, marked, after
    room = max(width // 3, width - width_of(marked + after))
    before = _cut(before[::-1], room)[::-1]
    marked = _cut(marked, width - width_of(before))
    return before, marked, _cut(after, width - width_of(before + marked))


def _cut(piece: str, width: int) -> str:
    if width_of(piece) <= width:
        return piece
    piece = piece[: max(width - 1, 0)]
    while piece and width_of(piece) >= width:
        piece = piece[:-1]
    return f"{piece}…" if width > 0 else ""
