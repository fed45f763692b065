"""Finds the places where a prompt orders the model to call an agent, a skill or a tool by a literal name."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from agentlint.source import Span
from agentlint.syntax.markdown import MAX_MARKS, Markdown

Way = Literal["spawn", "skill", "prose", "mention"]
"""`subagent_type`, the Skill tool, a sentence such as "load the `NAME` skill", or `@agent-NAME`."""

_NAME = r"[@/]?\w(?:[\w:./-]{0,150}\w)?"
_QUOTE = r"""\\?["'`]"""
_QUOTED = rf"{_QUOTE}{{1,2}}(?P<name>{_NAME}){_QUOTE}(?! ?\+)"
# Without quotes, a name that goes on as `kit:{x}` or `a or b` is no literal.
_SPAWN = (
    rf"subagent_type[\"'`*]{{0,3}}(?: ?[:=][* ]{{0,4}}| (?:(?:set to|to|of|is|as) (?={_QUOTE}))?)"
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
_PROSE = rf"(?i:\b(?:invoke|load|run|call|use|activate)) the `(?P<name>{_NAME})` skill\b"
_FOR_THE_USER = r"(?i)\b(users?|they|suggest|recommend|offer|point|if|can|may)\b"
_MENTION = rf'(?<!\S)@(?:agent-(?P<name>{_NAME})(?![\w:./-]*[{{<\[*$])|"(?P<bare>{_NAME}) \(agent\)")'
_TOOL_ORDER = r"(?i:\b(?:use|using|call|invoke|with|via|through)) the [`*]{0,2}(?P<name>[A-Z][A-Za-z]+)[`*]{0,2} tool\b"
_BY_ANOTHER = r"(?i)\b(caller|parent|orchestrator|main|user|they)\b( \w+)? (will|can|may|should|must|then)\b"
_NO_ORDER = (
    r"(?i)\b(not|never|cannot|no|without|wrong|incorrect|bad|avoid|instead of|rather than|e\.g|for example)\b"
    r"|n['\u2019]t\b|[\u274c\u2717\u2718]"
)
_MARKED_WRONG = r"(?i)[\u274c\u2717\u2718]|(#|//|<-|\u2190) *(wrong|incorrect|bad)\b"


class OrderedCall(NamedTuple):
    """One name, with each place where the prompt calls it in one way."""

    way: Way
    name: str
    spans: list[Span]

    @property
    def is_for_skill(self) -> bool:
        return self.way in ("skill", "prose")


def calls_in(markdown: Markdown) -> list[OrderedCall]:
    found: dict[tuple[Way, str], dict[int, Span]] = {}
    for way, match in islice(_matches(markdown), MAX_MARKS):
        span = markdown.span(match, str(match.lastgroup))
        if _is_order(markdown, span):
            found.setdefault((way, span.text), {})[span.start] = span
    return [OrderedCall(way, name, [spans[start] for start in sorted(spans)]) for (way, name), spans in found.items()]


def tools_ordered(markdown: Markdown) -> Iterator[Span]:
    """The name in each sentence such as `use the Write tool`, outside examples."""
    for match in _ending_with(markdown, " tool", _TOOL_ORDER):
        span = markdown.span(match, "name")
        if _is_order(markdown, span) and not re.search(_BY_ANOTHER, _sentence_before(markdown, span.start)):
            yield span


def _ending_with(markdown: Markdown, ending: str, pattern: str) -> Iterator[re.Match[str]]:
    """The matches, outside fences, of a pattern whose fixed ending is found far faster than its start."""
    for mark in markdown.search(ending, ending):
        start = max(mark.start() - 200, markdown.start)
        for match in re.compile(pattern).finditer(markdown.text, start, mark.end() + 1):
            if match.end() == mark.end() and not markdown.is_fenced(match.start()):
                yield match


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
    for match in _ending_with(markdown, "` skill", _PROSE):
        is_literal = markdown.source.position(match.start())[0] in lines
        if not is_literal and not re.search(_FOR_THE_USER, _sentence_before(markdown, match.start())):
            yield "prose", match
    for match in markdown.search("@", _MENTION):
        if not markdown.is_code(match.start()):
            yield "mention", match


def _is_order(markdown: Markdown, span: Span) -> bool:
    """False where the sentence forbids the call, or only shows it."""
    after = markdown.text[span.end : span.end + 200].partition("\n")[0]
    return not re.search(_NO_ORDER, _sentence_before(markdown, span.start)) and not re.search(_MARKED_WRONG, after)


def _sentence_before(markdown: Markdown, offset: int) -> str:
    return re.split(r"(?<!e\.g)[.!?;]\s", markdown.before(offset))[-1]
