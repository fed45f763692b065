"""Turns problems into findings: plain values that are safe to show, and that hold on to no file."""

from functools import lru_cache

from agentlint.finding import Finding, Place, Problem
from agentlint.rules.registry import Rule
from agentlint.source import Source, Span

_CONTEXT = 160


def finding(rule: Rule, problem: Problem) -> Finding:
    from agentlint.credentials.sources import has_personal_servers, mask_about

    span = problem.span
    spans = [span, *(label.span for label in problem.related)]
    may_be_patched = span.source.may_be_quoted and not has_personal_servers(span.source)
    fix = problem.fix if may_be_patched else None  # A patch would show the lines around it.
    return Finding(
        rule.id,
        rule.severity,
        mask_about(problem.message, spans),
        mask_about(problem.help, spans),
        _place(span),
        tuple(_place(label.span, mask_about(label.text, spans)) for label in problem.related),
        fix and fix._replace(title=mask_about(fix.title, spans)),
        span.pointer,
        digest=hash(span.source.data) if fix else None,
        breaches=problem.breaches,
        written=_line(span.source, span.line),
    )


def _place(span: Span, label: str = "") -> Place:
    """The span's first line only, since a pull request shows a finding only if all its lines are in the diff."""
    from agentlint.credentials.sources import masked

    number, column = span.source.position(span.start)
    line = span.source.line(number)
    end_column = max(min(column + span.end - span.start, line.end - line.start + 1), column + 1)
    first, last = max(column - 1 - _CONTEXT, 0), column + 2 * _CONTEXT
    if not span.source.may_be_quoted:
        first, last = column - 1, min(end_column - 1, last)
    shown = line._replace(start=line.start + first, end=min(line.start + last, line.end))
    return Place(span.source.path, number, column, end_column, masked(shown), first + 1, label)


@lru_cache(maxsize=8)
def _line(source: Source, number: int) -> str:
    """One copy for all the findings on a line, which may be the whole file."""
    return source.line(number).text
