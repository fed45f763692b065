"""Which rules run, where, and how severe they are."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import Any

from agentlint import UserError
from agentlint.config import Config
from agentlint.finding import code
from agentlint.hosts import HOSTS, all_rules
from agentlint.project.document import Document
from agentlint.project.host import Host
from agentlint.project.kinds import FileKind
from agentlint.rules.registry import FOR_ANY_HOST, OPT_IN, Rule, rules_in
from agentlint.spelling import near_miss

Gate = Callable[[Any], object] | None


class Checks:
    """The selected rules for one kind of file in one host's scopes. Only their modules are imported."""

    def __init__(self, kind: FileKind, host: Host, choose: Callable[[Rule], Rule | None]) -> None:
        modules = list(dict.fromkeys((*FOR_ANY_HOST, *host.checks, *kind.checks)))
        self._kind, self._modules, self._choose = kind, modules, choose
        # A file in another host's format gets no model, since that host's facts do not hold for it.
        modelled = modules if kind in host.kinds else FOR_ANY_HOST
        self._finders = [find for name in modelled if (find := getattr(import_module(name), "subjects", None))]
        self._by_subject = cache(self._visiting)

    def subjects(self, document: Document) -> Iterator[object]:
        for find in self._finders:
            yield from find(document)

    def rules_for(self, subject: object) -> list[Rule]:
        visited: type = type(subject)
        found = []
        for gate, rules in self._by_subject(visited).items():
            if gate is None or gate(subject):
                found += rules
        return found

    def ids_in(self, groups: Collection[str]) -> set[str]:
        return {rule.id for rule in rules_in(self._modules) if rule.group in groups}

    def _visiting(self, subject: type) -> dict[Gate, list[Rule]]:
        """Asked when the first such subject turns up, so a package may put off importing its `LATE_RULES`."""
        by_gate: dict[Gate, list[Rule]] = {}
        for declared in rules_in(self._modules):
            applies = issubclass(subject, declared.visits) and (declared.kinds is None or self._kind in declared.kinds)
            if applies and (rule := self._choose(declared)):
                by_gate.setdefault(rule.when, []).append(rule)
        return by_gate


class Selection:
    """The selected rules, or the default ones, less the ignored. A rule named by its id beats its group."""

    def __init__(self, config: Config) -> None:
        for name, setting in config.mentions.items():
            if name not in _sets():
                raise setting.error(_unknown(name))
        expand((*config.ignore, *config.select))
        for policy in config.policies:
            for host in HOSTS:
                host.check_policy(policy, config.known)
        self._config = config
        self.checks = cache(self._checks)

    def _checks(self, kind: FileKind, host: Host) -> Checks:
        return Checks(kind, host, self.choose)

    def choose(self, rule: Rule) -> Rule | None:
        """The rule with its configured severity, if it is selected."""
        config, names = self._config, _names(rule)
        is_asked_for = rule.id in config.select and rule.id not in config.ignore
        is_ignored = any(name in config.ignore for name in names) and not is_asked_for
        if is_ignored or not any(name in (config.select or ("default",)) for name in names):
            return None
        severities = (config.severities[name] for name in names if name in config.severities)
        return rule._replace(severity=next(severities, rule.severity))

    def is_ignored_in(self, rule: Rule, *paths: str) -> bool:
        """Whether `per-path-ignores` keeps a rule from a file, given by each of its paths."""
        return any(
            any(name in ignored for name in _names(rule)) and any(map(patterns.cover, paths))
            for patterns, ignored in self._config.per_path_ignores
        )

    def runs(self, id: str, *paths: str) -> bool:
        """Whether a rule exists, is selected and speaks of a file."""
        rule = all_rules().get(id)
        return rule is not None and self.choose(rule) is not None and not self.is_ignored_in(rule, *paths)


def _names(rule: Rule) -> tuple[str, ...]:
    """The names that select a rule, the narrowest first."""
    if rule.group in OPT_IN:
        return rule.id, rule.group, "all"
    return rule.id, rule.group, "default", "all"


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
        for name in _names(rule):
            sets.setdefault(name, set()).add(rule.id)
    return sets


def _unknown(name: str) -> str:
    meant = near_miss(name, _sets())
    hint = f"did you mean {code(meant)}?" if meant else "`agentlint rules` lists them"
    return f"{code(name)} is no rule or group; {hint}"
