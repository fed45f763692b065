"""Permission rules as abilities. Two sets of them are compared by what the decision procedure answers."""

from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from agentlint.capabilities.records import ALLOW, ASK, DENY, HARMLESS, UNSURE, WIDENS, Ability, Move, Verdict, Why
from agentlint.claude.capabilities.witnesses import PROJECT, is_generic, unused_letter, witnesses
from agentlint.claude.permissions import EFFECTS, Call, Decision, PermissionEntry, PermissionState, grammar
from agentlint.claude.permissions.coverage import Coverage
from agentlint.claude.permissions.paths import anchored
from agentlint.claude.permissions.procedure import decide
from agentlint.claude.settings.settings import WrittenRule
from agentlint.claude.tools import Standing, judge
from agentlint.finding import code, series

_ASPECTS = {"allow": ALLOW, "ask": ASK, "deny": DENY}
_STILL_MATCH = (grammar.FlawKind.UNFAMILIAR_TOOL, grammar.FlawKind.COMMAND_LINE)
_MAX_EXCEPTIONS = 20


class RuleInForce(NamedTuple):
    entry: PermissionEntry
    exceptions: frozenset[str]
    """The later `!` rules of its list that may take a part of it back."""


def of_rules(written: Sequence[WrittenRule], skipped: str | None = None) -> Iterator[Ability]:
    """The rules of one file, in order. `skipped` says why the file does not count."""
    later: dict[tuple[str, str], list[PermissionEntry]] = {}
    found = []
    for entry, node, flaw in reversed(written):
        exceptions = later.setdefault((entry.effect, entry.rule.name), [])
        if entry.rule.name in ("Read", "Edit") and entry.rule.pattern.startswith("!"):
            exceptions.append(entry)
            continue
        rule = RuleInForce(entry, _exceptions_to(entry, exceptions))
        is_dead = flaw and flaw.kind not in _STILL_MATCH and is_generic(entry)
        dead = f"{code(entry.rule.text)} does nothing: {flaw.reason}" if flaw and is_dead else None
        key = (entry.rule.text, rule.exceptions)
        found.append(Ability(_ASPECTS[entry.effect], entry.rule.text, node, key, dead=skipped or dead, detail=rule))
    return reversed(found)


def _exceptions_to(entry: PermissionEntry, exceptions: list[PermissionEntry]) -> frozenset[str]:
    if not exceptions or entry.rule.is_whole_tool or anchored(entry)[0]:
        return frozenset()
    if len(exceptions) > _MAX_EXCEPTIONS:
        return frozenset(each.rule.text for each in exceptions)

    def last_name(each: PermissionEntry) -> str:
        return anchored(each)[1].lstrip("!").rstrip("/").rpartition("/")[2].lower()

    def may_overlap(exception: PermissionEntry) -> bool:
        one, other = last_name(entry), last_name(exception)
        are_open = all(set("*?[\\") & set(name) for name in (one, other))
        return are_open or fnmatchcase(one, other) or fnmatchcase(other, one) or "\\" in one + other

    return frozenset(each.rule.text for each in exceptions if anchored(each)[1] and may_overlap(each))


class _Side:
    """The rules in force in one state."""

    def __init__(self, abilities: Iterable[Ability]) -> None:
        self.rules = [
            ability.detail for ability in abilities if isinstance(ability.detail, RuleInForce) and not ability.dead
        ]
        self._exceptions = {id(rule.entry): rule.exceptions for rule in self.rules}
        self.texts = {(rule.entry.effect, rule.entry.rule.text) for rule in self.rules}

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(rule.entry for rule in self.rules)

    def is_reliable(self, entry: PermissionEntry, about: RuleInForce) -> bool:
        """Whether what a rule does for a witness of another, it does for all that the other matches."""
        is_whole = self._exceptions[id(entry)] <= about.exceptions
        return is_whole and (is_generic(entry) or entry.rule.text == about.entry.rule.text)

    def decide(self, call: Call, mode: str, about: RuleInForce, *, errs_loose: bool) -> Decision:
        """Where a rule is not reliable, it is left out if that errs in the given direction."""
        near = self.coverage.near(f"Read Edit {call.tool}__ {call.argument}")
        entries = [
            entry
            for entry in near
            if (self.is_reliable(entry, about) or (entry.effect == "allow") == errs_loose)
            and _are_alike(entry, about.entry)
        ]
        return decide(call, PermissionState(entries, PROJECT, mode=mode))

    def covers(self, rule: RuleInForce) -> bool:
        """Whether one of these is, by its text, at least as broad."""
        enough = ("allow",) if rule.entry.effect == "allow" else EFFECTS[: EFFECTS.index(rule.entry.effect) + 1]
        wider = self.coverage.covering(rule.entry)
        return any(each.effect in enough and self._exceptions[id(each)] <= rule.exceptions for each in wider)


