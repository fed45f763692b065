"""Reads an object that a script spells out as JSON text, or as a filter for jq."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from agentlint.claude.hooks.code.steps import NewObject, Step
from agentlint.claude.hooks.code.values import HOLE, INPUT_HOLE, Unknown, is_exact

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_MAX_LENGTH = 10_000
_MAX_DEPTH = 10


def read_json_text(text: str) -> tuple[dict[Any, Any] | None, str]:
    """The object that a text holds, with `...` for its holes. Or, if it is meant as one and surely is none, why not."""
    text = text.strip().replace(INPUT_HOLE, HOLE)
    if not (text.startswith("{") and text.endswith("}")):
        return None, ""
    filled = re.sub(rf"(?s){_STRING}|{HOLE}+", lambda match: match[0] if '"' in match[0] else f'"{HOLE}"', text)
    try:
        return json.loads(filled, object_pairs_hook=_with_unknowns), ""
    except RecursionError:
        return None, ""
    except ValueError as error:
        if HOLE in re.sub(rf"(?s){_STRING}", "", text) or "Extra data" in str(error):
            return None, ""
        reason = (
            "a string holds a raw line break" if "control character" in str(error) else "the text is not valid JSON"
        )
    # What it was meant to say is still plain from its words.
    pairs = re.findall(r"""(\w+)["']?\s*:\s*["']?(\w*)""", text)
    return {key: word or ... for key, word in pairs}, reason


def _with_unknowns(pairs: list[tuple[str, Any]]) -> dict[Any, Any]:
    def known(value: Any) -> Any:
        return ... if isinstance(value, str) and not is_exact(value) else value

    return {known(key): known(value) for key, value in pairs}


def read_filter(text: str, variables: Mapping[str, Step]) -> NewObject | None:
    """The object that a jq filter builds, if that is all that it does. `variables` are those of `--arg`."""
    tokens = re.findall(rf"(?s){_STRING}|#[^\n]*|[\w$.]+|\S", text[:_MAX_LENGTH])
    return _object([token for token in tokens if not token.startswith("#")], variables, _MAX_DEPTH)


def _object(tokens: list[str], variables: Mapping[str, Step], depth: int) -> NewObject | None:
    if tokens[:1] != ["{"] or tokens[-1] != "}" or not depth or _leaves_brackets(tokens[1:-1]):
        return None
    entries: list[tuple[Step, Step]] = []
    for entry in _entries(tokens[1:-1]):
        key = entry[0].strip('"$')
        value = _value(entry[2:], variables, depth) if entry[1:2] == [":"] else Unknown.ANY
        entries.append((key if re.fullmatch(r"\w+", key) and ":" not in entry[2:3] else Unknown.ANY, value))
    return NewObject(entries)


def _depths(tokens: list[str]) -> Iterator[tuple[str, int]]:
    depth = 0
    for token in tokens:
        depth += (token in ("{", "(", "[")) - (token in ("}", ")", "]"))
        yield token, depth


def _leaves_brackets(tokens: list[str]) -> bool:
    return any(depth < 0 for _, depth in _depths(tokens))


def _entries(tokens: list[str]) -> list[list[str]]:
    entries: list[list[str]] = [[]]
    for token, depth in _depths(tokens):
        if token == "," and not depth:
            entries.append([])
        else:
            entries[-1].append(token)
    return [entry for entry in entries if entry]


def _value(tokens: list[str], variables: Mapping[str, Step], depth: int) -> Step:
    if len(tokens) != 1:
        return _object(tokens, variables, depth - 1) or Unknown.ANY
    token = tokens[0]
    if token.startswith('"'):
        return token[1:-1] + HOLE if "\\(" in token else token[1:-1]
    return {"true": True, "false": False, "null": None, **variables}.get(token, Unknown.ANY)
