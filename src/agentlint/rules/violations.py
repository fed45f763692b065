"""Puts a schema violation into words, with its remedy and its fix. The validator's own text is never shown."""

import json
import re
from typing import Any

from agentlint.finding import Fix, Problem, code, series
from agentlint.rules import edits
from agentlint.schemas.validation import Breach, Violation, violations
from agentlint.spelling import near_miss, respelling
from agentlint.syntax.node import Node, Pointer

_SCHEMA_TYPES = {"array": "a list", "object": "a map", "integer": "a whole number", "null": "null"}
_VALUE_TYPES = {list: "a list", dict: "a map", str: "a string", bool: "a boolean", int: "a number", float: "a number"}
_TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def explain(violation: Violation, consequence: str, *, safe: bool = False) -> Problem:
    """`consequence` says what Claude Code does about it. `safe` says that a fix with one meaning grants nothing."""
    node, schema = violation.node, violation.schema
    key = code(node.key)
    match violation.breach:
        case Breach.MISSING_KEY if violation.instead:
            wrong = violation.instead
            message = f"{code(wrong.key)} stands where {key} is required, so {consequence}"
            return Problem(wrong.key_span, message, f"write {key}", fix=edits.rename_key(wrong, node.key))
        case Breach.MISSING_KEY:
            owner = f"{_subject(node.parent)} has no {key}" if node.parent.key else f"{key} is missing"
            return Problem(node.parent.key_span, f"{owner}, so {consequence}", f"add {key}")
        case Breach.UNKNOWN_KEY:
            return unknown_key(node, violation.meant, consequence, safe=safe)
        case Breach.BAD_KEY:
            return Problem(node.key_span, f"the key {key} must be {_expected(schema)}, so {consequence}", "rename it")
        case Breach.WRONG_TYPE:
            fix = _retype(node, schema, safe)
            is_fraction = type(node.value) is float and "integer" in _types(schema)
            actual = _shown(node.value) if is_fraction else _VALUE_TYPES.get(type(node.value), "empty")
            expected = "a string" if _types(schema) == ["string"] else _expected(schema)
            message = f"{_subject(node)} must be {expected}, not {actual}"
            remedy = fix.title if fix else f"write {_expected(schema)}"
            return Problem(node.span, f"{message}, so {consequence}", remedy, fix=fix)
    return _bad_value(node, schema, consequence, safe)


def unknown_key(node: Node, meant: str | None, consequence: str, *, safe: bool = False) -> Problem:
    message = f"{code(node.key)} is not a field here, so {consequence}"
    if not meant:
        return Problem(node.key_span, message, "remove it")
    fix = edits.rename_key(node, meant, safe=safe and respelling(node.key, [meant]) is not None)
    return Problem(node.key_span, message, f"did you mean {code(meant)}?", fix=fix)


def violations_as(node: Node, pointer: Pointer, reference: str) -> list[Violation]:
    """What would be wrong with a value under another key. A remedy that renames or moves it has to ask."""
    data = node.value
    for step in reversed(pointer):
        data = {step: data} if isinstance(step, str) else [data]
    moved = tuple(step if isinstance(step, str) else 0 for step in pointer)
    found = violations(Node(node.tree, (), data), reference)
    return [violation for violation in found if violation.node.pointer[: len(moved)] == moved]


def _subject(node: Node) -> str:
    if not node.key:
        return "an item" if node.pointer else "the file"
    return code(node.key) if isinstance(node.pointer[-1], str) else f"an item of {code(node.key)}"


def _shown(value: Any) -> str:
    return code(value if isinstance(value, str) and value.strip() else json.dumps(value))


def _expected(schema: dict[str, Any]) -> str:
    if "x-expects" in schema:
        return str(schema["x-expects"])
    if choices := _choices(schema):
        return series(map(_shown, choices), "or", limit=12)
    return series((_SCHEMA_TYPES.get(name, f"a {name}") for name in _types(schema)), "or") or "something else"


def _choices(schema: dict[str, Any]) -> list[Any]:
    return [schema["const"]] if "const" in schema else list(schema.get("enum", schema.get("examples", ())))


def _types(schema: dict[str, Any]) -> list[str]:
    types = schema.get("type", [])
    return [types] if isinstance(types, str) else types


def _retype(node: Node, schema: dict[str, Any], safe: bool) -> Fix | None:
    types, text = _types(schema), (node.text or "").strip().lower()
    is_valid_as_text = "string" in types and re.search(schema.get("pattern", ""), str(node.value))
    # As an argument or a variable, `false` is meant as that word. In a field for a text it means "no text".
    is_word = type(node.value) is bool and (node.parent.is_list or node.key.isupper() or "-" in node.key)
    is_text = is_word or type(node.value) in (int, float)
    if is_valid_as_text and is_text and {"number", "integer", "array"}.isdisjoint(types):
        return edits.quote(node, safe=safe)
    if "boolean" in types and text in _TRUTHS:
        return edits.set_value(node, _TRUTHS[text], safe=safe)
    if re.fullmatch(r"\d{1,15}", text, re.ASCII) and not {"number", "integer"}.isdisjoint(types):
        lowest = max(schema.get("minimum", 0), schema.get("exclusiveMinimum", -1) + 1)
        is_in_range = lowest <= int(text) <= schema.get("maximum", int(text))
        return edits.set_value(node, int(text), safe=safe) if is_in_range else None
    # A string that may hold several items has no one meaning as a list.
    is_one_item = (
        node.is_map if schema.get("items", {}).get("type") == "object" else re.fullmatch(r"[^,\s]+|\w+\([^,]*\)", text)
    )
    if "array" in types and is_one_item:
        return edits.wrap_in_list(node, safe=safe)
    if "array" in types and re.fullmatch(r"[\w.-]+(, ?[\w.-]+)+", text):
        return edits.set_value(node, re.split(", ?", node.value.strip()))
    return None


def _bad_value(node: Node, schema: dict[str, Any], consequence: str, safe: bool) -> Problem:
    choices, text = _choices(schema), node.text
    if node.is_map or node.is_list:
        return Problem(node.span, f"{_subject(node)} must be {_expected(schema)}, so {consequence}")
    if not choices:
        message = f"{_subject(node)} must be {_expected(schema)}, not {_shown(node.value)}, so {consequence}"
        return Problem(node.span, message)
    remedy, fix = f"write {_expected(schema)}", None
    truth = _TRUTHS.get(str(node.value).lower())
    if retired := schema.get("x-retired", {}).get(text):
        remedy = retired
    elif truth is not None and any(choice is truth for choice in choices):
        fix = edits.set_value(node, truth, safe=safe)
    elif text and (meant := near_miss(text, (choice for choice in choices if isinstance(choice, str)))):
        remedy = f"did you mean {code(meant)}?"
        fix = edits.set_value(node, meant, safe=safe and respelling(text, [meant]) is not None)
    return Problem(node.span, f"{_subject(node)} cannot be {_shown(node.value)}, so {consequence}", remedy, fix=fix)
