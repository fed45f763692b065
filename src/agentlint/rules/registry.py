"""How a rule is declared, and how the rules of a module are found."""

from collections.abc import Callable, Collection, Iterable, Iterator
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from agentlint.finding import Problem, Severity
from agentlint.project.kinds import FileKind

ERROR, WARNING, INFO = Severity.ERROR, Severity.WARNING, Severity.INFO
OPT_IN = ("hardening", "style")
"""The groups that run only when selected."""
FOR_ANY_HOST = (
    "agentlint.rules.excuses",
    "agentlint.rules.files",
    "agentlint.rules.policy",
    "agentlint.rules.security",
    "agentlint.rules.suppressions",
)
"""The modules whose rules judge every file."""

Check = TypeVar("Check", bound=Callable[[Any], Iterator[Problem]])


class Rule(NamedTuple):
    """`check` takes one subject of the type `visits`. Its docstring is the rule's page: a summary, then why."""

    id: str
    group: str
    severity: Severity
    fixable: bool
    visits: type
    kinds: Collection[FileKind] | None
    """If given, the only kinds of document whose subjects it visits."""
    when: Callable[[Any], object] | None
    """If given, a cheap test of the subject. Most files fail it, and are spared all the rules that share it."""
    check: Callable[[Any], Iterator[Problem]]


_RULES: dict[str, Rule] = {}


class RuleGroup:
    """Declares rules: `rule = RuleGroup("agents")`, then `@rule("unknown-tool", ERROR)`."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(
        self,
        id: str,
        severity: Severity,
        *,
        fixable: bool = False,
        kinds: Collection[FileKind] | None = None,
        when: Callable[[Any], object] | None = None,
    ) -> Callable[[Check], Check]:
        def register(check: Check) -> Check:
            assert id not in _RULES, f"two rules are called {id}"
            visits = next(iter(check.__annotations__.values()))
            _RULES[id] = Rule(id, self.name, severity, fixable, visits, kinds, when, check)
            return check

        return register


style = RuleGroup("style")
hardening = RuleGroup("hardening")


def rules_in(modules: Iterable[str]) -> list[Rule]:
    """Imports modules or packages, and gives their rules in the order of their ids."""
    prefixes = tuple(f"{import_module(module).__name__}." for module in modules)
    return [rule for _, rule in sorted(_RULES.items()) if f"{rule.check.__module__}.".startswith(prefixes)]
