"""The hosts that agentlint knows. The engine learns of them here and nowhere else."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from agentlint.claude.host import HOST as CLAUDE
from agentlint.codex.host import HOST as CODEX
from agentlint.copilot.host import HOST as COPILOT
from agentlint.enact.host import HOST as ENACT
from agentlint.gemini.host import HOST as GEMINI
from agentlint.opencode.host import HOST as OPENCODE

if TYPE_CHECKING:
    from agentlint.rules.registry import Rule

HOSTS = (CLAUDE, CODEX, ENACT, OPENCODE, COPILOT, GEMINI)
"""A folder is offered to the last one first, since Claude Code takes what no other host's manifest claims."""
KINDS = {kind.name: kind for host in HOSTS for kind in host.kinds}
FORCEABLE = [name for name, kind in KINDS.items() if kind.can_be_forced]
"""The choices of `--as`."""


@cache
def declarations() -> "dict[str, list[Rule]]":
    """By id, each host's rule in the order of the hosts. It imports every rule, so a plain `check` does without."""
    from agentlint.rules.registry import FOR_ANY_HOST, rules_in

    modules = [*FOR_ANY_HOST, *(module for host in HOSTS for module in host.checks)]
    modules += (module for kind in KINDS.values() for module in kind.checks)
    # A package whose subjects are rare imports these only when it meets one.
    modules += [late for module in modules for late in getattr(import_module(module), "LATE_RULES", ())]
    order = [None, *(host.name for host in HOSTS)]
    by_id: dict[str, list[Rule]] = {}
    for rule in sorted(rules_in(modules), key=lambda rule: (rule.id, order.index(rule.host))):
        by_id.setdefault(rule.id, []).append(rule)
    return by_id


def rule_of(host: str, id: str) -> "Rule":
    """The host's own rule, or else the one for any host."""
    return [rule for rule in declarations()[id] if rule.host in (host, None)][-1]


@cache
def all_rules() -> "dict[str, Rule]":
    """By id, the first host's rule. It stands for the others wherever rules are selected or listed."""
    return {id: rules[0] for id, rules in declarations().items()}
