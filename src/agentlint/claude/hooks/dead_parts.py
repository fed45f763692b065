"""A name or a branch of a matcher that matches nothing."""

from enum import Enum, auto
from typing import NamedTuple


class DeadPartKind(Enum):
    PERMISSION_RULE = auto()
    NO_SUCH_TOOL = auto()
    NO_SUCH_VALUE = auto()
    UNSCOPED_SERVER = auto()
    UNFAMILIAR_NAME = auto()  # It may match something that agentlint cannot see.
    IDLE_NAME = auto()  # It costs nothing, since the parts beside it match.


class DeadPart(NamedTuple):
    kind: DeadPartKind
    text: str
    reason: str
    help: str = ""
    meant: str | None = None
    is_idle: bool = False
    """Whether it costs nothing beside parts that do match, as a retired name does."""
