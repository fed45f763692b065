"""Plain data with positions. One Node serves YAML and JSON."""

from collections.abc import Callable
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

from agentlint.finding import Fix
from agentlint.source import Source, Span

MAX_DEPTH = 100
MAX_NODES = 100_000
TOO_DEEP = f"the data is nested deeper than agentlint's limit of {MAX_DEPTH} levels"
TOO_MANY = f"the data expands past agentlint's limit of {MAX_NODES:,} values"
MISSING: Any = object()

Pointer = tuple[str | int, ...]
Offsets = tuple[int, int, int, int]
"""The start and end of a key, then of its value. A list's item has the empty key at its own start."""


class Cause(Enum):
    """Why a file gives no data."""

    UNREADABLE = auto()
    DANGLING_LINK = auto()
    LINK_LEAVES = auto()
    LIMIT = auto()
    TOO_LARGE = auto()
    ENCODING = auto()
    JSON = auto()
    TOML = auto()
    YAML = auto()
    NO_HEADER = auto()
    HEADER_NOT_FIRST = auto()
    HEADER_UNCLOSED = auto()
    HEADER_CUT = auto()


class Fault(NamedTuple):
    """`text` names the cause alone. What it costs depends on the kind of file, so the rule adds that."""

    cause: Cause
    span: Span
    text: str
    help: str = ""
    fix: Fix | None = None


class Layout(NamedTuple):
    offsets: dict[Pointer, Offsets]
    repeats: list[tuple[Pointer, Offsets]]
    """The keys that a later key of the same name replaced."""


class Tree:
    """A file's data. Most files have no finding, so positions are worked out only when one is asked for."""

    def __init__(
        self,
        source: Source,
        data: Any = MISSING,
        locate: Callable[[], Layout] = lambda: Layout({}, []),
        *,
        is_json: bool = False,
        has_repeats: bool = False,
        fault: Fault | None = None,
    ) -> None:
        self.source = source
        self.is_json = is_json
        self.has_repeats = has_repeats
        self.fault = fault
        self.root = Node(self, (), data)
        self._locate = locate

    @cached_property
    def layout(self) -> Layout:
        return self._locate()


class Node:
    """A value and the way to it. A key that is absent gives a false node, so look-ups can be chained.

    Accessors give nothing for a value of another type: the schema reports that, and one mistake earns one finding.
    """

    __slots__ = ("pointer", "tree", "value")

    def __init__(self, tree: Tree, pointer: Pointer, value: Any) -> None:
        self.tree = tree
        self.pointer = pointer
        self.value = value

    def __bool__(self) -> bool:
        return self.value is not MISSING

    def __getitem__(self, step: str | int) -> "Node":
        value = self.value
        if type(value) is dict:
            child = value.get(step, MISSING)
        else:
            child = value[step] if type(value) is list and type(step) is int and step < len(value) else MISSING
        return Node(self.tree, (*self.pointer, step), child)

    def at(self, pointer: Pointer) -> "Node":
        node = self
        for step in pointer:
            node = node[step]
        return node

    @property
    def parent(self) -> "Node":
        return self.tree.root.at(self.pointer[:-1])

    @property
    def key(self) -> str:
        """The nearest key above the value: an item of `deny` has the key `deny`."""
        return next((step for step in reversed(self.pointer) if isinstance(step, str)), "")

    @property
    def text(self) -> str | None:
        return self.value if type(self.value) is str else None

    @property
    def is_map(self) -> bool:
        return type(self.value) is dict

    @property
    def is_list(self) -> bool:
        return type(self.value) is list

    @property
    def entries(self) -> list["Node"]:
        """The values of a map."""
        return [self[key] for key in self.value] if self.is_map else []

    @property
    def items(self) -> list["Node"]:
        """The items of a list."""
        return [self[index] for index in range(len(self.value))] if self.is_list else []

    @property
    def one_or_many(self) -> list["Node"]:
        """The items of a list, or the value alone."""
        return self.items if self.is_list else [self] if self else []

    @property
    def strings(self) -> list["Node"]:
        """Every string at or below this value."""
        if self.text is not None:
            return [self]
        return [string for child in self.entries or self.items for string in child.strings]

    @property
    def is_written(self) -> bool:
        """Whether the value stands here in the text, and does not come from a YAML alias or merge."""
        return self.pointer in self.tree.layout.offsets

    @property
    def extent(self) -> Span:
        """The whole value, quotes included."""
        return Span(self.tree.source, *self._offsets()[2:], self.pointer)

    @property
    def key_span(self) -> Span:
        """The key. Where there is none, the start of the value."""
        key_start, key_end, start, end = self._offsets()
        return Span(self.tree.source, *((key_start, key_end) if key_end > key_start else (start, end)), self.pointer)

    @property
    def span(self) -> Span:
        """Where to send a reader: a scalar itself, or the key of a map, a list or an empty value."""
        extent = self.extent
        return self.key_span if self.is_map or self.is_list or extent.start == extent.end else extent

    def span_of(self, part: str, offset: int) -> Span:
        """A part of a string, or else `span`. The file's text is never shorter, so it lies at or after its offset."""
        extent = self.extent
        found = extent._replace(start=min(extent.start + offset, extent.end)).find(part)
        return found if found.text == part else self.span

    def _offsets(self) -> Offsets:
        offsets, pointer = self.tree.layout.offsets, self.pointer
        while pointer and pointer not in offsets:
            pointer = pointer[:-1]
        return offsets.get(pointer, (0, 0, 0, 0))


def past_limit(data: Any) -> str | None:
    """The limit that the data breaks, with shared values counted each time, as aliases expand."""
    level, nodes = [data], 1
    for _ in range(MAX_DEPTH + 1):
        containers = [value for value in level if isinstance(value, dict | list)]
        if not containers:
            return None
        nodes += sum(map(len, containers))
        if nodes > MAX_NODES:
            return TOO_MANY
        level = [child for value in containers for child in (value.values() if isinstance(value, dict) else value)]
    return TOO_DEEP
