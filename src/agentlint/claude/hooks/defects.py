"""What keeps a well-formed hook from doing its job. `check` reports these, and `show` and `diff` count them."""

from enum import Enum, auto
from typing import NamedTuple

from agentlint.source import Span


class Cause(Enum):
    # Where the hook stands.
    NOT_REGISTERED = auto()
    SWITCHED_OFF = auto()
    NEVER_FIRES = auto()
    MAIN_ONLY = auto()
    TYPE = auto()
    # Its matcher.
    INVALID_REGEX = auto()
    RULE_AS_MATCHER = auto()
    NO_SUCH_TOOL = auto()
    NO_SUCH_VALUE = auto()
    UNFAMILIAR_NAME = auto()
    IDLE_NAME = auto()
    SERVER = auto()
    STOP_MATCHER = auto()
    TOOL_WITHHELD = auto()
    MATCHER_IGNORED = auto()
    TOO_WIDE = auto()
    GLOB = auto()
    CONDITION = auto()
    # Starting it.
    PLUGIN_VARIABLE = auto()
    NOT_SUBSTITUTED = auto()
    EXEC_FORM = auto()
    SYNTAX = auto()
    MISSING = auto()
    OUTSIDE_PLUGIN = auto()
    NOT_EXECUTABLE = auto()
    LINE_ENDS = auto()
    NO_SHEBANG = auto()
    # Hazards.
    NEEDS_BASH = auto()
    RELATIVE_PATH = auto()
    UNQUOTED_PATH = auto()
    PERSONAL_PATH = auto()
    DOWNLOAD = auto()
    # Its verdict.
    ASYNC = auto()
    WRONG_STATUS = auto()
    DOUBTFUL_STATUS = auto()
    STATUS_LOST = auto()
    CANNOT_BLOCK = auto()
    TOO_LATE = auto()
    DECISION_LOST = auto()
    INVALID_OUTPUT = auto()
    # Its input.
    UNSET_VARIABLE = auto()
    WRONG_FIELD = auto()
    READ_TWICE = auto()


class Defect(NamedTuple):
    cause: Cause
    span: Span
    message: str
    help: str = ""
    meant: str | None = None
    """What belongs in the span's place, where only one thing can."""
    is_fatal: bool = True
    """False where the hook still does part of its job, or may."""
