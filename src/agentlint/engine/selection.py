"""Which rules run, where, and how severe they are."""

from collections.abc import Callable, Iterable
from functools import cache

from agentlint import UserError
from agentlint.config import Config
from agentlint.finding import code
from agentlint.project.document import Kind
from agentlint.rules.registry import OPT_IN, Rule, all_rules
from agentlint.spelling import near_miss


class Selection:
    """The selected rules, or the default ones, less the ignored. A rule named by its id beats its group."""

    def __init__(self, config: Config) -> None:
        for name, setting in config.mentions.items():
            if name not in _sets():
                raise setting.error(_unknown(name))
        ignored = expand(config.ignore) - (set(config.select) - set(config.ignore))
        broad_first = sorted(config.severities, key=lambda name: -len(_sets()[name]) - (name not in all_rules()))
        severities = {id: config.severities[name] for name in broad_first for id in _sets()[name]}
        self.rules = {
            id: rule._replace(severity=severities[id]) if id in severities else rule
            for id in sorted(expand(config.select or ("default",)) - ignored)
            if (rule := all_rules()[id])
        }
        self.visiting: Callable[[type, Kind], list[Rule]] = cache(
            lambda subject, kind: [r for r in self.rules.values() if issubclass(subject, r.visits) and kind in r.kinds]
        )
        self._ignores = [(paths, expand(names)) for paths, names in config.per_path_ignores]

    def runs(self, rule: str, *names: str) -> bool:
        """Whether a rule speaks of a file, given by each of its paths."""
        return rule in self.rules and not any(
            rule in ids and any(map(paths.cover, names)) for paths, ids in self._ignores
        )


def expand(names: Iterable[str]) -> set[str]:
    """The ids that rule ids, groups, `default` and `all` stand for."""
    for name in names:
        if name not in _sets():
            raise UserError(_unknown(name))
    return {id for name in names for id in _sets()[name]}


def selectors() -> list[str]:
    return sorted(_sets())


@cache
def _sets() -> dict[str, set[str]]:
    sets: dict[str, set[str]] = {}
    for rule in all_rules().values():
        for name in (rule.id, rule.group, "all", *["default"] * (rule.group not in OPT_IN)):
            sets.setdefault(name, set()).add(rule.id)
    return sets


def _unknown(name: str) -> str:
    meant = near_miss(name, _sets())
    hint = f"did you mean {code(meant)}?" if meant else "`agentlint rules` lists them"
    return f"{code(name)} is no rule or group; {hint}"
