"""What Claude Code makes of a hook's answer: the effects on each event, the fields of the JSON, and one reading."""

from agentlint.claude.hooks.answers.effects import Effects, effects_of
from agentlint.claude.hooks.answers.fields import UNKNOWN, FieldFault, FieldFaultKind, field_faults
from agentlint.claude.hooks.answers.objects import HookAnswer, read_object
from agentlint.claude.hooks.answers.reading import HookOutput, read_answer

__all__ = [
    "UNKNOWN",
    "Effects",
    "FieldFault",
    "FieldFaultKind",
    "HookAnswer",
    "HookOutput",
    "effects_of",
    "field_faults",
    "read_answer",
    "read_object",
]
