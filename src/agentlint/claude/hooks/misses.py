"""The parts of a matcher that match nothing, and what they cost together."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from agentlint.claude.hooks.defects import Cause, Defect

if TYPE_CHECKING:
    from agentlint.claude.hooks.section import MatcherGroup


class Miss(NamedTuple):
    cause: Cause
    part: str
    reason: str
    help: str = ""
    meant: str | None = None
    is_idle: bool = False
    """Whether it costs nothing beside parts that do match, as a retired name does."""


def as_defects(group: "MatcherGroup", verdicts: Sequence[Miss | None]) -> list[Defect]:
    """`verdicts` has an item for each part. One defect for each cause: three lower-case names are one mistake."""
    found: dict[Cause, Defect] = {}
    is_total = all(verdicts)
    for miss in filter(None, verdicts):
        cause = Cause.IDLE_NAME if miss.is_idle and not is_total else miss.cause
        if cause in found:
            continue
        is_sure = cause is not Cause.UNFAMILIAR_NAME
        effect = "these hooks never run" if is_sure else "these hooks may never run"
        if not is_total:
            effect = f"this part of the matcher {'matches' if is_sure else 'may match'} nothing"
        span = group.node["matcher"].extent.find(miss.part)
        meant = miss.meant if span.text == miss.part else None
        found[cause] = Defect(cause, span, f"{miss.reason}, so {effect}", miss.help, meant, is_total and is_sure)
    return list(found.values())
