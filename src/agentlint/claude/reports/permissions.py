"""The output of `permissions`."""

import json
from collections.abc import Sequence

from agentlint.claude.permissions import PermissionEntry
from agentlint.claude.permissions.answer import Answer
from agentlint.claude.settings.settings import Settings
from agentlint.finding import series
from agentlint.output.json import dump
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Line, Terminal

STYLES = {"allow": "bold green", "ask": "bold yellow", "deny": "bold red"}


def rule_json(entry: PermissionEntry | None) -> dict[str, object]:
    span = entry and entry.span
    return {
        "rule": entry and entry.rule.text,
        "path": span and shown_path(span.source.path),
        "line": span and span.line,
    }


def files_json(files: Sequence[Settings]) -> list[dict[str, object]]:
    return [{"layer": file.layer, "path": shown_path(file.document.path), "skipped": file.refusal} for file in files]


def file_rows(files: Sequence[Settings]) -> list[str]:
    rows = [
        f"{shown_path(file.document.path)} ({file.layer}{f', skipped: {file.refusal}' if file.refusal else ''})"
        for file in files
    ]
    return rows or ["no settings file"]


def answer_json(answer: Answer) -> str:
    decision = answer.decision
    report = {
        "decision": decision.effect,
        "reason": decision.reason,
        **rule_json(decision.entry),
        "mode": answer.mode,
        "beaten": [{"list": entry.effect, **rule_json(entry)} for entry in decision.beaten],
        "files": files_json(answer.files),
        "would_allow": answer.offer,
        "notes": answer.notes,
    }
    return dump(report)


def placed(entry: PermissionEntry) -> str:
    span = entry.span
    return (
        f"{entry.effect} {entry.rule.text}  {f'{shown_path(span.source.path)}:{span.line}' if span else entry.origin}"
    )


def answer_text(answer: Answer, terminal: Terminal) -> str:
    decision = answer.decision
    offer = series((json.dumps(rule, ensure_ascii=False) for rule in answer.offer), limit=len(answer.offer))
    sections = {
        "rule": [placed(decision.entry)] if decision.entry else [],
        "beats": [placed(entry) for entry in decision.beaten],
        "mode": [answer.mode],
        "read": file_rows(answer.files),
        "note": answer.notes,
        "help": [f"to allow it, add {offer} to `permissions.allow` in the project's settings"] if offer else [],
    }
    lines: list[Line] = terminal.wrap([(decision.effect, STYLES[decision.effect]), (": ", "")], decision.reason)
    for title, rows in sections.items():
        for number, row in enumerate(rows):
            lines += terminal.wrap([(f"  {'' if number else title:<7}", "bold")], row)
    return terminal.render(lines)
