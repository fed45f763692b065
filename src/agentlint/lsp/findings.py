"""Findings as diagnostics and quick fixes."""

from collections.abc import Iterator

from lsprotocol import types
from pygls import uris

from agentlint import config
from agentlint.engine.run import check
from agentlint.engine.vetting import vetted
from agentlint.finding import Finding, Place, Severity
from agentlint.hosts import HOSTS
from agentlint.lsp.buffer import Buffer
from agentlint.project.files import Files
from agentlint.project.workspace import Workspace
from agentlint.source import printable

_MAX_TRIED = 20
_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFO: types.DiagnosticSeverity.Information,
}


def diagnostic(finding: Finding, buffer: Buffer) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(_location(place, buffer), printable(place.label))
        for place in finding.related
    ]
    return types.Diagnostic(
        range=_location(finding.place, buffer).range,
        message=printable(finding.message) + (f"\nhelp: {printable(finding.help)}" if finding.help else ""),
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source="agentlint",
        related_information=related or None,
    )


def failure(message: str, buffer: Buffer) -> types.Diagnostic:
    """A broken configuration must not look like a clean file."""
    first = buffer.source.line(1)
    text = f"this file was not checked: {printable(message)}"
    return types.Diagnostic(buffer.range(first.start, first.end), text, _SEVERITIES[Severity.ERROR], source="agentlint")


def quick_fixes(buffer: Buffer, asked: types.Range, files: Files) -> Iterator[types.CodeAction]:
    """Each is tried out first, as `--fix` would try it."""
    lines = range(asked.start.line + 1, asked.end.line + 2)
    wanted = [finding for finding in buffer.findings if finding.fix and finding.place.line in lines][:_MAX_TRIED]
    if not wanted:
        return
    path = buffer.source.path
    for finding in vetted(Workspace(HOSTS, files, config.load(path)), path, wanted, check):
        if fix := finding.fix:
            edits = [types.TextEdit(buffer.range(edit.start, edit.end), edit.text) for edit in fix.edits]
            yield types.CodeAction(
                title=printable(fix.title) + ("" if fix.safe else " (unsafe: may guess or grant something)"),
                kind=types.CodeActionKind.QuickFix,
                diagnostics=[diagnostic(finding, buffer)],
                is_preferred=fix.safe,
                edit=types.WorkspaceEdit(changes={buffer.uri: edits}),
            )


def _location(place: Place, buffer: Buffer) -> types.Location:
    """For another file there is no text to count units in, so it is the start of the line."""
    if place.path == buffer.source.path:
        ends = (buffer.position(place.line, column) for column in (place.column, place.end_column))
        return types.Location(buffer.uri, types.Range(*ends))
    start = types.Position(place.line - 1, 0)
    return types.Location(uris.from_fs_path(place.path) or buffer.uri, types.Range(start, start))
