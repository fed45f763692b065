"""The output of `trace`."""

import json
from collections.abc import Iterator

from agentlint.claude.hooks.answers import HookAnswer, HookOutput, effects_of
from agentlint.claude.reports.permissions import STYLES, file_rows, files_json, placed, rule_json
from agentlint.claude.trace.follow import Trace
from agentlint.claude.trace.roster import Step, line_of, place_of
from agentlint.credentials import mask
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Line, Terminal

_IN_TEXT, _IN_JSON = 2_000, 60_000
"""The most characters of one text."""
_MAX_LINES = 20

Row = tuple[str, str]
"""A title and its text."""


def capped(text: str, limit: int) -> str:
    """Masked, and then cut, so that no cut leaves a part of a credential."""
    shown = mask(text[: limit + 10_000])
    return shown if len(text) <= limit else f"{shown[:limit]}… ({len(text) - limit:,} more characters)"


def trace_data(trace: Trace) -> dict[str, object]:
    record, ruling = trace.record, trace.record.ruling
    rewritten = record.rewritten and capped(json.dumps(record.rewritten.input, ensure_ascii=False), _IN_JSON)
    return {
        "decision": trace.conclusion.decision,
        "reason": trace.conclusion.reason,
        "event": trace.event,
        "mode": record.caller.mode,
        "told": [capped(text, _IN_JSON) for text in record.told if text],
        "handlers": [_step_data(step) for step in record.steps],
        "rules": ruling and {"decision": ruling.effect, "reason": ruling.reason, **rule_json(ruling.entry)},
        "rewritten": rewritten,
        "races": [race.text for race in record.races],
        "notes": [*record.doubts, *record.notes],
        "files": files_json(record.caller.session.settings.files),
    }


def _step_data(step: Step) -> dict[str, object]:
    handler, output, answer = step.handler, step.output, step.answer or HookAnswer()
    return {
        "event": step.event,
        "path": shown_path(handler.owner.document.path),
        "line": line_of(handler),
        "type": handler.type,
        "command": capped(handler.command, _IN_JSON),
        "fires": step.fires,
        "reason": step.reason,
        "exit": output and output.status,
        "stdout": output and capped(output.stdout, _IN_JSON),
        "stderr": output and capped(output.stderr, _IN_JSON),
        "answer": answer.decision,
        "error": answer.error or (output and output.failure) or None,
        "lost": answer.losses,
    }


def trace_lines(trace: Trace, terminal: Terminal, margin: str = "") -> list[Line]:
    record, (decision, reason) = trace.record, trace.conclusion
    lines: list[Line] = []
    for event in dict.fromkeys([trace.event, *(step.event for step in record.steps)]):
        lines.append([(margin + event, "bold")])
        steps = [step for step in record.steps if step.event == event]
        for step in steps:
            label = ("fires", "bold cyan") if step.fires else ("skips", "dim")
            lead = [(f"{margin}  ", ""), label, (f"  {place_of(step.handler)}  ", "")]
            lines += terminal.wrap(lead, capped(step.handler.command, 200), indent=len(margin) + 9)
            lines += _rows(_step_rows(step, runs=record.runs), terminal, margin + " " * 9)
        if not steps:
            lines.append([(f"{margin}  no handler; `agentlint check` finds those in a wrong file or event", "dim")])
    lines += terminal.wrap([(margin, ""), (decision, STYLES.get(decision, "bold")), (": ", "")], reason)
    return lines + _rows(_closing_rows(trace), terminal, f"{margin}  ")


def _step_rows(step: Step, *, runs: bool) -> Iterator[Row]:
    yield "why", step.reason
    if step.output:
        yield from _output_rows(step.output)
    elif step.fires and runs and step.handler.type != "command":
        yield "note", f"agentlint never runs a handler of type `{step.handler.type}`"
    if step.answer:
        yield from _answer_rows(step.answer, step.event)


def _output_rows(output: HookOutput) -> Iterator[Row]:
    if output.status is None:
        yield "failed", output.failure
    else:
        yield "exit", f"killed by signal {-output.status}" if output.status < 0 else str(output.status)
    yield "stdout", output.stdout
    yield "stderr", output.stderr


def _answer_rows(answer: HookAnswer, event: str) -> Iterator[Row]:
    said: list[str] = [answer.decision or ""]
    if answer.decision == "deny" and not effects_of(event).can_approve:
        said = ["block"]
    if answer.updated_input is not None:
        said.append("a new input")
    if answer.context:
        said.append("text for the model")
    if answer.halts:
        said.append("end the turn")
    yield "answer", ", ".join(filter(None, said)) or "none"
    yield "error", answer.error
    yield from (("user", text) for text in answer.for_user)
    yield from (("lost", loss) for loss in answer.losses)


def _closing_rows(trace: Trace) -> Iterator[Row]:
    record, ruling = trace.record, trace.record.ruling
    if record.rewritten:
        yield "input", json.dumps(record.rewritten.input, ensure_ascii=False)
    if ruling and ruling.reason not in trace.conclusion.reason:
        yield "rules", f"without hooks they say `{ruling.effect}`: {ruling.reason}"
    if ruling and ruling.entry:
        yield "rule", placed(ruling.entry)
    yield from (("told", text) for text in record.told)
    yield from (("race", race.text) for race in record.races)
    yield "mode", record.caller.mode
    yield from (("read", row) for row in file_rows(record.caller.session.settings.files))
    yield from (("note", note) for note in (*record.doubts, *record.notes))


def _rows(rows: Iterator[Row], terminal: Terminal, margin: str) -> list[Line]:
    """A CI runner obeys a line that starts with `::` after any blanks, so a text's later lines have a bar."""
    lines: list[Line] = []
    for title, text in rows:
        pieces = capped(text.strip(), _IN_TEXT).splitlines()
        if len(pieces) > _MAX_LINES:
            pieces[_MAX_LINES:] = ["… (more lines follow)"]
        for number, piece in enumerate(pieces):
            lines += terminal.wrap([(f"{margin}{'|' if number else title:<7}", "bold")], piece)
    return lines
