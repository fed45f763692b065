"""What the answers of several handlers to one event add up to."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from agentlint.claude.hooks.answers import HookAnswer, effects_of
from agentlint.claude.trace.roster import Step, place_of
from agentlint.finding import series

_WEAKEST_FIRST = (None, "allow", "ask", "defer", "deny")


class HooksVerdict(NamedTuple):
    decision: str | None = None
    leader: Step | None = None
    """The step whose decision counts."""
    updated_input: dict[str, Any] | None = None
    rewriter: Step | None = None
    reasons: tuple[str, ...] = ()
    """Those that the model gets."""
    context: tuple[str, ...] = ()
    halter: Step | None = None
    """A step that says `"continue": false`."""


class Race(NamedTuple):
    text: str
    decides: bool
    """False if only the reason that the model gets is at stake."""


def answer_of(step: Step) -> HookAnswer:
    return step.answer or HookAnswer()


def verdict_of(event: str, finished: Sequence[Step]) -> HooksVerdict:
    """`finished` is in the order of finishing."""
    verdict = HooksVerdict()
    for step in finished:
        answer = answer_of(step)
        if event == "PermissionRequest" and verdict.decision:
            break
        is_leading = _WEAKEST_FIRST.index(answer.decision) >= _WEAKEST_FIRST.index(verdict.decision)
        if answer.decision and is_leading:
            verdict = verdict._replace(decision=answer.decision, leader=step)
        if answer.updated_input is not None and (is_leading or not answer.decision):
            verdict = verdict._replace(updated_input=answer.updated_input, rewriter=step)
    if verdict.decision == "deny":
        verdict = verdict._replace(updated_input=None, rewriter=None)
    is_about_a_call = effects_of(event).can_approve
    blockers = [step for step in finished if answer_of(step).decision == "deny"]
    heard = [step for step in blockers if step is verdict.leader or not is_about_a_call]
    return verdict._replace(
        reasons=tuple(answer_of(step).reason for step in heard if effects_of(event).tells_reason),
        context=tuple(text for step in finished for text in answer_of(step).context),
        halter=next((step for step in finished if answer_of(step).halts), None),
    )


def races_in(event: str, finished: Sequence[Step]) -> Iterator[Race]:
    """What would differ if one of the handlers had finished first, or last."""
    rivals = [step for step in finished if answer_of(step).decision or answer_of(step).updated_input is not None]
    orders = []
    for step in rivals:
        others = [other for other in rivals if other is not step]
        orders += [[step, *others], [*others, step]]
    verdicts = [verdict_of(event, order) for order in orders]
    places = series(sorted(place_of(step.handler) for step in rivals))
    if any(verdict.decision != verdicts[0].decision for verdict in verdicts):
        yield Race(f"{places} disagree, and the first to finish decides", True)
    elif any(verdict.updated_input != verdicts[0].updated_input for verdict in verdicts):
        yield Race(f"the order in which {places} finish decides which input is used", True)
    elif any(sorted(verdict.reasons) != sorted(verdicts[0].reasons) for verdict in verdicts):
        yield Race(f"the order in which {places} finish decides which one reason the model gets", False)
