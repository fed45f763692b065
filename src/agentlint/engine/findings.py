"""Turns problems into findings: plain values that are safe to show, and that hold on to no file."""

from functools import lru_cache

from agentlint.credentials import mask
from agentlint.finding import Finding, Place, Problem
from agentlint.rules.registry import Rule
from agentlint.source import Source, Span

_CONTEXT = 160


def finding(rule: Rule, problem: Problem) -> Finding:
    related = tuple(_place(label.span, label.text) for label in problem.related)
    message, remedy = mask(problem.message), mask(problem.help)
    fix = problem.fix and problem.fix._replace(title=mask(problem.fix.title))
    span = problem.span
    digest = hash(span.source.data) if fix else None
    return Finding(rule.id, rule.severity, message, remedy, _place(span), related, fix, span.pointer, digest)


def _place(span: Span, label: str = "") -> Place:
    """The span's first line only, since a pull request shows a finding only if all its lines are in the diff."""
    line, column = span.source.position(span.start)
    text = _masked_line(span.source, line)
    end_column = max(min(column + span.end - span.start, len(text) + 1), column + 1)
    first = max(column - 1 - _CONTEXT, 0)
    return Place(span.source.path, line, column, end_column, text[first : column + 2 * _CONTEXT], first + 1, label)


@lru_cache(maxsize=8)
def _masked_line(source: Source, number: int) -> str:
    """The whole line is masked before it is cut, or half a credential would go unrecognised."""
    return mask(source.line(number).text)
