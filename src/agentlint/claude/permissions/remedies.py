"""What to do about a rule that matches nothing, given the sound rules beside it."""

import re
from collections.abc import Sequence
from functools import cached_property

from agentlint.claude import facts
from agentlint.claude.permissions.coverage import Coverage
from agentlint.claude.permissions.grammar import Flaw, FlawKind, PermissionRule, parse
from agentlint.claude.permissions.patterns import CommandPattern
from agentlint.claude.permissions.policy import EFFECTS, PermissionEntry
from agentlint.claude.tools import TOOLS, WRITING
from agentlint.finding import code
from agentlint.project.scope import Scope

DeadRule = tuple[PermissionEntry, Flaw]


def needs_no_rule(rule: PermissionRule) -> bool:
    """Whether what an allow rule names is allowed anyway."""
    if rule.tool == "Bash":
        return re.sub(r"[ :]\*$", "", rule.pattern) in facts.load("permissions")["read_only"]["always"]
    if rule.tool in ("Read", "Glob", "Grep"):
        is_inside = not rule.pattern.startswith(("~", "/", "..", "$", "%"))
        return is_inside and (rule.tool != "Read" or rule.content is not None)
    asking = (*facts.load("permissions")["asking_tools"], *WRITING, "Skill")
    return rule.tool in TOOLS and rule.tool not in asking


def loses_nothing(entry: PermissionEntry, flaw: Flaw) -> bool:
    """Whether a dead rule is for a tool that is gone for good, or would allow what needs no rule."""
    if flaw.kind is FlawKind.RETIRED_TOOL and (not flaw.spellings or flaw.excess):
        return True
    meant = [parse(text) for text in flaw.spellings] or [entry.rule]
    return entry.effect == "allow" and all(map(needs_no_rule, meant))


def spells_out_command(entry: PermissionEntry) -> bool:
    """Whether it is an ask rule that is tried before the wildcard of a deny rule, and so can lift a denial."""
    return entry.effect == "ask" and entry.rule.tool == "Bash" and bool(CommandPattern(entry.rule.pattern).literal)


def from_root(rule: PermissionRule, scope: Scope) -> str | None:
    """The rule with `//`, where its one leading slash stands before a system's folder that the project lacks."""
    top = re.match(r"/(\w+)/", rule.pattern) if rule.tool in ("Read", "Edit") else None
    if not top or top[1] not in facts.load("settings")["rules"]["system_folders"]:
        return None
    folder = f"{scope.root}/{top[1]}"
    is_the_projects = scope.files.entry(folder) or scope.workspace.is_ignored(f"{folder}/x")
    return None if is_the_projects else rule.holding(f"/{rule.content}")[0]


def mended(entry: PermissionEntry, flaw: Flaw) -> list[PermissionEntry]:
    return [entry._replace(rule=parse(text)) for text in flaw.spellings]


class Remedies:
    """Judges the mended spellings of `dead` rules among the `sound` ones."""

    def __init__(self, dead: Sequence[DeadRule], sound: Sequence[PermissionEntry]) -> None:
        self._dead = dead
        self._sound = sound
        self._coverage = Coverage(sound)

    def stand_in(self, entry: PermissionEntry, flaw: Flaw) -> PermissionEntry | None:
        """The sound rule that does what a dead one was meant to do."""
        effect = entry.effect
        enough = EFFECTS[: EFFECTS.index(effect) + 1] if effect != "allow" else (effect,)
        covering = (self._coverage.covering(one) for one in mended(entry, flaw) or [entry])
        found = [next((wide for wide in wider if wide.effect in enough), None) for wider in covering]
        return found[0] if all(found) else None

    def weighed(self, entry: PermissionEntry, flaw: Flaw) -> Flaw:
        """The flaw, without spellings that would not work, and with what they would do to another rule."""
        for one in mended(entry, flaw):
            if one.effect == "allow" and (winner := self._stricter(one)):
                return flaw._replace(
                    spellings=(), advice=f"remove it: even as {code(one.rule.text)} it loses to {winner}"
                )
            if denial := self._lifted(one):
                return flaw._replace(excess=f"make an exception to {denial}")
            if loser := self._overridden.get((one.effect, one.rule.text)):
                return flaw._replace(excess=f"override {loser}")
        return flaw

    def _stricter(self, allowing: PermissionEntry) -> PermissionEntry | None:
        return next((wide for wide in self._coverage.covering(allowing) if wide.effect != "allow"), None)

    def _lifted(self, entry: PermissionEntry) -> PermissionEntry | None:
        if not spells_out_command(entry):
            return None
        command = str(CommandPattern(entry.rule.pattern).literal)
        denials = (one for one in self._coverage.near(command) if one.effect == "deny" and one.rule.tool == "Bash")
        return next((one for one in denials if CommandPattern(one.rule.pattern).matches(command)), None)

    @cached_property
    def _overridden(self) -> dict[tuple[str, str], PermissionEntry]:
        """For a mended deny or ask rule, an allow rule that works today and then would not."""
        stricter = Coverage(one for entry, flaw in self._dead if entry.effect != "allow" for one in mended(entry, flaw))
        allowing = (entry for entry in self._sound if entry.effect == "allow")
        return {
            (wide.effect, wide.rule.text): entry
            for entry in allowing
            for wide in stricter.covering(entry)
            if not self._stricter(entry)
        }
