"""What an answer can do on each event."""

from collections.abc import Mapping
from functools import cache
from typing import Literal, NamedTuple

from agentlint.claude import facts

FieldType = str | list[str]


class Effects(NamedTuple):
    """One event's row of `facts/answers.toml`, which explains the values."""

    subject: str = "the event"
    block: Literal["ignored", "refuses", "feedback", "resumes", "ends"] = "ignored"
    tells_reason: bool = False
    stdout: Literal["lost", "model", "path"] = "lost"
    tells_context: bool = False
    halt: Literal["ignored", "refuses", "ends"] = "ignored"
    is_observed: bool = True
    fields: Mapping[str, FieldType] = {}

    @property
    def exit_2_blocks(self) -> bool:
        return self.block in ("refuses", "resumes", "ends")

    @property
    def can_block(self) -> bool:
        """Whether any answer keeps the subject from going ahead."""
        return self.exit_2_blocks or self.has_field("decision")

    @property
    def can_approve(self) -> bool:
        """Whether an answer can stand in for the user's consent."""
        return any(map(self.has_field, ("permissionDecision", "decision", "action")))

    @property
    def reaches_model(self) -> bool:
        """Whether any text of the hook's can reach the model."""
        return self.tells_reason or self.tells_context or self.stdout == "model"

    def has_field(self, key: str) -> bool:
        """Whether `hookSpecificOutput` takes the key."""
        return key in self.fields or f"{key}!" in self.fields


@cache
def effects_of(event: str) -> Effects:
    """On an event that has no row, no answer is known to do anything."""
    return Effects(**facts.load("answers")["events"].get(event, {"is_observed": False}))
