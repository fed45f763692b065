"""Reads an object as JSON, jq and JavaScript write it."""

import re
from typing import Any

STRING = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`"""
_MAX_LENGTH = 10_000


def read_object(text: str) -> dict[str, Any] | None:
    """The object that the text starts with, holding only its plain strings. None if it has keys from elsewhere."""
    if not text.lstrip().startswith("{"):
        return None
    tokens = re.findall(rf"(?s){STRING}|\.\.\.|[\w$]+|\S", text[:_MAX_LENGTH])
    stack: list[dict[str, Any]] = []
    key, brackets = "", 0
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if brackets or token in "([" or (token == "{" and before not in ("", ":")):
            brackets += (token in "([{") - (token in ")]}")
        elif token == "...":
            return None
        elif token == "{":
            stack.append({})
            if len(stack) > 1:
                stack[-2][key] = stack[-1]
        elif token == "}":
            done = stack.pop()
            if not stack:
                return None if after in ("+", "*", "|") else done
        elif before in ("{", ","):
            key = token.strip("\"'")
            stack[-1][key] = None
        elif before == ":" and after in (",", "}") and re.fullmatch(r"""["']\w+["']""", token):
            stack[-1][key] = token[1:-1]
    return None
