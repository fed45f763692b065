"""`check`'s formats by name. Each is imported only when it is asked for."""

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
