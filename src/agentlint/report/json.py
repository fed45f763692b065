"""`--format json`."""

import json
from typing import Any

from agentlint.finding import Severity
from agentlint.report import Report, shown_path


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


def dump(value: Any) -> str:
    """One line of ASCII. A CI runner obeys `##[` anywhere in a log, so that is escaped too, which loses nothing."""
    return json.dumps(value).replace("##[", "##\\u005b") + "\n"


def whole(text: str) -> str:
    """Strict parsers refuse half a surrogate pair, as in a file name that is not UTF-8, so it is spelled out."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
