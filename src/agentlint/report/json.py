"""`--format json`."""

import json

from agentlint.finding import Severity
from agentlint.report import Report, shown_path


def findings_json(report: Report) -> str:
    rows = [
        {
            "rule": finding.rule,
            "severity": finding.severity,
            "message": finding.message,
            "help": finding.help,
            "fixable": finding.fix is not None,
            "path": shown_path(finding.place.path),
            "line": finding.place.line,
            "column": finding.place.column,
            "end_line": finding.place.line,
            "end_column": finding.place.end_column,
        }
        for finding in report.findings
    ]
    summary = {"files": report.files} | {f"{severity}s": report.total(severity) for severity in Severity}
    return json.dumps({"findings": rows, "summary": summary}) + "\n"
