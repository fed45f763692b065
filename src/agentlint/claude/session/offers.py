"""Which agent, skill or server gets a name when several layers offer one."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from agentlint.claude.agents.agent import Agent, by_id
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.settings.merged import MergedSettings
from agentlint.claude.skills.skill import Skill, by_name
from agentlint.claude.user.folders import ManagedFolder
from agentlint.project.scope import Scope

Thing = TypeVar("Thing")
_AGENT_ORDER = ("managed", "project", "user", "plugin")
_SKILL_ORDER = ("managed", "user", "project", "plugin")


class Offer(NamedTuple, Generic[Thing]):
    """Something that a layer offers under a name."""

    name: str
    layer: str
    path: str
    thing: Thing
    absence: str = ""
    """Why it is not in effect. Empty if it is."""
    hidden_by: str | None = None
    """The path of the one that has its name."""


def layer_of(scope: Scope) -> str:
    if isinstance(scope, Plugin):
        return "plugin"
    if isinstance(scope, ManagedFolder):
        return "managed"
    return "user" if scope.is_home else "project"


def agent_offers(scopes: Sequence[Scope], settings: MergedSettings) -> list[Offer[Agent]]:
    """`scopes` has the nearest first."""
    offers = [
        Offer(id, layer_of(scope), first.document.path, first, _shut_out(scope, "agents", settings))
        for scope in scopes
        for id, (first, *_) in by_id(scope).items()
    ]
    return list(contest(sorted(offers, key=lambda offer: _AGENT_ORDER.index(offer.layer))))


def skill_offers(scopes: Sequence[Scope], settings: MergedSettings) -> list[Offer[Skill]]:
    """Any skill beats any command, and both beat a plugin's."""
    offers = [
        Offer(skill.id, layer_of(scope), skill.document.path, skill, _shut_out(scope, "skills", settings))
        for scope in scopes
        for skill in by_name(scope).values()
    ]
    offers.sort(key=lambda offer: (offer.layer == "plugin", offer.thing.is_command, _SKILL_ORDER.index(offer.layer)))
    return [_overridden(offer, settings) for offer in contest(offers)]


def _overridden(offer: Offer[Skill], settings: MergedSettings) -> Offer[Skill]:
    override = settings.value("skillOverrides", offer.name)
    is_off = override and override.text == "off" and offer.layer != "plugin" and not offer.absence
    return offer._replace(absence="`skillOverrides` turns it off") if is_off else offer


def _shut_out(scope: Scope, part: str, settings: MergedSettings) -> str:
    strict = settings.value("strictPluginOnlyCustomization")
    is_strict = strict and (strict.value is True or part in (item.text for item in strict.items))
    return "`strictPluginOnlyCustomization` is set" if is_strict and layer_of(scope) in ("user", "project") else ""


def contest(offers: Iterable[Offer[Thing]]) -> Iterator[Offer[Thing]]:
    """The first one of each name that is otherwise in order gets it."""
    winners: dict[str, Offer[Thing]] = {}
    for offer in offers:
        winner = offer if offer.absence else winners.setdefault(offer.name, offer)
        if winner is offer:
            yield offer
        else:
            yield offer._replace(absence=f"the {winner.layer} layer has the same name", hidden_by=winner.path)


def in_effect(offers: Iterable[Offer[Thing]]) -> dict[str, Thing]:
    return {offer.name: offer.thing for offer in offers if not offer.absence}
