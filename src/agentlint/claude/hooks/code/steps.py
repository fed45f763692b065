"""The few steps into which shell, Python and JavaScript are all translated.

A step is one of these classes, a list of steps to take in order, or a value (see `values.py`), which stands for itself.
Each step has a value too. That of a list is its last step's, and that of a shell command is its status.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

Step = Any


class Name(NamedTuple):
    name: str


class EnvVariable(NamedTuple):
    """A variable of the environment."""

    name: str


class Joined(NamedTuple):
    """Texts, one after the other."""

    parts: list[Step]


class NewObject(NamedTuple):
    entries: list[tuple[Step, Step]]
    """Keys and values. The key `None` spreads another object into this one."""


class NewList(NamedTuple):
    items: list[Step]


class Member(NamedTuple):
    """`holder[key]`, or `holder.key`. The offsets are the key's."""

    holder: Step
    key: Step
    start: int = 0
    end: int = 0


class FunctionCall(NamedTuple):
    callee: Step
    arguments: list[Step]
    keywords: Mapping[str, Step] = {}
    start: int = 0
    end: int = 0


class Function:
    """`own_names` are its parameters and its local variables."""

    def __init__(self, parameters: list[tuple[str, Step]], body: Step, own_names: set[str]) -> None:
        self.parameters = parameters
        """Each name, with its default."""
        self.body = body
        self.own_names = own_names | {name for name, _ in parameters}


class Assign(NamedTuple):
    target: Name | Member
    value: Step


class Derived(NamedTuple):
    """Any other value that is worked out from these."""

    parts: list[Step]


class Not(NamedTuple):
    test: Step


class And(NamedTuple):
    left: Step
    right: Step


class Or(NamedTuple):
    left: Step
    right: Step


class Equals(NamedTuple):
    """A hole in the text on the right matches anything. A list there matches any of its items."""

    left: Step
    right: Step
    start: int = 0
    end: int = 0


class If(NamedTuple):
    test: Step
    then: Step
    otherwise: Step = None


class Loop(NamedTuple):
    body: Step
    runs_once: bool = False
    """True for a `switch`, which is a loop only in that `break` leaves it."""


class Break(NamedTuple):
    """Leaves the body of a loop, for good or for this round."""


class Try(NamedTuple):
    body: Step
    handlers: list[Step]
    final: Step = None
    catches_exit: bool = False


class Return(NamedTuple):
    value: Step
    start: int = 0
    end: int = 0


class Throw(NamedTuple):
    message: Step
    start: int
    end: int


class Quit(NamedTuple):
    status: Step
    start: int = 0
    end: int = 0


class Write(NamedTuple):
    value: Step
    stream: Step
    start: int
    end: int
    program: str = ""
    """For the output of another program, its name."""


class ToJson(NamedTuple):
    value: Step


class FromJson(NamedTuple):
    text: Step


class Stdin(NamedTuple):
    """What is on stdin."""


class Embedded(NamedTuple):
    """A program in another language within a shell script. Without `stdin` it gets the hook's own."""

    program: Function
    stdin: Step = None


class ReadInput(NamedTuple):
    """Reads stdin to its end."""

    start: int
    end: int
    may_find_nothing: bool = False
    """True for a fallback, or a read that only drains it."""


class Foreign(NamedTuple):
    """A program, or a function from another file."""

    name: str
    arguments: list[Step]
    may_print: bool = True
    may_exit: bool = False


class Redirected(NamedTuple):
    """Without a body, the redirections hold from here on."""

    changes: list[tuple[int, int | None]]
    """In order, each descriptor and the one that it becomes a copy of. None stands for a file."""
    body: Step = None


class Subshell(NamedTuple):
    body: Step
    is_captured: bool = False
    """Whether its value is what it prints."""
    is_plain: bool = False
    """Whether the body is one command or pipeline, whose print is certain."""
