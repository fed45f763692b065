"""`check`'s formats by name. Each is imported only when it is asked for."""

import os
import re

from agentlint.output.terminal import Terminal
from agentlint.report import Report, text


def render(form: str, report: Report, terminal: Terminal, *, verbose: bool = False) -> str:
    match form:
        case "json":
            from agentlint.report.json import findings_json

            return findings_json(report)
        case "sarif":
            from agentlint.report.sarif import sarif

            return sarif(report)
        case "github":
            from agentlint.report.github import github

            return github(report)
        case "gitlab":
            from agentlint.report.gitlab import gitlab

            return gitlab(report)
        case "statistics":
            return text.statistics(report, terminal)
        case "concise":
            return text.concise(report, terminal, verbose=verbose)
    return text.text(report, terminal, verbose=verbose)


def is_report(path: str) -> bool:
    """Whether a file is named as a report, is empty, or starts or ends as one of the formats does."""
    if re.search(r"(\.sarif|\.log|report[^/]*\.(json|txt))$", path):
        return True
    with open(path, "rb") as file:
        start = file.read(400)
        file.seek(max(os.path.getsize(path) - 2000, 0))
        end = file.read()
    is_data = re.match(rb'\s*(\Z|\[\s*\]|\{\s*"findings":|\[\s*\{\s*"description":|\{.*sarif)', start, re.S)
    return bool(is_data or re.search(rb"(?m)^(Checked \d+ files?: |Nothing to check: )", end))
