"""JSON with comments and trailing commas. They become spaces, so the strict reader's positions hold."""

import re

from agentlint.source import Source
from agentlint.syntax.json import read_json
from agentlint.syntax.node import Tree

STRING = r'"(?:[^"\\\n]++|\\.)*+"?'


def read_jsonc(source: Source, text: str) -> Tree:
    """`text` stands for the source's own, and is as long."""
    for extra in (r"//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)", r",(?=\s*+[\]}])"):
        text = re.sub(f"{STRING}|({extra})", lambda match: " " * len(match[0]) if match[1] else match[0], text)
    tree = read_json(Source(source.path, text.encode()))
    fault = tree.fault and tree.fault._replace(span=tree.fault.span._replace(source=source))
    return Tree(source, tree.root.value, lambda: tree.layout, is_json=True, has_repeats=tree.has_repeats, fault=fault)
