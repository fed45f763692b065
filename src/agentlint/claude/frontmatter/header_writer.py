"""Writes a header that Claude Code reads back as it was given."""

import json
import re
from collections.abc import Mapping

from agentlint.syntax import yaml


def header(fields: Mapping[str, str | int | list[str]]) -> str:
    lines = (
        f"{key}: {_scalar(value) if isinstance(value, str) else json.dumps(value)}\n" for key, value in fields.items()
    )
    return f"---\n{''.join(lines)}---\n"


def _scalar(text: str) -> str:
    """The most readable form that holds the text: plain, a block, or double quotes."""
    lines = text.split("\n")
    is_literal = "---" not in text and all(line.isprintable() and line == line.rstrip() for line in lines)
    if not is_literal or text != text.strip() or not text:
        return _quoted(text)
    if len(lines) > 1:
        return "|-" + "".join(f"\n  {line}" if line else "\n" for line in lines)
    is_plain = text[0].isalnum() and not re.search(r":( |$)| #", text) and yaml.resolve(text) == text
    return text if is_plain else _quoted(text)


def _quoted(text: str) -> str:
    """A `---` would end the header even within quotes, so every third hyphen is an escape."""
    escaped = json.dumps(text, ensure_ascii=False).replace("---", "--\\x2d")
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in escaped)
