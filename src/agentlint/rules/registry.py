"""How a rule is declared, and the list of all rules."""

from collections.abc import Callable, Collection, Iterator
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from agentlint.finding import Problem, Severity
from agentlint.project.document import Kind

ERROR, WARNING, INFO = Severity.ERROR, Severity.WARNING, Severity.INFO
OPT_IN = ("hardening", "style")
"""The groups that run only when selected."""
_SUBJECTS = (
    *("rules.files", "rules.security", "rules.suppressions", "codex.rules"),
    *(f"claude.{name}.rules" for name in ("frontmatter", "layout", "agents", "plugins", "hooks", "mcp", "settings")),
    *(f"claude.{name}.rules" for name in ("permissions", "skills", "memory", "policy")),
)

Check = TypeVar("Check", bound=Callable[[Any], Iterator[Problem]])


class Rule(NamedTuple):
    """`check` takes one subject of the type `visits`, from a document of one of the `kinds`.

    Its docstring is the rule's page: a summary, then the reason.
    """

    id: str
    group: str
    severity: Severity
    fixable: bool
    visits: type
    kinds: Collection[Kind]
    check: Callable[[Any], Iterator[Problem]]


_RULES: dict[str, Rule] = {}


class Group:
    """Declares rules: `rule = Group("agents")`, then `@rule("unknown-tool", ERROR)`."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(
        self, id: str, severity: Severity, *, fixable: bool = False, kinds: Collection[Kind] = tuple(Kind)
    ) -> Callable[[Check], Check]:
        def register(check: Check) -> Check:
            assert id not in _RULES, f"two rules are called {id}"
            visits = next(iter(check.__annotations__.values()))
            _RULES[id] = Rule(id, self.name, severity, fixable, visits, kinds, check)
            return check

        return register


style = Group("style")
hardening = Group("hardening")


@cache
def all_rules() -> dict[str, Rule]:
    for subject in _SUBJECTS:
        import_module(f"agentlint.{subject}")
    return dict(sorted(_RULES.items()))
