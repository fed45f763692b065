"""What is known of each event."""

from functools import cache
from typing import NamedTuple

from agentlint import schemas
from agentlint.claude import facts
from agentlint.spelling import near_miss, respelling


class Event(NamedTuple):
    name: str
    compared: str
    """What its matcher is compared with: a key of `compared` in `facts/hooks.toml`, `value`, or empty if unknown."""
    values: list[str]

    def is_in(self, group: str) -> bool:
        """Whether a list of `facts/hooks.toml`, such as `guards`, has it."""
        return self.name in facts.load("hooks")[group]

    @property
    def input_keys(self) -> set[str] | None:
        """The keys of its input that a hook is likely to read. None where the input has not been observed."""
        payload = facts.load("payloads")["events"].get(self.name)
        if payload is None:
            return None
        keys = {"session_id", "transcript_path", "hook_event_name", *payload.get("fields", ())}
        if payload.get("matched") == "tool_name":
            keys |= {"tool_name", "tool_input"}
        if self.name == "PostToolUse":
            keys.add("tool_response")
        return keys

    def takes(self, handler_type: str) -> bool:
        if self.is_in("command_only"):
            return handler_type == "command"
        return handler_type not in ("prompt", "agent") or not self.is_in("without_model")


def is_event(name: str) -> bool:
    return name in schemas.load("hooks")["properties"]


def is_type(name: str | None) -> bool:
    return name in schemas.load("hooks#/$defs/handler")["properties"]["type"]["enum"]


@cache
def event(name: str) -> Event:
    known = facts.load("hooks")
    values = known["values"].get(name, [])
    compared = next((subject for subject, names in known["compared"].items() if name in names), "")
    if values and not compared:
        compared = "value"
    return Event(name, compared, values)


def meant_event(name: str) -> str | None:
    """The event that a slip, another product's name or a guess stands for."""
    foreign = facts.load("hooks")["foreign"].items()
    guess = next((meant for meant, names in foreign if respelling(name, names)), None)
    return guess or near_miss(name, schemas.load("hooks")["properties"])
