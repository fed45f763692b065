"""Strict JSON. `json.loads` decides what is valid, and a small scanner finds positions when they are needed."""

import json
import re
from typing import Any, NoReturn

from agentlint.finding import Fix, code
from agentlint.source import Edit, Source, Span
from agentlint.syntax.node import (
    MAX_DEPTH,
    MAX_NODES,
    TOO_DEEP,
    TOO_MANY,
    Cause,
    Fault,
    Layout,
    Pointer,
    Tree,
    past_limit,
)

_TOKEN = r'"(?:[^"\\]++|\\.)*+"|[{}\[\]]|[^\s,:{}\[\]"]+'


def read_json(source: Source) -> Tree:
    text = source.text
    repeats = 0

    def to_map(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        nonlocal repeats
        result = dict(pairs)
        repeats += len(pairs) - len(result)
        return result

    def refuse(word: str) -> NoReturn:
        offset = next(token.start() for token in re.finditer(_TOKEN, text) if token[0] == word)
        raise json.JSONDecodeError("Expecting value", text, offset)

    try:
        data = json.loads(text, object_pairs_hook=to_map, parse_constant=refuse, parse_int=to_number)
    except json.JSONDecodeError as error:
        return Tree(source, is_json=True, fault=_diagnose(source, error))
    except RecursionError:
        limit: str | None = TOO_DEEP
    else:
        is_small = len(text) < MAX_NODES and text.count("[") + text.count("{") <= MAX_DEPTH
        limit = TOO_MANY if repeats > MAX_NODES else None if is_small else past_limit(data)
    if limit:
        return Tree(source, is_json=True, fault=Fault(Cause.LIMIT, Span(source, 0, 1), limit))
    return Tree(source, data, lambda: _locate(text), is_json=True, has_repeats=repeats > 0)


def to_number(digits: str) -> int | float:
    """As in JavaScript, a very long integer is a float. Python would refuse to convert it."""
    return int(digits) if len(digits) < 20 else float(digits)


def _locate(text: str) -> Layout:
    """The offsets of every key and value in valid JSON."""
    layout = Layout({}, [])
    open_pointers: list[Pointer] = []
    next_index: list[int | None] = []  # None for an object.
    key: re.Match[str] | None = None
    for token in re.finditer(_TOKEN, text):
        start, end = token.span()
        if text[start] in "]}":
            next_index.pop()
            pointer = open_pointers.pop()
            layout.offsets[pointer] = (*layout.offsets[pointer][:3], end)
            continue
        if not open_pointers:
            pointer = ()
        elif (index := next_index[-1]) is not None:
            pointer, next_index[-1] = (*open_pointers[-1], index), index + 1
        elif key is None:
            key = token
            continue
        else:
            pointer = (*open_pointers[-1], json.loads(key[0]) if "\\" in key[0] else key[0][1:-1])
            # Offsets from before this object began belong to an object that it replaces.
            if (earlier := layout.offsets.get(pointer)) and earlier[0] > layout.offsets[pointer[:-1]][2]:
                layout.repeats.append((pointer, earlier))
        layout.offsets[pointer] = (*(key.span() if key else (start, start)), start, end)
        key = None
        if text[start] in "[{":
            open_pointers.append(pointer)
            next_index.append(0 if text[start] == "[" else None)
    return layout


def _diagnose(source: Source, error: json.JSONDecodeError) -> Fault:
    text, at = source.text, error.pos
    char, before = text[at : at + 1], text[:at].rstrip()

    def fault(cause: str, remedy: str, start: int = at, length: int = 1, fix: Fix | None = None) -> Fault:
        return Fault(Cause.JSON, Span(source, start, min(start + length, len(text))), cause, remedy, fix)

    if not text.strip():
        return fault("the file is empty, which is not JSON", "write `{}` or delete the file", 0)
    # Python 3.13 points at the comma, earlier versions at the bracket after it.
    if "trailing comma" in error.msg or (char in ("]", "}") and before.endswith(",")):
        comma = at if char == "," else len(before) - 1
        fix = Fix("remove the comma", (Edit(comma, comma + 1, ""),))
        return fault("JSON allows no comma after the last item", "remove the comma", comma, fix=fix)
    if error.msg.startswith("Invalid \\"):
        start = text.rfind("\\", 0, at + 1)
        return fault(f"{code(text[start : start + 2])} is not a JSON escape", "double each backslash", start, 2)
    if error.msg.startswith("Invalid control"):
        return fault("a JSON string cannot hold a line break or a tab", "close the string, or write `\\n` or `\\t`")
    if error.msg.startswith("Unterminated") or not char:
        return fault("the JSON ends too soon", "close each quote and bracket", min(at, len(text.rstrip()) - 1))
    if text.startswith(("//", "/*", "#"), at):
        return fault("JSON has no comments", "remove the comment", length=source.line_at(at).end - at)
    if text.startswith("```", at):
        return fault("a Markdown code fence is not JSON", "remove the fences", length=3)
    if char in "'\u2018\u2019\u201c\u201d":
        return fault(f"JSON takes straight double quotes, not {code(char)}", 'write `"`')
    if not char.isprintable():
        return fault(f"the invisible character U+{ord(char):04X} is not JSON", "replace it with a plain space")
    if error.msg.startswith("Extra data"):
        return fault("text follows the end of the JSON", "remove it, or look for a bracket that closes too early")
    if "delimiter" in error.msg:
        missing = "colon" if "':'" in error.msg else "comma or closing bracket"
        return fault(f"a {missing} is missing before this, so the file is not JSON", f"add the {missing}")
    word = re.split(r"[\s,:\]}]", text[at : at + 700], maxsplit=1)[0] or char
    return fault(f"{code(word)} is not JSON here", "put keys and text in double quotes", length=len(word))


def read_utf8_json(source: Source, *, takes_mark: bool = True) -> Tree:
    """As `read_json`, for a reader that knows only UTF-8, with or without a byte order mark."""
    if source.encoding == "utf-8" or (source.encoding == "utf-8-sig" and takes_mark):
        return read_json(source)
    if source.encoding == "utf-8-sig":
        cause = "the file starts with a byte order mark, which is not JSON here"
    else:
        cause = f"the file is {source.encoding[:6].upper()}, not UTF-8"
    fault = Fault(Cause.ENCODING, Span(source, 0, 1), cause, "save it as UTF-8 without a byte order mark")
    return Tree(source, is_json=True, fault=fault)