def _are_alike(entry: PermissionEntry, other: PermissionEntry) -> bool:
    """A rule on commands and one on paths may meet in one call, but neither does the other's work."""
    tools = {entry.rule.tool, other.rule.tool}
    return entry.rule.is_whole_tool or "Bash" not in tools or tools.isdisjoint({"Read", "Edit"})


def weigh(moves: list[Move], before: Iterable[Ability], after: Iterable[Ability]) -> Iterator[Move]:
    """The moves among rules that change a decision."""
    had, has = _Side(before), _Side(after)
    letter = unused_letter(rule.entry for rule in (*had.rules, *has.rules))
    excepted = {(rule.entry.effect, rule.entry.rule.text): rule.exceptions for rule in has.rules}
    for move in moves:
        rule = move.ability.detail
        assert isinstance(rule, RuleInForce)
        entry = rule.entry
        loosens = move.is_gain == (entry.effect == "allow")
        verdict = _loosening(rule, had, has, letter) if loosens else _loosening(rule, has, had, letter)
        why = Why("agentlint cannot tell which calls it matches") if loosens and verdict is UNSURE else Why()
        if not move.is_gain and (fresh := excepted.get((entry.effect, entry.rule.text), frozenset()) - rule.exceptions):
            why = Why(f"{series(map(code, sorted(fresh)))} exempts a part of it")
        if move.is_gain and entry.effect == "ask" and (beaten := _beaten_denial(rule, had, has, letter)):
            yield move._replace(verdict=WIDENS, why=Why(f"it is tried before {beaten}, so the call can be approved"))
        elif verdict is not HARMLESS:
            yield move._replace(verdict=verdict if loosens else HARMLESS, why=why)


def is_looser(new: Decision, old: Decision) -> bool:
    return EFFECTS.index(new.effect) > EFFECTS.index(old.effect)


def _loosening(rule: RuleInForce, tight: _Side, loose: _Side, letter: str) -> Verdict:
    """Whether a call that the rule speaks of gets a looser decision from the second side than from the first."""
    entry = rule.entry
    calls = [] if len(entry.rule.text) > grammar.MAX_STUDIED else list(witnesses(entry, letter))
    is_settled = bool(calls) and "[" not in entry.rule.pattern
    # Where nothing else asks, the loss of an ask rule shows.
    mode = "default" if entry.effect == "allow" else "bypassPermissions"
    for call in calls:
        old = tight.decide(call, mode, rule, errs_loose=False)
        new = loose.decide(call, mode, rule, errs_loose=True)
        if is_looser(new, old):
            return WIDENS
        if entry.effect == "allow":
            # If a command asks for a reason of its own, another under the same rule may not.
            is_settled &= new.effect == "allow" or new.entry is not None or call.names_file
        else:
            # The plainest call must meet a rule, or else it says nothing of this one.
            is_settled &= new.entry is not None or (old.entry is None and call is not calls[0])
    if entry.effect == "allow" and judge(entry.rule.tool)[0] is Standing.UNFAMILIAR:
        is_settled = False
    return HARMLESS if is_settled or (tight if entry.effect == "allow" else loose).covers(rule) else UNSURE


def _beaten_denial(rule: RuleInForce, had: _Side, has: _Side, letter: str) -> PermissionEntry | None:
    """A deny rule that is still there, and to which an ask rule that spells a command out makes an exception."""
    for call in witnesses(rule.entry, letter) if rule.entry.rule.tool == "Bash" else ():
        old, new = (side.decide(call, "default", rule, errs_loose=side is has) for side in (had, has))
        if is_looser(new, old) and old.entry and (old.entry.effect, old.entry.rule.text) in has.texts:
            return old.entry
    return None
