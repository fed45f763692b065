"""Which rules run."""

from collections.abc import Iterable

from agentlint import UserError
from agentlint.config import Config
from agentlint.finding import code
from agentlint.rules.registry import OPT_IN, Rule, all_rules
from agentlint.spelling import near_miss


def select(config: Config) -> list[Rule]:
    """The selected rules, or the default ones, less the ignored. A rule named by its id beats an ignored group."""
    ignored = expand(config.ignore) - (set(config.select) - set(config.ignore))
    return [all_rules()[id] for id in sorted(expand(config.select or ("default",)) - ignored)]


def expand(names: Iterable[str]) -> set[str]:
    """The ids that rule ids, groups, `default` and `all` stand for."""
    sets: dict[str, set[str]] = {}
    for rule in all_rules().values():
        for name in (rule.id, rule.group, "all", *["default"] * (rule.group not in OPT_IN)):
            sets.setdefault(name, set()).add(rule.id)
    for name in names:
        if name not in sets:
            meant = near_miss(name, sets)
            hint = f"did you mean {code(meant)}?" if meant else "`agentlint rules` lists them"
            raise UserError(f"{code(name)} is no rule or group; {hint}")
    return {id for name in names for id in sets[name]}
