"""Whether a handler ever runs, and whether it can block. The rules that say `stops` or `disarms` decide."""

from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.rules import everything  # noqa: F401 (it fills the two lists)
from agentlint.claude.hooks.rules.declaring import DISARMING, STOPPING, first_total
from agentlint.finding import Problem
from agentlint.keeping import kept


@kept
def absence(handler: Handler) -> str | None:
    """Why it never runs. None if it loads, can fire and can start."""
    if handler.faults or handler.group.faults:
        return "it is malformed"
    if handler.owner.absence:
        return handler.owner.absence
    obstacle = _obstacle(handler)
    return obstacle.message if obstacle else None


def is_live(handler: Handler) -> bool:
    return absence(handler) is None


def is_guard(handler: Handler) -> bool:
    """Whether it is live and can block its event."""
    return is_live(handler) and handler.may_block and not undoing(handler)


def undoing(handler: Handler) -> Problem | None:
    """The mistake in its event, matcher, command or code that keeps it from running or from blocking."""
    return _obstacle(handler) or first_total(DISARMING, handler)


def _obstacle(handler: Handler) -> Problem | None:
    return first_total(STOPPING, handler.group.section, handler.group, handler)
