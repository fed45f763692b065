"""Finds the places where a prompt orders the model to call an agent, a skill or a tool by a literal name."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from agentlint.source import Span
from agentlint.syntax.markdown import MAX_MARKS, Markdown

Way = Literal["spawn", "skill", "mention"]
"""`subagent_type`, the Skill tool, or `@agent-NAME`."""

_NAME = r"[@/]?\w(?:[\w:./-]{0,150}\w)?"
_QUOTE = r"""\\?["'`]"""
_QUOTED = rf"{_QUOTE}{{1,2}}(?P<name>{_NAME}){_QUOTE}(?! ?\+)"
# Without quotes, a name that goes on as `kit:{x}` or `a or b` is no literal.
_SPAWN = (
    rf"subagent_type[\"'`*]{{0,3}}(?: ?[:=][* ]{{0,4}}| )"
    rf"(?:{_QUOTED}|(?<=[:= ])(?<!type )(?P<bare>{_NAME})(?=[,)`]|[ \t\r]{{0,9}}(?:$|\n)))"
)
_SKILL_CALL = rf"(?<!\w)Skill\(\{{?\s{{0,20}}(?:\"?(?:skill|command)\"? ?[:=] ?)?(?:{_QUOTED}|(?P<bare>{_NAME})\))"
_SKILL_TOOL = r"Skill[`*]{0,2} tool"
_BESIDE_SKILL_TOOL = (
    rf"\bskill\"? ?[:=] ?{_QUOTED}",
    rf"(?i)\b(?:invoke|load|run|call|use|activate)\**(?: the)?(?: skill)? {_QUOTED}(?<!`Skill`)(?: skill)? "
    rf"(?:with|via|using|through) the [`*]*{_SKILL_TOOL}",
    rf"{_SKILL_TOOL}\** to (?:invoke|load|run|call|activate)(?: the)?(?: skill)? {_QUOTED}",
)
_MENTION = rf'(?<!\S)@(?:agent-(?P<name>{_NAME})(?![\w:./-]*[{{<\[*$])|"(?P<bare>{_NAME}) \(agent\)")'
_TOOL_ORDER = r"(?i:\b(?:use|using|call|invoke|with|via|through)) the [`*]{0,2}(?P<name>[A-Z][A-Za-z]+)[`*]{0,2} tool\b"
_NO_ORDER = (
    r"(?i)\b(not|never|cannot|no|without|wrong|incorrect|bad|avoid|instead of|rather than|e\.g|for example)\b"
    r"|n['\u2019]t\b|[\u274c\u2717\u2718]"
)


class Call(NamedTuple):
    """One name, with each place where the prompt calls it in one way."""

    way: Way
    name: str
    spans: list[Span]


def calls_in(markdown: Markdown) -> list[Call]:
    found: dict[tuple[Way, str], dict[int, Span]] = {}
    for way, match in islice(_matches(markdown), MAX_MARKS):
        span = markdown.span(match, str(match.lastgroup))
        if _is_order(markdown, span):
            found.setdefault((way, span.text), {})[span.start] = span
    return [Call(way, name, [spans[start] for start in sorted(spans)]) for (way, name), spans in found.items()]


def tools_ordered(markdown: Markdown) -> Iterator[Span]:
    """The name in each sentence such as `use the Write tool`, outside examples."""
    for mark in markdown.search(" tool", r" tool\b"):
        start = max(mark.start() - 50, markdown.start)
        for match in re.compile(_TOOL_ORDER).finditer(markdown.text, start, mark.end()):
            span = markdown.span(match, "name")
            if match.end() == mark.end() and _is_order(markdown, span) and not markdown.is_fenced(span.start):
                yield span


def _matches(markdown: Markdown) -> Iterator[tuple[Way, re.Match[str]]]:
    for match in markdown.search("subagent_type", _SPAWN):
        yield "spawn", match
    for match in markdown.search("Skill(", _SKILL_CALL):
        yield "skill", match
    marks = markdown.search("Skill", _SKILL_TOOL)
    lines = {markdown.source.position(mark.start())[0] for mark in marks}
    for line in map(markdown.source.line, sorted(lines)):
        for pattern in _BESIDE_SKILL_TOOL:
            for match in re.compile(pattern).finditer(markdown.text, line.start, line.end):
                yield "skill", match
    for match in markdown.search("@", _MENTION):
        if not markdown.is_code(match.start()):
            yield "mention", match


def _is_order(markdown: Markdown, span: Span) -> bool:
    """False where the sentence forbids the call, or only shows it."""
    sentence = re.split(r"(?<!e\.g)[.!?;]\s", markdown.before(span.start))[-1]
    return not re.search(_NO_ORDER, sentence)
