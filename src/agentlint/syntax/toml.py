"""TOML 1.1. tomli decides what is valid, and a small scanner finds positions when they are needed."""

import re

import tomli

from agentlint.finding import code
from agentlint.source import Source, Span
from agentlint.syntax.node import TOO_DEEP, Cause, Fault, Layout, Pointer, Tree, past_limit

_ONE_LINE_STRING = r""""(?:[^"\\]++|\\.)*+"|'[^']*+'"""
_BLOCK_STRING = r'"""(?:[^"\\]++|\\.|"(?!""))*+"{3,5}' + r"|'''(?:[^']++|'(?!''))*+'{3,5}"
_GAP = r"(?:[\s,]++|#[^\n]*+)*+"


def read_toml(source: Source) -> Tree:
    """Its values are written as in JSON, so the edits for JSON serve."""
    try:
        data = tomli.loads(source.text)
    except tomli.TOMLDecodeError as error:
        return Tree(source, is_json=True, fault=_diagnose(source, error))
    except RecursionError:
        limit: str | None = TOO_DEEP
    except ValueError:
        limit = "a number is too long for agentlint to read"
    else:
        limit = past_limit(data)
    if limit:
        return Tree(source, is_json=True, fault=Fault(Cause.LIMIT, Span(source, 0, 1), limit))
    return Tree(source, data, lambda: _Scanner(source.text).locate(), is_json=True)


def _diagnose(source: Source, error: tomli.TOMLDecodeError) -> Fault:
    text, line = source.text, source.line(error.lineno)
    at = min(line.start + error.colno - 1, len(text.rstrip()))
    here = Span(source, max(at - 1, 0), at) if at == len(text.rstrip()) else Span(source, at, at + 1)
    if error.msg.startswith(("Unescaped '\\'", "Invalid hex", "Escaped character")):
        start = text.rfind("\\", 0, at)
        escape = Span(source, start, start + 2)
        remedy = "double the backslash, or put the text between `'''`"
        return Fault(Cause.TOML, escape, f"{code(escape.text.strip())} is not a TOML escape", remedy)
    if error.msg.startswith(("Cannot", "Duplicate")):
        return Fault(Cause.TOML, line, "a key or a table is given twice, which is not valid TOML", "merge the two")
    if text.startswith("---"):
        return Fault(Cause.TOML, source.first_line, "Markdown is not TOML", 'write each field as `key = "value"`')
    if line.text.startswith("```"):
        return Fault(Cause.TOML, line, "a Markdown code fence is not TOML", "remove the fences")
    if here.text == "\r" and not text.startswith("\r\n", at):
        return Fault(Cause.TOML, line, "lines end in a bare CR, which is not valid TOML", "save it with LF or CRLF")
    if not here.text.isprintable() and here.text not in "\r\n\t":
        cause = f"the invisible character U+{ord(here.text):04X} is not valid TOML here"
        return Fault(Cause.TOML, here, cause, "remove it, or replace it with a plain space")
    if error.msg.startswith("Unterminated string"):
        opening = text.rfind('"""')
        span = Span(source, opening, opening + 3) if opening >= 0 else here
        return Fault(Cause.TOML, span, "a string is never closed, which is not valid TOML", "close it")
    if error.msg.startswith("Invalid value"):
        return Fault(Cause.TOML, here, "this is no TOML value", "text needs straight quotes, and a list needs `[ ]`")
    remedy = "write `key = \"value\"`, with text of several lines between `'''`"
    return Fault(Cause.TOML, here, "the text is not valid TOML from here on", remedy)


class _Scanner:
    """Finds the offsets of every key and value in valid TOML. A table's extent is its name."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.layout = Layout({(): (0, 0, 0, 0)}, [])
        self.lengths: dict[Pointer, int] = {}
        """How many items each list of `[[tables]]` has so far."""

    def locate(self) -> Layout:
        table: Pointer = ()
        while self._peek():
            if brackets := self._take(r"\[\[?"):
                table, key = self._key(())
                if brackets == "[[":
                    self.lengths[table] = self.lengths.get(table, 0) + 1
                    table = (*table, self.lengths[table] - 1)
                self.layout.offsets[table] = (*key, *key)
                self._take(r"\]\]?")
            else:
                self._pair(table)
        return self.layout

    def _take(self, pattern: str) -> str:
        match = re.compile(pattern, re.DOTALL).match(self.text, self.at)
        if not match:
            return ""
        self.at = match.end()
        return match[0]

    def _peek(self) -> str:
        self._take(_GAP)
        return self.text[self.at : self.at + 1]

    def _key(self, pointer: Pointer) -> tuple[Pointer, tuple[int, int]]:
        while True:
            self._take(r"[ \t]*")
            start, written = self.at, self._take(rf"{_ONE_LINE_STRING}|[\w-]+")
            name = next(iter(tomli.loads(f"{written}=0"))) if written[0] in "\"'" else written
            pointer, key = (*pointer, name), (start, self.at)
            self.layout.offsets.setdefault(pointer, (*key, *key))
            if "." not in self._take(r"[ \t]*\.?"):
                return pointer, key
            if pointer in self.lengths:
                pointer = (*pointer, self.lengths[pointer] - 1)

    def _pair(self, table: Pointer) -> None:
        pointer, key = self._key(table)
        self._take(r"=[ \t]*")
        self._value(pointer, key)

    def _value(self, pointer: Pointer, key: tuple[int, int]) -> None:
        start = self.at
        if self._take(r"\{"):
            while self._peek() != "}":
                self._pair(pointer)
            self.at += 1
        elif self._take(r"\["):
            index = 0
            while self._peek() != "]":
                self._value((*pointer, index), (self.at, self.at))
                index += 1
            self.at += 1
        else:
            self._take(rf"{_BLOCK_STRING}|{_ONE_LINE_STRING}|[^\s,\]}}#]+(?: \d[^\s,\]}}#]*)?")
        self.layout.offsets[pointer] = (*key, start, self.at)
