"""Where in a file's structure the cursor is. It reads the text alone, since half-typed text does not parse."""

import re
from typing import NamedTuple

from agentlint.source import Source, Span

_YAML_LINE = r"""([ \t]*(?:-[ \t]+)*)(?:["']?([\w.$-]+)["']?:(?:[ \t]|$))?"""
_TOML_BLOCK = r"""(?s)("{3}|'{3}).*?\1"""
_JSON_TOKEN = r'"((?:[^"\\\n]|\\.)*+)("?)|[][{}:,]'


class Cursor(NamedTuple):
    keys: tuple[str, ...]
    """Those that lead here. Lists add none."""
    word: Span
    takes_key: bool
    takes_value: bool
    is_bare_json: bool = False
    """Whether a string would need its quotes."""


def in_header(source: Source, offset: int) -> Cursor | None:
    """None outside the header, and in a comment."""
    line = source.line_at(offset)
    above = re.split(r"\r\n?|\n", source.text[: line.start])[:-1]
    before = source.text[line.start : offset]
    fences = [text.startswith("---") for text in (*above, line.text)]
    if not above or not fences[0] or any(fences[1:]) or re.search(r"(^|\s)#", before):
        return None
    lead, own_key = _split(before)
    keys, depth = [own_key] if own_key else [], len(lead)
    for text in reversed(above[1:]):
        outer, key = _split(text)
        if key and len(outer) < depth:
            keys.insert(0, key)
            depth = len(outer)
    return Cursor(tuple(keys), _word(source, offset), not own_key, bool(own_key) or "-" in lead)


def _split(line: str) -> tuple[str, str | None]:
    """A line's indentation, list dashes included, and its key."""
    match = re.match(_YAML_LINE, line)
    return (match[1], match[2]) if match else ("", None)


def in_json(source: Source, offset: int) -> Cursor:
    stack: list[tuple[str, str | None]] = []  # Each open bracket, and for a map the key whose value is being written.
    last, is_quoted = "", False
    for token in re.finditer(_JSON_TOKEN, source.text[:offset]):
        if token[1] is not None:
            last, is_quoted = token[1], not token[2] and token.end() == offset
        elif token[0] in "[{":
            stack.append((token[0], None))
        elif token[0] in "]}":
            del stack[-1:]
        elif stack and stack[-1][0] == "{":
            stack[-1] = ("{", last if token[0] == ":" else None)
    takes_key = stack[-1:] == [("{", None)]
    keys = tuple(key for _, key in stack if key is not None)
    return Cursor(keys, _word(source, offset), takes_key, not takes_key, not is_quoted)


def in_toml(source: Source, offset: int) -> Cursor | None:
    """None in a comment, in a table's header and in a string of several lines."""
    line = source.line_at(offset)
    above = re.sub(_TOML_BLOCK, "", source.text[: line.start])
    written = re.fullmatch(r'\s*(?:[\w-]*|([\w.-]+)\s*=\s*("?)[\w.-]*)', source.text[line.start : offset])
    if not written or re.search("\"{3}|'{3}", above):
        return None
    tables = re.findall(r"(?m)^[ \t]*\[\[?([\w.-]+)\]", above)
    keys = tuple(key for dotted in (*tables[-1:], written[1]) if dotted for key in dotted.split("."))
    takes_value = bool(written[1])
    return Cursor(keys, _word(source, offset), not takes_value, takes_value, takes_value and not written[2])


def _word(source: Source, offset: int) -> Span:
    text, start, end = source.text, offset, offset
    while start and (text[start - 1].isalnum() or text[start - 1] in "_-$"):
        start -= 1
    while end < len(text) and (text[end].isalnum() or text[end] in "_-"):
        end += 1
    return Span(source, start, end)
