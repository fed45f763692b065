"""`diff`: changes in capability, for a terminal, a pull request or a program."""

import re
from collections.abc import Sequence

from agentlint.capabilities import Change
from agentlint.finding import code, count
from agentlint.output.json import dump
from agentlint.output.paths import repository_path, shown_path
from agentlint.output.terminal import Line, Terminal, inert
from agentlint.source import printable

# A comment on GitHub holds 65,536 characters.
_MAX_MARKDOWN = 60_000


def changes_text(changes: Sequence[Change], ref: str, terminal: Terminal) -> str:
    lines: list[Line] = []
    last = None
    for change in changes:
        if (holder := (change.kind, change.name, change.path)) != last:
            title = f"{change.kind} {change.name}".strip()
            lines += [[]] * bool(last) + terminal.wrap([(title, "bold"), (" ", "")], shown_path(change.path), "dim", 2)
            last = holder
        mark = ("  WIDENS ", "bold red") if change.widens else (" " * 9, "")
        lines += terminal.wrap([mark], _sentence(change) + f" (line {change.line})" * bool(change.line))
    return terminal.render([*lines, *[[]] * bool(lines), *terminal.wrap([], _summary(changes, ref))])


def changes_markdown(changes: Sequence[Change], ref: str) -> str:
    lines = ["### Capability changes", "", _prose(_summary(changes, ref))]
    room, section = _MAX_MARKDOWN, None
    for number, change in enumerate(sorted(changes, key=lambda change: not change.widens)):
        place = repository_path(change.path) + f":{change.line}" * bool(change.line)
        subject = f"{change.kind.title()} {_literal(change.name)}" if change.name else f"The {change.kind}"
        item = f"- {subject} {_prose(_sentence(change))} ({_literal(place)})"
        if (room := room - len(item) - 1) < 0:
            lines += ["", f"And {len(changes) - number} more, which `agentlint diff` lists."]
            break
        if change.widens is not section:
            lines += ["", "#### Widens access" if (section := change.widens) else "#### Does not widen access", ""]
        lines.append(item)
    return inert("\n".join(lines) + "\n")


def changes_json(changes: Sequence[Change], ref: str) -> str:
    rows = [change._asdict() | {"cause": change.cause or None, "path": shown_path(change.path)} for change in changes]
    summary = {"changes": len(changes), "widening": sum(change.widens for change in changes)}
    return dump({"ref": ref, "changes": rows, "summary": summary})


def _sentence(change: Change) -> str:
    return f"{change.message}: {change.cause}" if change.cause else change.message


def _summary(changes: Sequence[Change], ref: str) -> str:
    if not changes:
        return f"No change in capability since {code(ref)}."
    widening = sum(change.widens for change in changes)
    verdict = f"{widening} widen" if widening > 1 else f"{widening or 'none'} widens"
    return f"{count(len(changes), 'change')} since {code(ref)}: {verdict} access."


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
