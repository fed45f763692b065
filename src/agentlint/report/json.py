"""`--format json`."""

from agentlint.finding import Severity
from agentlint.output.json import dump, whole
from agentlint.output.paths import shown_path
from agentlint.report import Report


def findings_json(report: Report) -> str:
    rows = [
        {
            "rule": finding.rule,
            "severity": finding.severity,
            "message": whole(finding.message),
            "help": whole(finding.help),
            "fixable": finding.fix is not None,
            "path": whole(shown_path(finding.place.path)),
            "line": finding.place.line,
            "column": finding.place.column,
            "end_line": finding.place.line,
            "end_column": finding.place.end_column,
        }
        for finding in report.findings
    ]
    summary = {"files": report.files} | {f"{severity}s": report.total(severity) for severity in Severity}
    summary |= {"baselined": report.hidden, "fixed": report.fixed}
    stale = [{"rule": whole(entry.rule), "path": whole(shown_path(entry.path))} for entry in report.stale]
    return dump({"findings": rows, "summary": summary, "stale_baseline_entries": stale})
