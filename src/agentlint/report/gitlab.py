"""`--format gitlab`: a Code Quality report."""

from agentlint.engine.fingerprints import fingerprints
from agentlint.finding import Severity
from agentlint.output.json import dump, whole
from agentlint.output.paths import repository_path
from agentlint.report import Report, with_help
from agentlint.source import printable

_SEVERITIES = {Severity.ERROR: "major", Severity.WARNING: "minor", Severity.INFO: "info"}


def gitlab(report: Report) -> str:
    rows = [
        {
            "description": printable(with_help(finding)),
            "check_name": finding.rule,
            "fingerprint": fingerprint,
            "severity": _SEVERITIES[finding.severity],
            "location": {"path": whole(repository_path(finding.place.path)), "lines": {"begin": finding.place.line}},
        }
        for finding, fingerprint in zip(report.findings, fingerprints(report.findings, repository_path), strict=True)
    ]
    return dump(rows)
