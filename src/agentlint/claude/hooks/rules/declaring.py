"""How a rule about hooks is declared, so that `show`, `diff` and `trace` learn from it too."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import wraps
from itertools import islice
from typing import Any, NamedTuple

from agentlint.finding import Fix, Problem, Severity
from agentlint.keeping import kept
from agentlint.rules import edits
from agentlint.rules.registry import RuleGroup
from agentlint.source import Span

HookCheck = Callable[[Any], Iterator[Problem]]

rule = RuleGroup("hooks")


class PartialProblem(Problem):
    """A problem with which the hook still does part of its job, or may."""


class _Declared(NamedTuple):
    id: str
    visits: type
    check: HookCheck


STOPPING: list[_Declared] = []
"""The rules whose problems keep a handler from running."""
DISARMING: list[_Declared] = []
"""The rules whose problems keep a handler that runs from blocking."""


def hook_rule(
    id: str,
    severity: Severity,
    *,
    fixable: bool = False,
    stops: bool = False,
    disarms: bool = False,
    once: bool = False,
    when: Callable[[Any], object] | None = None,
    unless: Sequence[HookCheck] = (),
) -> Callable[[HookCheck], HookCheck]:
    """Declares a rule whose answer is kept, since other rules and commands ask it again.

    With `once` only its first problem counts. It is silent about a subject in which a rule of `unless` finds something.
    """

    def declare(find: HookCheck) -> HookCheck:
        @kept
        def problems(subject: Any) -> list[Problem]:
            if when and not when(subject):
                return []
            found = list(islice(_one_a_place(find(subject)), 1 if once else None))
            return [] if found and finds(unless, subject) else found

        @wraps(find)
        def check(subject: Any) -> Iterator[Problem]:
            return iter(problems(subject))

        declared = _Declared(id, next(iter(find.__annotations__.values())), check)
        if stops:
            STOPPING.append(declared)
        if disarms:
            DISARMING.append(declared)
        return rule(id, severity, fixable=fixable, when=when)(check)

    return declare


def _one_a_place(problems: Iterable[Problem]) -> Iterator[Problem]:
    """A function in a script is followed once for each call."""
    seen: set[Span] = set()
    for problem in problems:
        if problem.span not in seen:
            seen.add(problem.span)
            yield problem


def finds(checks: Iterable[HookCheck], subject: object) -> bool:
    return any(next(check(subject), None) for check in checks)


def first_total(rules: Sequence[_Declared], *subjects: object) -> Problem | None:
    """The first problem that is no PartialProblem, in the first of the subjects that has one."""
    for subject in subjects:
        for each in sorted(rules):
            for problem in each.check(subject) if isinstance(subject, each.visits) else ():
                if not isinstance(problem, PartialProblem):
                    return problem
    return None


def problem_class(*, is_total: bool) -> type[Problem]:
    return Problem if is_total else PartialProblem


def replacement(span: Span, meant: str | None) -> Fix | None:
    """Never a safe fix, since it makes a hook start to run or to block."""
    return edits.respell(span, span.text, meant) if meant else None
