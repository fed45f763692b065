"""A call with the whole input that the model would give, as Claude Code prepares it for hooks."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from agentlint.claude import facts
from agentlint.claude.permissions import Call, PermissionState
from agentlint.finding import code

_TYPE_NAMES = {str: "a string", int: "a number", bool: "`true` or `false`"}


class ToolShape(NamedTuple):
    """One tool's row of `facts/payloads.toml`."""

    argument: str = ""
    required: Mapping[str, Any] = {}
    optional: Mapping[str, Any] = {}
    added: Mapping[str, Any] = {}
    is_argument_optional: bool = False
    is_closed: bool = False


def shape_of(tool: str) -> ToolShape:
    return ToolShape(**facts.load("payloads")["tools"].get(tool, {}))


class ToolUse(NamedTuple):
    tool: str
    input: dict[str, Any]

    @classmethod
    def of(cls, call: Call, given: Mapping[str, Any], policy: PermissionState) -> "ToolUse":
        """`given` adds fields, and stand-ins fill the required ones that are left."""
        shape = shape_of(call.tool)
        named = {shape.argument: call.argument} if shape.argument and call.tool != "Skill" else call.parameters
        return cls(call.tool, {**named, **shape.required, **given}).prepared(policy)

    def coerced(self) -> "ToolUse":
        optional = shape_of(self.tool).optional
        return ToolUse(self.tool, {key: _coerced(value, optional.get(key)) for key, value in self.input.items()})

    def prepared(self, policy: PermissionState) -> "ToolUse":
        shape, fields = shape_of(self.tool), self.coerced().input
        argument = fields.get(shape.argument)
        if isinstance(argument, str) and shape.argument.endswith("_path"):
            fields[shape.argument] = policy.absolute(argument.strip())
        if isinstance(argument, str) and self.tool == "Bash":
            fields["command"] = argument.removeprefix(f"cd {policy.project} && ")
        # In Markdown, blanks at the end of a line mean something.
        if self.tool == "Write" and isinstance(fields.get("content"), str) and not re.search(r"\.mdx?$", str(argument)):
            fields["content"] = "\n".join(map(_stripped, fields["content"].split("\n")))
        return ToolUse(self.tool, fields | {key: value for key, value in shape.added.items() if key not in fields})

    @property
    def fault(self) -> str | None:
        """Why the tool refuses the input."""
        shape = shape_of(self.tool)
        argument = {shape.argument: ""} if shape.argument else {}
        required = shape.required if shape.is_argument_optional else {**argument, **shape.required}
        if missing := next((key for key in required if key not in self.input), None):
            return f"it lacks `{missing}`"
        for key, sample in {**argument, **shape.required, **shape.optional}.items():
            if key in self.input and _kind(self.input[key]) is not type(sample):
                return f"{code(key)} must be {_TYPE_NAMES[type(sample)]}"
        return None

    @property
    def stray_field(self) -> str | None:
        """One that the tool refuses when the model gives it."""
        shape = shape_of(self.tool)
        known = {shape.argument, *shape.required, *shape.optional}
        return next((key for key in self.input if shape.is_closed and key not in known), None)

    @property
    def call(self) -> Call:
        """As the rules see it."""
        key = shape_of(self.tool).argument
        fields = {name: value if isinstance(value, str) else json.dumps(value) for name, value in self.input.items()}
        argument = fields.pop(key, "")
        return Call(self.tool, argument, further=tuple(fields.items()))


def _kind(value: Any) -> type:
    return int if isinstance(value, float) else type(value)


def _coerced(value: Any, sample: Any) -> Any:
    """A number or a truth value may come in quotes."""
    pattern = {int: r"-?[1-9]\d{0,15}|0", bool: "true|false"}.get(type(sample))
    return json.loads(value) if pattern and isinstance(value, str) and re.fullmatch(pattern, value, re.ASCII) else value


def _stripped(line: str) -> str:
    return line.rstrip() + ("\r" if line.endswith("\r") else "")
