"""The few edits that fixes are built from. Each touches only the faulty text, and gives None where it is unsure."""

import json
import re
from collections.abc import Sequence
from typing import Any

from agentlint.finding import Fix, code
from agentlint.source import Edit, Span
from agentlint.syntax.node import Node


def respell(span: Span, old: str, new: str, *, safe: bool = False) -> Fix | None:
    """Replaces a word within a key or a value, whatever quotes are around it. `new` must need no escapes."""
    found = span.find(old)
    if found.text != old or re.search(r"""["'\\\n]|: | #""", new):
        return None
    return Fix(f"write {code(new)}", (Edit(found.start, found.end, new),), safe)


def rename_key(node: Node, new: str, *, safe: bool = False) -> Fix | None:
    if node.parent[new] or not node.is_written:
        return None
    return respell(node.key_span, node.key, new, safe=safe)


def set_value(node: Node, value: Any, *, safe: bool = False) -> Fix | None:
    """Replaces a value. A string keeps its quotes, or its lack of them, where it can."""
    old = node.extent
    if not node.is_written or old.start == old.end or (not node.tree.is_json and old.text[0] in "&*!|>"):
        return None
    new = json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and not node.tree.is_json:
        if old.text[0] == "'" and value.isprintable():
            new = "'" + value.replace("'", "''") + "'"
        elif old.text[0] != '"' and re.fullmatch(r"[\w./][\w./@-]*", value) and _is_plain_in_yaml(value):
            new = value
    return Fix(f"write {code(new)}", (Edit(old.start, old.end, new),), safe)


def quote(node: Node, *, safe: bool = False) -> Fix | None:
    """Makes a number or a boolean the string that it looks like."""
    fix = set_value(node, node.extent.text, safe=safe)
    return fix and fix._replace(title="put the value in quotes")


def wrap_in_list(node: Node, *, safe: bool = False) -> Fix | None:
    """Makes a scalar, or a map in braces, the one item of a list."""
    old = node.extent
    if not node.is_written or not (node.tree.is_json or re.fullmatch(r"""["'{].*|[\w./@-]+""", old.text)):
        return None
    return Fix("put the value in a list", (Edit(old.start, old.start, "["), Edit(old.end, old.end, "]")), safe)


def replace_item(item: Node, texts: Sequence[str]) -> Edit:
    """Puts strings in the place of an item of a JSON list, each on a line of its own if the item has one."""
    old = item.extent
    source = old.source
    lead = source.text[max(source.line_at(old.start).start, old.start - 99) : old.start]
    separator = f",{source.newline}{lead}" if lead.isspace() else ", "
    return Edit(old.start, old.end, separator.join(json.dumps(text, ensure_ascii=False) for text in texts))


def remove_item(item: Span, *, safe: bool = False) -> Fix | None:
    """Removes one of several items: a `- item` line, or an item with the comma beside it. Never a list's only item."""
    text, line = item.source.text, item.source.line_at(item.start)
    start, end = item.start, item.end
    if text[start - 1 : start] in ("'", '"') and text[start - 1] == text[end : end + 1]:
        start, end = start - 1, end + 1
    if re.fullmatch(r"\s*- +", text[line.start : start]) and not text[end : line.end].strip():
        edit = Edit(line.start, item.source.line(item.line + 1).start, "")
    elif after := re.match(r" *, *(\r?\n\s*)?(?=[^\s#\]])", text[end : end + 200]):
        edit = Edit(start, end + after.end(), "")
    elif before := re.search(r",\s*\Z", text[max(start - 200, 0) : start]):
        edit = Edit(start - len(before[0]), end, "")
    else:
        return None
    return Fix(f"remove {code(item.text)}", (edit,), safe)


def _is_plain_in_yaml(text: str) -> bool:
    from agentlint.syntax import yaml

    return bool(yaml.resolve(text) == text)
