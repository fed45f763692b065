"""The events that can be followed, and the fields that each one has."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from agentlint.claude import facts
from agentlint.claude.permissions.caller import Caller
from agentlint.claude.trace.tool_use import ToolUse

_PATH_FIELDS = ("file_path", "old_cwd", "new_cwd")
_AGENT_EVENTS = ("SubagentStart", "SubagentStop")


class EventShape(NamedTuple):
    """One event's row of `facts/payloads.toml`."""

    has: Sequence[str] = ()
    matched: str = ""
    fields: Mapping[str, Any] = {}
    timeout: float | None = None


def known_events() -> list[str]:
    return list(facts.load("payloads")["events"])


def shape_of_event(event: str) -> EventShape:
    row = facts.load("payloads")["events"][event]
    return shape_of_event(row["like"]) if "like" in row else EventShape(**row)


def own_fields(event: str, caller: Caller, use: ToolUse | None, given: Mapping[str, Any]) -> dict[str, Any]:
    """Those that do not depend on a run. `given` has the last word."""
    fields: dict[str, Any] = {}
    if caller.is_subagent or event in _AGENT_EVENTS:
        fields |= {"agent_id": "a" + "0" * 16, "agent_type": caller.name if caller.is_subagent else "general-purpose"}
    elif caller.name:
        fields["agent_type"] = caller.name
    if use:
        fields |= {"tool_name": use.tool, "tool_input": use.input}
    fields |= {**shape_of_event(event).fields, **given}
    for key in _PATH_FIELDS:
        if isinstance(fields.get(key), str):
            fields[key] = posixpath.normpath(posixpath.join(caller.session.project.root, fields[key]))
    return fields


def matched_value(event: str, fields: Mapping[str, Any]) -> str | None:
    """What the event's matchers are compared with. None if it ignores them."""
    key = shape_of_event(event).matched
    if not key:
        return None
    value = str(fields.get(key, ""))
    return posixpath.basename(value) if key == "file_path" else value
