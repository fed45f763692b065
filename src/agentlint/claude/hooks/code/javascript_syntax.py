"""Parses JavaScript and TypeScript, and tells a syntax error from a gap in the grammar."""

from collections import Counter
from functools import cache

import tree_sitter
import tree_sitter_typescript
from tree_sitter import Node

from agentlint.claude.hooks.code.parts import LoadFault


@cache
def parser() -> tree_sitter.Parser:
    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_typescript.language_typescript()))


def open_bracket(root: Node) -> list[LoadFault]:
    """Confirms a syntax error by counting. The grammar alone is no proof, since it rejects some valid code."""
    tokens, stack, errors = Counter[str](), [root], []
    while stack:
        node = stack.pop()
        stack += node.children
        tokens[node.type.removeprefix("$")] += not node.is_missing
        if node.is_error or node.is_missing:
            errors.append(node)
    for opener, closer in ("{}", "()", "[]"):
        if errors and abs(tokens[opener] - tokens[closer]) == 1:
            start = min(node.start_byte for node in errors)
            reason = (
                f"a `{opener}` is never closed" if tokens[opener] > tokens[closer] else f"one `{closer}` is too many"
            )
            return [LoadFault(max(start - 1, 0), start, reason, "mend the syntax: `node --check` finds the place")]
    return []
