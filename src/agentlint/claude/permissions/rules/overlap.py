"""Rules that never decide anything, because another always decides first."""

from collections.abc import Iterator

from agentlint.claude.permissions import EFFECTS, PermissionEntry
from agentlint.claude.permissions.coverage import Coverage, samples
from agentlint.claude.permissions.paths import anchored, deciding
from agentlint.claude.settings.merged import merged_settings
from agentlint.claude.settings.settings import Settings, settings_of
from agentlint.finding import Label, Problem, code
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.rules.registry import ERROR, WARNING, RuleGroup

rule = RuleGroup("permissions")


@kept
def _shadows(document: Document) -> list[tuple[bool, Problem]]:
    """Each rule under a stronger one, and whether that defeats what its author wanted."""
    own = settings_of(document)
    others = merged_settings(own.document.scope).beside(own.document) if own.sound else []
    coverage = Coverage(entry for file in (own, *others) for entry in file.sound if entry.effect != "allow")
    found = []
    for entry in own.sound:
        stronger = EFFECTS[: EFFECTS.index(entry.effect)]
        winner = (
            next((wide for wide in coverage.covering(entry) if wide.effect in stronger), None) if stronger else None
        )
        if winner and winner.span and entry.span:
            is_personal = own.layer != "local" and winner.origin != entry.origin
            message = f"{entry} never applies: {winner} covers it, and {winner.effect} wins"
            problem = Problem(
                entry.span, message, f"drop this one, or narrow the {winner.effect} rule", [Label(winner.span, "wins")]
            )
            found.append((entry.effect == "allow" and not is_personal, problem))
    return found


@rule("shadowed-allow-rule", ERROR)
def shadowed_allow_rule(own: Settings) -> Iterator[Problem]:
    """An allow rule lies wholly within a deny or ask rule.

    Deny comes first, then ask, then allow. Neither the narrower rule nor the local file wins.
    """
    return (problem for is_defeated, problem in _shadows(own.document) if is_defeated)


@rule("overridden-rule", WARNING)
def overridden_rule(own: Settings) -> Iterator[Problem]:
    """An ask rule lies wholly within a deny rule, or a shared rule within a stricter one of the local file."""
    return (problem for is_defeated, problem in _shadows(own.document) if not is_defeated)


@rule("exception-without-effect", ERROR)
def exception_without_effect(own: Settings) -> Iterator[Problem]:
    """A `!` pattern takes nothing back.

    It is an exception only to an earlier relative pattern in the same list of the same file, and it cannot reach into
    a folder that is matched whole, as by `secrets/**`.
    """
    if not any(entry.rule.pattern.startswith("!") for entry in own.sound):
        return
    lists: dict[tuple[str, str], list[PermissionEntry]] = {}
    for entry in own.sound:
        if entry.rule.name in ("Read", "Edit") and not entry.rule.is_whole_tool and not anchored(entry)[0]:
            lists.setdefault((entry.effect, entry.rule.name), []).append(entry)
    for entries in lists.values():
        coverage, has_earlier = Coverage(entries), False
        for entry in entries:
            if not entry.rule.pattern.startswith("!"):
                has_earlier = True
                continue
            reason = _defeat(entry, coverage) if has_earlier else "no relative pattern precedes it in this list"
            if reason and entry.span:
                remedy = "put it after a pattern such as `folder/*` or `*.ext`, in the same list"
                yield Problem(entry.span, f"the exception {code(entry.rule.text)} takes nothing back: {reason}", remedy)


def _defeat(exception: PermissionEntry, coverage: Coverage) -> str | None:
    winners = [deciding([(anchored(one)[1], one) for one in coverage.near(path)], path) for path in samples(exception)]
    return f"{code(winners[0].rule.text)} still matches" if winners[0] and all(winners) else None
