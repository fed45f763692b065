"""Values in a header that YAML takes otherwise than they were meant, and how to write them."""

import json
import re
from collections.abc import Iterator

from agentlint.finding import Fix, Problem, code
from agentlint.source import Edit, Span
from agentlint.syntax.node import Node

PROSE_FIELDS = ("description", "when_to_use")


def as_block(value: Span) -> Fix | None:
    """Turns a top-level value and the lines after it into a `|` block. Comments at its end stay comments."""
    lines = value.text.split("\n")
    while len(lines) > 1 and (lines[-1].startswith("#") or not lines[-1].strip()):
        lines.pop()
    text = "\n".join(lines).rstrip()
    lines = [line.rstrip("\r") for line in text.split("\n")]
    if text.startswith(('"', "'")):
        return None
    if re.fullmatch(r"[|>][-+]?\s*|", lines[0]):
        lines = lines[1:]
    indent = min((len(line) - len(line.lstrip()) for line in lines[1:] if line.strip()), default=0)
    lines = [line.lstrip() if not number else line[indent:] for number, line in enumerate(lines)]
    block = value.source.newline.join(["|", *(f"  {line}" if line.strip() else "" for line in lines)])
    space = "" if value.source.text[value.start - 1] in " \t" else " "
    return Fix("make the value a block", (Edit(value.start, value.start + len(text), space + block),))


def cut_at_hash(node: Node) -> Iterator[Problem]:
    """For a plain value that a ` #` ends early. A real comment has a space after its `#`."""
    value = node.extent
    rest = Span(value.source, value.end, value.source.line_at(value.end).end)
    if node.text and value.text == node.text and re.match(r" +#[^\s#]", rest.text):
        whole = json.dumps(value.text + rest.text.rstrip(), ensure_ascii=False)
        fix = Fix("quote the value", (Edit(value.start, rest.end, whole),), safe=True)
        message = f"` #` starts a comment, so the model never sees the rest of {code(node.key)}"
        yield Problem(rest.find(rest.text.strip()), message, "quote the value", fix=fix)
