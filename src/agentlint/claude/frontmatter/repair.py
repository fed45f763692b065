"""Claude Code's repair pass: it quotes risky values on top-level lines, and turns leading tabs into spaces."""

import re
from collections.abc import Iterator
from typing import Any

from agentlint.source import Edit, Span
from agentlint.syntax import yaml

# JavaScript's `\s` and `.`, which are not quite Python's.
_REPAIRABLE = r"[A-Za-z_-]+:(?=\s)([ \t]*+)[^\S\x1c-\x1f\x85]*+([^\r\u2028\u2029]+)"
_RISKY = r"[{}\[\]*&#!|>%@`]|: "
# A quote, an anchor, a tag, a block, an alias, an open bracket or a comment.
_MAY_BE_YAML = r"""^(?:["'&!|>#]|\*[0-9A-Za-z_-]+(?:[\s,]|$)|\[(?!.*\]\s*$)|\{(?!.*\}))|\s#"""


def attempts(header: Span) -> Iterator[list[Edit]]:
    """The edits that Claude Code tries in turn on a header that is not valid YAML.

    The first attempt quotes nothing on a line that ends in CRLF. The second does, but is made only if no value that it
    would quote may have been meant as YAML. So some headers load with LF line ends and fail with CRLF.
    """
    text = header.source.text
    edits = list(_edits(header))
    quoting = [edit for edit in edits if edit.text.endswith('"')]
    late = {edit for edit in quoting if text.startswith("\r", edit.end)}
    if len(late) < len(edits):
        yield [edit for edit in edits if edit not in late]
    if late and not any(_may_be_yaml(text[edit.start : edit.end].lstrip()) for edit in quoting):
        yield edits


def _edits(header: Span) -> Iterator[Edit]:
    start = header.start
    for line in header.text.split("\n"):
        if tabs := len(line) - len(line.lstrip("\t")):
            yield Edit(start, start + tabs, "  " * tabs)
        elif (match := re.fullmatch(_REPAIRABLE, line.removesuffix("\r"))) and _is_quoted(match[2]):
            quoted = match[2].replace("\\", "\\\\").replace('"', '\\"')
            space = "" if match[1] else " "
            yield Edit(start + match.end(1), start + match.end(2), f'{space}"{quoted}"')
        start += len(line) + 1


def _is_quoted(value: str) -> bool:
    if (value[0] in "\"'" and value[0] == value[-1]) or not re.search(_RISKY, value):
        return False
    return value[0] not in "\"'[" or not isinstance(_alone(value), list if value[0] == "[" else str)


def _may_be_yaml(value: str) -> bool:
    return bool(re.search(_MAY_BE_YAML, value)) or (value[0] == "{" and isinstance(_alone(value), dict))


def _alone(value: str) -> Any:
    try:
        return yaml.parse(value)[0]
    except yaml.YamlError:
        return None
