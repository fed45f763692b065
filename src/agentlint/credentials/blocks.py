"""The values under `env` and `headers` in JSON, YAML and TOML. The file need not parse: a typo draws a finding."""

import re
from collections.abc import Callable, Generator, Iterator

from agentlint.credentials.places import rest_of_value
from agentlint.credentials.values import Stretch, hidden_in, literal_parts, value_at

# With the near misses that draw a finding, since its excerpt would show their values.
_KEY = r"(?:[Ee]nv(?:s|ironment|_?[Vv]ars|ironment_?[Vv]ariables)?|ENV|pluginConfigs|(?:http_?|request)?[Hh]eaders?)"
_OPENING = (
    rf"""(?m)(?<![\w-]){_KEY}\\?["']?\s*+[:=]\s*+(?P<bracket>[{{\[])"""
    rf"""|^(?P<lead>[ \t-]*+)["']?{_KEY}["']?:[ \t]*+(?:&\S++[ \t]*+)?(?:#.*+)?\r?$(?!\s*+\{{)"""
    rf"""|^[ \t]*+\[(?:[^.\]\n]++\.)*+{_KEY}\][ \t]*+(?:#.*+)?\r?$"""
)
_SERVER_KEY = r"""(?m)\b(?:args|url|env|headers)["']?[ \t]*+:(?:\s*+(?P<bracket>[{\[])|[ \t]*+(?P<below>\r?$)?)"""
_TOKEN = (
    r"""\\"(?P<escaped>[^\\\r\n]*+)\\"|"(?P<double>(?:[^"\\\r\n]|\\.)*+)"?|'(?P<single>(?:[^'\r\n]|'')*+)'?"""
    r"""|(?P<bare>(?:\$\{[^}\s]{0,200}\}|[^\s,:={}\[\]"'`\\]|:(?![\s"']))++)|(?P<sign>[:={}\[\]`])"""
)
_TOML_ENTRY = (
    r"""\s*+(?:(?:#[ \t]*+)?["']?(?P<name>[\w.-]++)["']?[ \t]*+=[ \t]*+"""
    r"""(?:\"{3}((?s:.)*?)(?:\"{3}|\Z)|'{3}((?s:.)*?)(?:'{3}|\Z)|"((?:[^"\\\n]|\\.)*+)"|'([^'\n]*+)'|([^\r\n]*+))|#.*+)"""
)
_YAML_ENTRY = r"""[ \t]*+(?:[#-][ \t]*+)?(?:["']?(?P<name>[\w.-]++)["']?(?::(?!\S)|[ \t]*+=)[ \t]*+)?"""

_Hide = Callable[[str, Stretch, str], Iterator[Stretch]]
_Block = Generator[Stretch, None, int]
"""Yields a block's secrets, and returns where the block ends."""


def secrets_in(text: str) -> Iterator[Stretch]:
    done = 0
    while opening := re.compile(_OPENING).search(text, done):
        if opening["bracket"]:
            done = yield from _in_brackets(text, opening.end())
        elif opening["lead"] is None:
            done = yield from _in_table(text, opening.end())
        else:
            done = yield from _indented(text, opening.end(), len(opening["lead"]))


def server_values(text: str) -> Iterator[Stretch]:
    """All that servers are given, in JSON or YAML, however harmless it looks."""
    done = 0
    while key := re.compile(_SERVER_KEY).search(text, done):
        if key["bracket"]:
            done = yield from _in_brackets(text, key.end(), literal_parts)
        elif key["below"] is not None:
            column = key.start() - text.rfind("\n", 0, key.start()) - 1
            done = yield from _indented(text, key.end(), column, literal_parts)
        else:
            is_quoted = text.startswith(('"', "'"), key.end())
            _, done = value = value_at(text, key.end()) if is_quoted else rest_of_value(text, key.end())
            yield from literal_parts(text, value)


def _in_brackets(text: str, start: int, hide: _Hide = hidden_in) -> _Block:
    """Whatever is not followed by `:` or `=` is a value."""
    depth, name, last = 1, "", None
    for token in re.compile(_TOKEN).finditer(text, start):
        if token["sign"] in (":", "=") and last:
            name = last[last.lastindex or 0]
        elif last:
            yield from _of_scalar(text, last.span(last.lastindex or 0), name, hide)
        last = None if token["sign"] else token
        if token["sign"] in ("{", "["):
            depth += 1
        elif token["sign"] in ("}", "]"):
            depth -= 1
        if not depth or token["sign"] == "`":  # A message's quote ends there.
            return token.end()
    if last:
        yield from _of_scalar(text, last.span(last.lastindex or 0), name, hide)
    return len(text)


def _of_scalar(text: str, value: Stretch, name: str, hide: _Hide) -> Iterator[Stretch]:
    """A list of variables has `NAME=value` for each, and the name stays."""
    if variable := re.compile(r"([A-Z_]++)=(?=[^=])").match(text, *value):
        name, value = name or variable[1], (variable.end(), value[1])
    return hide(text, value, name)


def _in_table(text: str, start: int) -> _Block:
    """The entries after a heading in TOML."""
    while entry := re.compile(_TOML_ENTRY).match(text, start):
        if entry["name"]:
            yield from hidden_in(text, entry.span(entry.lastindex or 0), entry["name"])
        start = entry.end()
    return start


def _indented(text: str, start: int, column: int, hide: _Hide = hidden_in) -> _Block:
    """The lines under a key in YAML. A value may go on in lines that are indented further."""
    name, name_column = "", len(text)
    for line in re.compile(r"(?m)^([ \t]*+)([^\r\n]++)").finditer(text, start):
        indent, content, start = len(line[1]), line[2], line.start(2)
        if indent <= column and not content.startswith(("- ", "#")):
            return line.start()
        if indent <= name_column and (entry := re.compile(_YAML_ENTRY).match(text, start, line.end())):
            start = entry.end()
            if entry["name"]:
                name, name_column = entry["name"], entry.start("name") - line.start()
            elif content.startswith("#"):
                continue
        is_quoted = text.startswith(('"', "'"), start)
        yield from hide(text, value_at(text, start) if is_quoted else (start, line.end()), name)
    return len(text)
