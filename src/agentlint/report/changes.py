"""`diff`: changes in capability, for a terminal, a pull request or a program."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from agentlint.capabilities.change import Change
from agentlint.credentials import mask
from agentlint.finding import code, count
from agentlint.output.json import dump
from agentlint.output.paths import repository_path, shown_path
from agentlint.output.terminal import Line, Terminal, inert
from agentlint.source import printable

# A comment on GitHub holds 65,536 characters.
_MAX_MARKDOWN = 60_000
_MARKS = (("  WIDENS ", "bold red"), ("  REVIEW ", "bold yellow"), (" " * 9, ""))
_HEADINGS = ("Widens access", "Cannot be judged", "Does not widen access")


def changes_text(changes: Sequence[Change], ref: str, terminal: Terminal) -> str:
    lines: list[Line] = []
    for (kind, name, path), group in groupby(changes, lambda change: (change.kind, change.name, change.path)):
        lines += terminal.wrap([(f"{kind} {name}".strip(), "bold"), (" ", "")], shown_path(path), "dim", 2)
        for change in group:
            place = f" (line {change.line})" if change.line else ""
            lines += terminal.wrap([_MARKS[_rank(change)]], _sentence(change) + place)
        lines.append([])
    return terminal.render([*lines, *terminal.wrap([], _summary(changes, ref))])


def changes_markdown(changes: Sequence[Change], ref: str) -> str:
    lines = ["### Capability changes", "", _prose(_summary(changes, ref))]
    room, section = _MAX_MARKDOWN, None
    for number, change in enumerate(sorted(changes, key=_rank)):
        place = repository_path(change.path) + (f":{change.line}" if change.line else "")
        subject = f"{change.kind.title()} {_literal(change.name)}" if change.name else f"The {change.kind}"
        item = f"- {subject} {_prose(mask(_sentence(change)))} ({_literal(place)})"
        if (room := room - len(item) - 1) < 0:
            lines += ["", f"And {len(changes) - number} more, which `agentlint diff` lists."]
            break
        if _rank(change) != section:
            lines += ["", f"#### {_HEADINGS[section := _rank(change)]}", ""]
        lines.append(item)
    return inert("\n".join(lines) + "\n")


def changes_json(changes: Sequence[Change], ref: str) -> str:
    rows = [change._asdict() | {"cause": change.cause or None, "path": shown_path(change.path)} for change in changes]
    summary = {
        "changes": len(changes),
        "widening": sum(change.widens for change in changes),
        "uncertain": sum(not change.certain for change in changes),
    }
    return dump({"ref": ref, "changes": rows, "summary": summary})


def _rank(change: Change) -> int:
    """What surely widens, what cannot be judged, and the rest."""
    if not change.widens:
        return 2
    return 0 if change.certain else 1


def _sentence(change: Change) -> str:
    return f"{change.message}: {change.cause}" if change.cause else change.message


def _summary(changes: Sequence[Change], ref: str) -> str:
    short = re.sub(r"\b([0-9a-f]{12})[0-9a-f]{28,52}\b", r"\1", ref)
    when = f"{'in' if '..' in ref else 'since'} {code(short)}"
    if not changes:
        return f"No change in capability {when}."
    totals = Counter(map(_rank, changes))
    verdicts = []
    if totals[0] or not totals[1]:
        verdicts.append(f"{totals[0]} widen access" if totals[0] > 1 else f"{totals[0] or 'none'} widens access")
    if totals[1]:
        verdicts.append(f"{totals[1]} cannot be judged")
    return f"{count(len(changes), 'change')} {when}: {' and '.join(verdicts)}."


def _prose(text: str) -> str:
    """Anything but a plain word goes into a code span, where nothing is a link, a mention, an emoji or HTML."""

    def convert(token: re.Match[str]) -> str:
        if token[1]:
            return _literal(token[1]) + token[2]
        return token[0] if re.fullmatch(r"[A-Za-z0-9']+[,;:.]?", token[0]) else _literal(token[0])

    return re.sub(r"`([^`]+)`([,;:.]?)(?!\S)|\S+", convert, printable(text))


def _literal(text: str) -> str:
    text = printable(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"
