"""The ways through a hook's code: how they fork and meet, what they print, and how they end."""

from collections.abc import Iterable, Sequence
from itertools import count

from agentlint.claude.hooks.code.objects import read_json_text
from agentlint.claude.hooks.code.parts import Arms, Code, Exit, Print
from agentlint.claude.hooks.code.steps import Write
from agentlint.claude.hooks.code.values import (
    JsonText,
    OneOf,
    Record,
    Special,
    Unknown,
    Value,
    as_data,
    is_blank,
    is_exact,
    one_of,
    options_of,
    words_of,
)

_MAX_PRINTS = 500
_MAX_STEPS = 40_000


class TooIntricateError(Exception):
    """The code has more steps or prints than are followed."""


class Way:
    """What is known at one point of the code, over all the ways that lead there."""

    def __init__(self) -> None:
        self.variables: dict[str, Value] = {}
        self.arms: Arms = ()
        self.possible: frozenset[Print] = frozenset()
        self.certain: frozenset[Print] = frozenset()
        self.unseen: frozenset[Special] = frozenset()
        """The streams to which code that was not read may have printed."""
        self.has_read_input = False

    def copy(self) -> "Way":
        other = Way()
        other.__dict__.update(self.__dict__, variables=self.variables.copy())
        return other

    def allow_values_of(self, other: "Way") -> None:
        variables = self.variables
        for name, value in other.variables.items():
            if (own := variables.setdefault(name, value)) is not value:
                variables[name] = one_of([own, value])


def meet(ways: Iterable[Way | None]) -> Way | None:
    """None stands for a way that has ended."""
    open_ways = [way for way in ways if way]
    if not open_ways:
        return None
    met = open_ways[0]
    for other in open_ways[1:]:
        for name in met.variables.keys() ^ other.variables.keys():
            (other if name in met.variables else met).variables[name] = Unknown.ANY
        met.allow_values_of(other)
        shared = (at for at, pair in enumerate(zip(met.arms, other.arms, strict=False)) if pair[0] != pair[1])
        met.arms = met.arms[: next(shared, min(len(met.arms), len(other.arms)))]
        met.possible |= other.possible
        met.unseen |= other.unseen
        met.certain &= other.certain
        met.has_read_input = met.has_read_input and other.has_read_input
    return met


Destination = Special | list[Value] | None
"""Where a descriptor leads: to one of the hook's own streams, into a substitution, or to a file."""


class Recorder:
    """Notes the prints and the exits of the current way in a `Code`."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.way: Way | None = Way()
        self.streams: dict[int, Destination] = {1: Special.STDOUT, 2: Special.STDERR}
        self.on_error = False
        self.in_other_mode = False
        self.steps_left = _MAX_STEPS
        self._arm_numbers = count()

    def spend(self, effort: int) -> None:
        self.steps_left -= effort
        if self.steps_left < 0:
            raise TooIntricateError

    @property
    def arms(self) -> Arms:
        return self.way.arms if self.way else ()

    def fork(self) -> Way | None:
        """One side of a fork in the current way."""
        side = self.way.copy() if self.way else None
        if side:
            side.arms += (next(self._arm_numbers),)
        return side

    def write(self, step: Write, value: Value, stream: Special) -> None:
        destination = self.streams.get(stream.value)
        if isinstance(destination, list):
            destination.append(Unknown.FROM_INPUT if step.program else value)
        elif destination and self.way:
            to_stderr = destination is Special.STDERR
            self._add([each for option in _alternatives(value) for each in self._prints(step, option, to_stderr)])

    def write_unseen(self, value: Value) -> None:
        """Code that was not read may print."""
        if isinstance(captured := self.streams[1], list):
            captured.append(value)
        if self.way:
            self.way.unseen |= {each for each in self.streams.values() if isinstance(each, Special)}

    def _prints(self, step: Write, value: Value, to_stderr: bool) -> Iterable[Print]:
        text, not_json = words_of(value), ""
        objects: list[object] = [None]
        if isinstance(value, JsonText):
            objects = as_data(value.value, self.arms)
        elif isinstance(value, Record):
            objects, not_json = as_data(value, self.arms), "the object is printed in the language's own notation"
        elif isinstance(value, str):
            objects[0], not_json = read_json_text(value)
        for data in objects:
            printed = Print(text, step.start, step.end, to_stderr=to_stderr)
            printed.data = data if isinstance(data, dict) else None
            printed.not_json, printed.program = not_json, step.program
            printed.arms, printed.on_error, printed.in_other_mode = self.arms, self.on_error, self.in_other_mode
            yield printed

    def _add(self, alternatives: Sequence[Print]) -> None:
        way = self.way
        assert way
        if len(self.code.prints) > _MAX_PRINTS:
            raise TooIntricateError
        for printed in alternatives:
            self.code.prints.append(printed)
            if printed.data is not None and not printed.to_stderr:
                printed.beside += (each for each in way.certain if not each.to_stderr)
        if len(alternatives) == 1:
            printed = alternatives[0]
            for earlier in () if printed.to_stderr else way.possible:
                if earlier.data is not None and earlier.arms[: len(way.arms)] == way.arms:
                    earlier.beside.append(printed)
            way.certain |= {printed}
        way.possible |= set(alternatives)

    def ending(self, status: Value, start: int = 0, end: int = 0, message: str = "") -> Exit:
        way = self.way or Way()
        self.spend(len(self.code.prints) // 10)
        said = [
            each for each in self.code.prints if each in way.possible and each.arms == way.arms and not each.program
        ]
        return Exit(
            frozenset(map(_status, options_of(status))),
            start,
            end,
            tuple(said),
            message,
            self.on_error,
            self.in_other_mode,
            way.possible,
            way.certain,
            has_unseen_stdout=Special.STDOUT in way.unseen,
        )

    def note(self, ending: Exit) -> None:
        self.code.endings.append(ending)
        for printed in ending.possible:
            printed.statuses |= ending.statuses


def _alternatives(value: Value) -> list[Value]:
    """Of several texts the longest stands for all, but each object counts."""
    if not isinstance(value, OneOf) or value.is_tested:
        return [value]
    solid = [each for each in value.options if not is_blank(each)]
    has_objects = any(isinstance(each, JsonText) or words_of(each).startswith("{") for each in solid)
    return solid if has_objects else [value]


def _status(value: Value) -> int | None:
    if is_blank(value):
        return 0
    if isinstance(value, str) and is_exact(value):
        return int(value) if value.isdecimal() and len(value) < 4 else None
    return int(value) if isinstance(value, int) else None
