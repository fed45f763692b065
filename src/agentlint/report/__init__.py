"""Findings in, text out. Users' text stays text in every format."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from agentlint.finding import Finding, Severity

if TYPE_CHECKING:
    from agentlint.engine.baseline import BaselineEntry


class Report(NamedTuple):
    findings: Sequence[Finding]
    files: int
    hidden: int = 0
    """How many findings a baseline holds back."""
    stale: Sequence["BaselineEntry"] = ()
    fixed: int = 0
    below_level: int = 0
    """How many findings `--min-severity` leaves out."""

    def from_level(self, lowest: Severity) -> "Report":
        levels = list(Severity)
        shown = [finding for finding in self.findings if levels.index(finding.severity) <= levels.index(lowest)]
        return self._replace(findings=shown, below_level=len(self.findings) - len(shown))

    def total(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)


def with_help(finding: Finding) -> str:
    """For a format that has one text for both."""
    return f"{finding.message}." + (f" Help: {finding.help}" if finding.help else "")
