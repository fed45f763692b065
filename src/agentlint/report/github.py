"""`--format github`: workflow commands, which GitHub Actions shows as annotations."""

from agentlint.finding import Finding, Severity
from agentlint.output.paths import repository_path
from agentlint.output.terminal import Terminal, inert, without_commands
from agentlint.report import Report
from agentlint.report.text import ending
from agentlint.source import printable

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}


def github(report: Report) -> str:
    plain = Terminal()
    return "".join(map(_annotation, report.findings)) + plain.render(ending(report, plain))


def _annotation(finding: Finding) -> str:
    place, path = finding.place, repository_path(finding.place.path)
    properties = {
        "file": path,
        "line": place.line,
        "endLine": place.line,
        "col": place.column,
        "endColumn": place.end_column,
        "title": f"agentlint ({finding.rule})",
    }
    # The log shows the message alone, so it repeats the place.
    lines = [f"{path}:{place.line}:{place.column}: {finding.message}"]
    if finding.help:
        lines.append(f"help: {finding.help}")
    listed = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items())
    message = _data(inert("\n".join(map(printable, lines))))
    return f"::{_COMMANDS[finding.severity]} {listed}::{message}\n"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return without_commands(printable(_data(text))).replace(":", "%3A").replace(",", "%2C")
