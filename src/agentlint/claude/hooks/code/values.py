"""What is known of a value without running the code.

Numbers, booleans and `None` stand for themselves. So does a text, with a hole for each part that is not written out.
"""

from enum import Enum, auto
from typing import Any, NamedTuple

from agentlint.claude.hooks.code.parts import Arms

Value = Any

HOLE = "\ue000"
INPUT_HOLE = "\ue001"
_MAX_OPTIONS = 8
_MAX_TEXT = 4000
# The objects within an answer whose own keys matter.
_NESTING_KEYS = ("hookSpecificOutput", "decision", "updatedInput")


class Unknown(Enum):
    """A value that only a run would tell, by what it depends on."""

    ANY = auto()
    FROM_INPUT = auto()
    FROM_MODE = auto()  # From an argument, or a switch for debugging.


class Special(Enum):
    STDOUT = 1
    STDERR = 2
    UNDEFINED = auto()  # JavaScript leaves a key with this value out of its JSON.
    SPENT_INPUT = auto()  # The stdin of a program that came from there itself.
    OWN_OBJECT = auto()  # `self`, `this`, or an instance of one of the script's classes.


class InputPart(NamedTuple):
    """The JSON on stdin, or the part of it that these keys lead to."""

    keys: tuple[str, ...] = ()
    is_parsed: bool = True


RAW_INPUT = InputPart(is_parsed=False)


class JsonText(NamedTuple):
    value: Value


class Items:
    """A list. It is fixed until anything may have changed it."""

    def __init__(self, items: list[Value]) -> None:
        self.items = items
        self.is_fixed = True


class OneOf:
    """One of a few values. Once the code has tested it, a branch may have ruled any of them out."""

    def __init__(self, options: list[Value]) -> None:
        self.options = options
        self.is_tested = False


class Record:
    """A dictionary or an object. All ways through the code share it, so each write remembers its branch."""

    def __init__(self) -> None:
        self._writes: dict[str, list[tuple[Arms, Value]]] = {}
        self.is_open = False
        """Whether it may have further keys."""

    def names(self) -> list[str]:
        return list(self._writes)

    def put(self, key: Value, value: Value, arms: Arms) -> None:
        if is_exact(key) and isinstance(key, str):
            self._writes.setdefault(key, []).append((arms, value))
        else:
            self.is_open = True

    def put_all(self, other: Value, arms: Arms) -> None:
        self.is_open = self.is_open or not isinstance(other, Record) or other.is_open
        for key in other.names() if isinstance(other, Record) else ():
            self.put(key, other.get(key, arms), arms)

    def remove(self, key: Value) -> None:
        self._writes.pop(key if isinstance(key, str) else "", None)
        self.is_open = True

    def get(self, key: str, arms: Arms) -> Value:
        """Back to the last write that is certain to have happened in this branch."""
        found = []
        for written_in, value in reversed(self._writes.get(key, [])[-_MAX_OPTIONS - 1 :]):
            found.append(value)
            if arms[: len(written_in)] == written_in:
                return one_of(found)
        return one_of([*found, Unknown.ANY])


def is_exact(value: Value) -> bool:
    """Whether it is a text, a number, a boolean or `None`, and all of it is known."""
    if isinstance(value, str):
        return HOLE not in value and INPUT_HOLE not in value
    return value is None or isinstance(value, int | float)


def is_blank(value: Value) -> bool:
    return value is Special.UNDEFINED or (is_exact(value) and not value)


def options_of(value: Value) -> list[Value]:
    return value.options if isinstance(value, OneOf) else [value]


def one_of(values: list[Value]) -> Value:
    """A blank default beside a part of the input leaves it that part."""
    if len(values) == 1:
        return values[0]
    by_identity = {(type(each), each): each for value in values for each in options_of(value)}
    options = list(by_identity.values())
    parts = [each for each in options if isinstance(each, InputPart)]
    if len(parts) == 1 and all(each is parts[0] or _is_default(each) for each in options):
        return parts[0]
    if len(options) == 1 or len(options) > _MAX_OPTIONS:
        return options[0] if len(options) == 1 else derived(options)
    choice = OneOf(options)
    choice.is_tested = any(value.is_tested for value in values if isinstance(value, OneOf))
    return choice


def _is_default(value: Value) -> bool:
    return is_blank(value) or value == "{}" or (isinstance(value, Record) and not value.names())


def derived(values: list[Value]) -> Unknown:
    """A value that is worked out from these."""
    found = Unknown.ANY
    for value in values:
        if isinstance(value, OneOf):
            value.is_tested = True
            value = derived(value.options)
        if (
            value is Unknown.FROM_INPUT
            or isinstance(value, InputPart)
            or (isinstance(value, str) and INPUT_HOLE in value)
        ):
            return Unknown.FROM_INPUT
        if value is Unknown.FROM_MODE:
            found = value
    return found


def joined(values: list[Value]) -> Value:
    """Blanks around a value, such as a line end, leave it what it is."""
    solid = [value for value in values if not (isinstance(value, str) and not value.strip())]
    if len(solid) == 1 and not is_exact(solid[0]) and not isinstance(solid[0], str | Record):
        return solid[0]
    if solid and all(value == RAW_INPUT for value in solid):
        return RAW_INPUT
    text = "".join(map(_as_text, values))
    return text if len(text) <= _MAX_TEXT else text[:_MAX_TEXT] + HOLE


def _as_text(value: Value) -> str:
    if isinstance(value, str) or type(value) is int:
        return str(value)
    return INPUT_HOLE if derived([value]) is Unknown.FROM_INPUT else HOLE


def words_of(value: Value) -> str:
    """What is written out of a text, with `…` for the rest."""
    texts = [each for each in options_of(value) if isinstance(each, str)]
    return max(texts, key=len, default="").replace(HOLE, "…").replace(INPUT_HOLE, "…")


def truth_of(value: Value) -> bool | None:
    if isinstance(value, str) and not is_exact(value):
        return bool(value.strip(f"{HOLE}{INPUT_HOLE}\n")) or None
    if is_exact(value) or value is Special.UNDEFINED:
        return not is_blank(value)
    return True if isinstance(value, JsonText) else None


def as_data(value: Value, arms: Arms, depth: int = 5, *, is_leaf: bool = False) -> list[Any]:
    """What a value may be in JSON, with `...` for what only a run would tell."""
    if isinstance(value, OneOf) and not value.is_tested and depth:
        # A blank is a default, which a test of the value's truth has most likely ruled out.
        solid = [each for each in value.options if not is_blank(each)]
        return [data for each in solid for data in as_data(each, arms, depth - 1, is_leaf=is_leaf)][:_MAX_OPTIONS] or [
            ...
        ]
    if isinstance(value, Items):
        return [[...]]
    if not isinstance(value, Record) or not depth:
        return [value if is_exact(value) else ...]
    if is_leaf:
        return [{...: ...}]
    objects: list[dict[Any, Any]] = [{...: ...} if value.is_open else {}]
    for key in value.names()[:50]:
        if (held := value.get(key, arms)) is not Special.UNDEFINED:
            options = as_data(held, arms, depth - 1, is_leaf=key not in _NESTING_KEYS)
            # Two choices may well go together, so only one of them is spelled out.
            if len(options) > 1 and len(objects) > 1:
                options = [...]
            objects = [{**each, key: option} for each in objects for option in options]
    return objects
