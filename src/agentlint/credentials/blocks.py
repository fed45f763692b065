"""The values under `env` and `headers` in JSON, YAML and TOML. The file need not parse: a typo draws a finding."""

import re
from collections.abc import Generator, Iterator

from agentlint.credentials.values import Stretch, hidden_in, value_at

BLOCK_KEYS = ("env", "environment", "envVars", "headers", "http_headers", "httpHeaders", "requestHeaders")
_OPENING = (
    rf"(?m)(?<![\w-])(?:{'|'.join(BLOCK_KEYS)})\\?[\"']?"
    r"(?:\s*+[:=]\s*+(?P<bracket>[{\[])|:[ \t]*+(?:&\S++[ \t]*+)?(?:#.*+)?(?P<indented>\r?$)|\][ \t]*+(?P<table>\r?$))"
)
_TOKEN = (
    r"""\\"(?P<escaped>[^\\\r\n]*+)\\"|"(?P<double>(?:[^"\\\r\n]|\\.)*+)"?|'(?P<single>(?:[^'\r\n]|'')*+)'?"""
    r"""|(?P<bare>(?:\$\{[^}\s]{0,200}\}|[^\s,:={}\[\]"'`\\]|:(?![\s"']))++)|(?P<sign>[:={}\[\]`])"""
)
_ENTRY = r"""[ \t]*+(?:[#-][ \t]*+)?(?:["']?(?P<name>[\w.-]++)["']?(?::(?!\S)|[ \t]*+=)[ \t]*+)?"""

_Block = Generator[Stretch, None, int]
"""Yields a block's secrets, and returns where the block ends."""


def secrets_in(text: str) -> Iterator[Stretch]:
    done = 0
    while (done or "env" in text or "eaders" in text) and (opening := re.compile(_OPENING).search(text, done)):
        if opening["bracket"]:
            done = yield from _in_brackets(text, opening.end())
        else:
            done = yield from _on_lines(text, opening)


def _in_brackets(text: str, start: int) -> _Block:
    """Whatever is not followed by `:` or `=` is a value."""
    depth, name, last = 1, "", None
    for token in re.compile(_TOKEN).finditer(text, start):
        if token["sign"] in (":", "=") and last:
            name = last[last.lastindex or 0]
        elif last:
            yield from _of_scalar(text, last.span(last.lastindex or 0), name)
        last = None if token["sign"] else token
        if token["sign"] in ("{", "["):
            depth += 1
        elif token["sign"] in ("}", "]"):
            depth -= 1
        if not depth or token["sign"] == "`":  # A message's quote ends there.
            return token.end()
    if last:
        yield from _of_scalar(text, last.span(last.lastindex or 0), name)
    return len(text)


def _of_scalar(text: str, value: Stretch, name: str) -> Iterator[Stretch]:
    """A list of variables has `NAME=value` for each, and the name stays."""
    if variable := re.compile(r"([A-Z_]++)=(?=[^=])").match(text, *value):
        name, value = name or variable[1], (variable.end(), value[1])
    return hidden_in(text, value, name)


def _on_lines(text: str, opening: re.Match[str]) -> _Block:
    """The lines that are indented under a key in YAML, or that follow a table's heading in TOML."""
    is_table = opening["table"] is not None
    lead = text[text.rfind("\n", 0, opening.start()) + 1 : opening.start()]
    column = len(lead) - len(lead.lstrip(" \t-"))
    name, name_column = "", len(text)
    for line in re.compile(r"(?m)^([ \t]*+)([^\r\n]++)").finditer(text, opening.end()):
        indent, content = len(line[1]), line[2]
        if content.startswith("[") if is_table else indent <= column and not content.startswith(("- ", "#")):
            return line.start()
        start = line.start(2)
        if (is_table or indent <= name_column) and (entry := re.compile(_ENTRY).match(text, start, line.end())):
            start = entry.end()
            if entry["name"]:
                name, name_column = entry["name"], entry.start("name") - line.start()
            elif content.startswith("#"):
                continue
        is_quoted = text.startswith(('"', "'"), start) and not text.startswith(('"""', "'''"), start)
        yield from hidden_in(text, value_at(text, start) if is_quoted else (start, line.end()), name)
    return len(text)
