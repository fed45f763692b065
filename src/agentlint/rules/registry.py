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
    module: str
    """The one that declares or adopts it."""

    @property
    def host(self) -> str | None:
        """The host in whose folder it is declared. None for a rule that judges any host's files."""
        folder = self.module.split(".")[1]
        return None if folder == "rules" else folder


_RULES: dict[tuple[str, str | None], Rule] = {}
"""By id and host: hosts in which the same fault can be made each declare its id."""


def _register(rule: Rule) -> None:
    assert (rule.id, rule.host) not in _RULES, f"two rules of one host are called {rule.id}"
    _RULES[rule.id, rule.host] = rule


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
            _register(self.shared(id, severity, fixable=fixable, when=when)(check)._replace(kinds=kinds))
            return check

        return register

    def shared(
        self, id: str, severity: Severity, *, fixable: bool = False, when: Callable[[Any], object] | None = None
    ) -> Callable[[Callable[[Any], Iterator[Problem]]], Rule]:
        """A rule that is written once for several hosts. It runs for those that `adopt` it."""

        def describe(check: Callable[[Any], Iterator[Problem]]) -> Rule:
            visits = next(iter(check.__annotations__.values()))
            return Rule(id, self.name, severity, fixable, visits, None, when, check, check.__module__)

        return describe


def adopt(module: str, *rules: Rule, severity: Severity | None = None) -> None:
    """Declares shared rules in a host's module, with another severity if its loss is less certain there."""
    for rule in rules:
        _register(rule._replace(module=module, severity=severity or rule.severity))


style = RuleGroup("style")
hardening = RuleGroup("hardening")


def rules_in(modules: Iterable[str]) -> list[Rule]:
    """Imports modules or packages, and gives their rules in the order of their ids."""
    prefixes = tuple(f"{import_module(module).__name__}." for module in modules)
    found = (rule for rule in _RULES.values() if f"{rule.module}.".startswith(prefixes))
    return sorted(found, key=lambda rule: rule.id)
