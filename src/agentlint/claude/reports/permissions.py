"""The output of `permissions`."""

from agentlint.claude.permissions import PermissionEntry
from agentlint.claude.permissions.answer import Answer
from agentlint.credentials import mask
from agentlint.output.json import dump
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Line, Terminal

_STYLES = {"allow": "bold green", "ask": "bold yellow", "deny": "bold red"}


def _rule_json(entry: PermissionEntry | None) -> dict[str, object]:
    span = entry and entry.span
    return {
        "rule": entry and mask(entry.rule.text),
        "path": span and shown_path(span.source.path),
        "line": span and span.line,
    }


def answer_json(answer: Answer) -> str:
    decision = answer.decision
    report = {
        "decision": decision.effect,
        "reason": mask(decision.reason),
        **_rule_json(decision.entry),
        "mode": answer.mode,
        "beaten": [{"list": entry.effect, **_rule_json(entry)} for entry in decision.beaten],
        "files": [
            {
                "layer": file.layer,
                "path": shown_path(file.document.path),
                "skipped": file.refusal and mask(file.refusal),
            }
            for file in answer.files
        ],
        "notes": answer.notes,
    }
    return dump(report)


def _placed(entry: PermissionEntry) -> str:
    span = entry.span
    return (
        f"{entry.effect} {entry.rule.text}  {f'{shown_path(span.source.path)}:{span.line}' if span else entry.origin}"
    )


def answer_text(answer: Answer, terminal: Terminal) -> str:
    decision = answer.decision
    files = [
        f"{shown_path(file.document.path)} ({file.layer}{f', skipped: {file.refusal}' if file.refusal else ''})"
        for file in answer.files
    ]
    sections = {
        "rule": [_placed(decision.entry)] if decision.entry else [],
        "beats": [_placed(entry) for entry in decision.beaten],
        "mode": [answer.mode],
        "read": files or ["no settings file"],
        "note": answer.notes,
    }
    lines: list[Line] = terminal.wrap([(decision.effect, _STYLES[decision.effect]), (": ", "")], mask(decision.reason))
    for title, rows in sections.items():
        for number, row in enumerate(rows):
            lines += terminal.wrap([(f"  {'' if number else title:<7}", "bold")], mask(row))
    return terminal.render(lines)
