"""YAML 1.2 as Claude Code's parser reads it, built from ruamel.yaml's events."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from agentlint.syntax.json import to_number
from agentlint.syntax.node import MAX_DEPTH, MAX_NODES, TOO_DEEP, TOO_MANY, Layout, Pointer, past_limit

try:
    from _ruamel_yaml import CParser
except ImportError:  # It has no wheel for some platforms.
    CParser = None

_WORDS: dict[str, Any] = {"": None, "~": None} | {
    spelling: value
    for word, value in (("null", None), ("true", True), ("false", False))
    for spelling in (word, word.title(), word.upper())
}
_FLOAT = r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?"
# Claude Code takes these as ordinary characters, and a plain value may start with a comma. ruamel.yaml refuses them
# or takes them for line ends, so each is swapped for a private-use character of the same length while parsing.
_AWKWARD = r"[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
_LEADING_COMMA = r"(?:(?<=:)|(?<=-))(\s+),"
_PRIVATE = 0xF0000
# What ruamel.yaml takes for a tag and Claude Code does not, such as the start of a Markdown image.
_NO_TAG = r"!(?![\s<]|!?[0-9A-Za-z-][^\s\[\]]*+(?![\[\]]))"
# Claude Code takes a tab for a space far more often than ruamel.yaml does. These are the tabs that it refuses.
_INDENTING_TABS = (
    r"^\t[ \t]*+(?!#|\r?$)",  # At the start of a line of data.
    r"^[ -]*+\t[ \t]*+(?:-\s|[^#\n]*:\s)",  # Before a nested item or key.
    # At the start of any other line, unless it follows the text of a plain or block scalar.
    r"""(?:["'\]}:]|\s[|>][-+0-9]*+|^(?=#|.*[ \t]#).*+)[ \t\r]*+\n(?:(?: [ \t]*+)?\r?\n)*+\t""",
)
# Where the C parser says this, the pure one agrees, and it is thirty times slower.
_CERTAIN = (
    *("mapping values are not allowed", "could not find expected ':'", "did not find expected key"),
    *("did not find expected comment or line break", "did not find expected <document start>"),
)


class YamlError(Exception):
    def __init__(self, offset: int, problem: str) -> None:
        self.offset = offset
        self.problem = problem


class YamlLimitError(Exception):
    """The text is past one of agentlint's limits, which the message names."""


def parse(text: str) -> tuple[Any, Layout]:
    """The data and its positions."""
    swapped = _swap(text) if not text.replace("\n", "").isprintable() or " ," in text else text
    try:
        return _parse(text, swapped)
    except YamlError:
        if "\t" not in text or re.search("|".join(_INDENTING_TABS), text, re.MULTILINE):
            raise
    return _parse(text, swapped.replace("\t", " "))


def parse_standard(text: str) -> tuple[Any, Layout]:
    """As `parse`, without what Claude Code's parser adds to YAML or takes from it."""
    return _parse(text, text, is_standard=True)


def _swap(text: str) -> str:
    text = re.sub(_LEADING_COMMA, lambda match: match[1] + chr(_PRIVATE + ord(",")), text)
    return re.sub(_AWKWARD, lambda match: chr(_PRIVATE + ord(match[0])), text)


def _parse(text: str, swapped: str, *, is_standard: bool = False) -> tuple[Any, Layout]:
    """Each of ruamel.yaml's parsers refuses some valid YAML, so either may accept."""
    readers: list[Callable[[], Iterable[Any]]] = [lambda: YAML(typ="safe", pure=True).parse(swapped)]
    if CParser:
        readers.insert(0, lambda: iter(CParser(swapped).get_event, None))
    failures = []
    for read in readers:
        try:
            return _Builder(text, restore=swapped != text, is_standard=is_standard).build(read())
        except YAMLError as error:
            failures.append(failure := _failure(error, text))
            is_empty_key = failure.problem.endswith(" key") and text.startswith(":", failure.offset)
            if failure.problem.startswith(_CERTAIN) and not is_empty_key:
                break
        except (ValueError, OverflowError, AssertionError):  # The pure parser's own, as on `"\U99999999"`.
            failures.append(YamlError(0, "invalid escape or directive"))
    raise max(failures, key=lambda failure: failure.offset)


def _failure(error: Any, text: str) -> YamlError:
    problem = getattr(error, "problem", None) or "invalid character"
    # These two are noticed far past the place that caused them.
    is_late = "expected ':'" in problem or "end of stream" in problem
    mark = getattr(error, "context_mark" if is_late else "problem_mark", None)
    return YamlError(mark.index if mark else max(text.find("\0"), 0), problem)


def resolve(plain: str) -> Any:
    """A plain scalar's value in the 1.2 core schema: `yes`, `1:30` and dates are strings, and `010` is ten."""
    if plain in _WORDS:
        return _WORDS[plain]
    if plain[0] not in "+-.0123456789":
        return plain
    if re.fullmatch(r"[-+]?[0-9]+", plain):
        return to_number(plain)
    if re.fullmatch(r"[-+]?(0o[0-7]{1,20}|0x[0-9a-fA-F]{1,20})", plain):
        return int(plain, 0)
    if re.fullmatch(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)", plain):
        return float(plain.replace(".", ""))
    return float(plain) if re.fullmatch(_FLOAT, plain) else plain


class _Builder:
    """Turns events into data. Events check nothing, so aliases, depth and Claude Code's stricter layout are here."""

    def __init__(self, text: str, *, restore: bool, is_standard: bool) -> None:
        self.is_standard = is_standard
        self.text = text
        self.restore = restore
        self.layout = Layout({}, [])
        self.anchors: dict[str, Any] = {}
        self.merged = 0
        self.end = 0  # Of the last value: a block collection's own end mark swallows the comments after it.

    def build(self, stream: Iterable[Any]) -> tuple[Any, Layout]:
        self.next: Callable[[], Any] = iter(stream).__next__
        self.next()
        if type(self.next()) is events.StreamEndEvent:
            return None, self.layout
        data = self._value(self.next(), (), None, -1)
        self.next()
        if type(after := self.next()) is not events.StreamEndEvent:
            raise YamlError(after.start_mark.index, "a second document")
        if self.anchors and (limit := past_limit(data)):
            raise YamlLimitError(limit)
        return data, self.layout

    def _value(self, event: Any, pointer: Pointer, key: tuple[int, int] | None, indent: int | None) -> Any:
        """`indent` is the column of the block that holds the value, or None within brackets."""
        kind, start = type(event), event.start_mark.index
        self.end = event.end_mark.index
        if kind is events.AliasEvent:
            if event.anchor not in self.anchors:
                raise YamlError(start, "undefined alias")
            value, is_enclosed = self.anchors[event.anchor], False
        else:
            if kind is events.ScalarEvent:
                value, is_enclosed = self._scalar(event), event.style in ("'", '"')
                if value == "-" and indent is None and not is_enclosed:
                    raise YamlError(start, "a dash alone within brackets")
            else:
                value, is_enclosed = self._collection(event, pointer, indent), event.flow_style
            if event.anchor:
                self.anchors[event.anchor] = value
        if is_enclosed:
            self._check_enclosed(start, indent)
        elif key and start == self.end:  # The two parsers put an empty value in different places.
            start = self.end = key[1] + 1
        self.layout.offsets[pointer] = (key[0], key[1], start, self.end) if key else (start, start, start, self.end)
        return value

    def _scalar(self, event: Any) -> Any:
        text = event.value
        if self.restore:
            text = re.sub("[\U000f0000-\U000fffff]", lambda match: chr(ord(match[0]) - _PRIVATE), text)
        if event.ctag and re.compile(_NO_TAG).match(self.text, event.start_mark.index):
            raise YamlError(event.start_mark.index, "invalid tag")
        is_string = event.style or (event.ctag and not str(event.ctag).endswith((":int", ":float", ":bool", ":null")))
        return text if is_string else resolve(text)

    def _collection(self, opening: Any, pointer: Pointer, indent: int | None) -> Any:
        if len(pointer) >= MAX_DEPTH:
            raise YamlLimitError(TOO_DEEP)
        is_map = type(opening) is events.MappingStartEvent
        result: Any = {} if is_map else []
        inherited: dict[str, Any] = {}
        event = self.next()
        inner = None if opening.flow_style or indent is None else (event if is_map else opening).start_mark.column
        while not isinstance(event, events.CollectionEndEvent):
            if not is_map:
                result.append(self._value(event, (*pointer, len(result)), None, inner))
            else:
                name, key = self._key(event, pointer)
                if name in result:
                    self.layout.repeats.append(((*pointer, name), self.layout.offsets[(*pointer, name)]))
                value = self._value(self.next(), (*pointer, name), key, inner)
                if not (name == "<<" and self._merge(value, inherited)):
                    result[name] = value
            event = self.next()
        if opening.flow_style:
            self.end = event.end_mark.index
        return inherited | result if inherited else result

    def _key(self, event: Any, pointer: Pointer) -> tuple[str, tuple[int, int]]:
        start = event.start_mark.index
        if type(event) is events.ScalarEvent and not event.anchor and not self.restore:
            return event.value, (start, event.end_mark.index)
        name = self._value(event, (*pointer, -1), None, None)
        return name if isinstance(name, str) else self.text[start : self.end], (start, self.end)

    def _merge(self, value: Any, inherited: dict[str, Any]) -> bool:
        maps = value if isinstance(value, list) else [value]
        if not all(isinstance(other, dict) for other in maps):
            return False
        for other in reversed(maps):
            self.merged += len(other)
            if self.merged > MAX_NODES:
                raise YamlLimitError(TOO_MANY)
            inherited |= other
        return True

    def _check_enclosed(self, start: int, indent: int | None) -> None:
        """Claude Code refuses two things after a quote or bracket that ruamel.yaml lets pass."""
        if self.is_standard:
            return
        if self.text.startswith("#", self.end):
            raise YamlError(self.end, "comment without a space")
        if indent is not None and indent >= 0 and self.text.find("\n", start, self.end) >= 0:
            exempt = r"\r\n\]}#" if self.text[self.end - 1] in "]}" else r"\r\n"
            shallow = re.compile(rf"\n {{0,{indent}}}(?! )[ \t]*+(?![{exempt}])")
            if line := shallow.search(self.text, start, self.end):
                raise YamlError(line.end(), "continuation not indented")
