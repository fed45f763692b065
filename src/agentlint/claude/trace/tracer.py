"""Fires one event after another, and keeps the record of them."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from agentlint.claude.permissions import Decision
from agentlint.claude.trace.events import matched_value, own_fields
from agentlint.claude.trace.roster import Roster, Step, place_of
from agentlint.claude.trace.tool_use import ToolUse
from agentlint.claude.trace.verdict import HooksVerdict, Race, races_in, verdict_of

if TYPE_CHECKING:
    from agentlint.claude.trace.conversation import Conversation

TraceDecision = Literal["allow", "ask", "deny", "unknown"]


class Conclusion(NamedTuple):
    """`reason` is a clause."""

    decision: TraceDecision
    reason: str


class Tracer(ExitStack):
    """It runs handlers only if `runs` is set. Leaving it removes the files that they were given."""

    def __init__(self, roster: Roster, *, runs: bool) -> None:
        super().__init__()
        self.roster = roster
        self.caller = roster.caller
        self.runs = runs
        self.steps: list[Step] = []
        self.told: list[str] = []
        """Each text from a hook that reaches the model."""
        self.races: list[Race] = []
        self.doubts: list[str] = []
        """What else could change the decision."""
        self.notes: list[str] = []
        self.ruling: Decision | None = None
        """What the rules and the mode say of the call, after any rewrite."""
        self.rewritten: ToolUse | None = None

    @cached_property
    def _conversation(self) -> "Conversation":
        from tempfile import TemporaryDirectory

        from agentlint.claude.trace.conversation import Conversation

        scratch = self.enter_context(TemporaryDirectory(prefix="agentlint-", ignore_cleanup_errors=True))
        return Conversation(self.caller, scratch)

    def fire(self, event: str, use: ToolUse | None, given: Mapping[str, Any]) -> tuple[HooksVerdict, list[Step]]:
        """What the answers add up to, and the handlers that could have a say and were not heard."""
        fields = own_fields(event, self.caller, use, given)
        steps = self.roster.steps(event, matched_value(event, fields), use)
        starting = [step for step in steps if step.fires and step.is_sure and step.handler.type == "command"]
        finished: Sequence[Step] = ()
        if self.runs and starting:
            from agentlint.claude.trace.running import run_steps

            finished = run_steps(self._conversation, starting, self._conversation.payload(event, use, fields))
        by_handler = {step.handler: step for step in finished}
        steps = [by_handler.get(step.handler, step) for step in steps]
        self.steps += steps
        self.races += races_in(event, finished)
        self.doubts += (
            f"{place_of(step.handler)} has `asyncRewake`, so an interactive session may not wait for its answer"
            for step in finished
            if step.handler.node["asyncRewake"].value is True and step.answer and step.answer.decision
        )
        unheard = [step for step in steps if step.fires and not step.answer and not step.handler.is_async]
        return verdict_of(event, finished), unheard

    def pass_over(self, event: str, use: ToolUse, reason: str) -> None:
        """Records that an event is not reached, for the handlers that it would have chosen."""
        for step in self.roster.steps(event, use.tool, use):
            self.steps.append(step._replace(fires=False, reason=reason) if step.fires else step)

    def unknown(self, unheard: Sequence[Step], otherwise: str) -> Conclusion:
        """`otherwise` is the decision if those handlers have nothing to say."""
        step = next((step for step in unheard if step.handler.type != "command"), unheard[0])
        place = place_of(step.handler)
        if not self.runs and step.handler.type == "command":
            cause = "it depends on what the hooks answer, which `--run` shows"
        elif step.handler.type != "command":
            cause = f"it depends on the `{step.handler.type}` handler at {place}, which agentlint never runs"
        else:
            cause = f"it depends on {place}, and {step.output.failure if step.output else step.reason}"
        return Conclusion("unknown", f"{cause}; otherwise it is `{otherwise}`")
