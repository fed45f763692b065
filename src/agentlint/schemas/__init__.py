"""Loads the JSON Schemas in `schemas/`."""

import json
from functools import cache
from typing import Any

from agentlint.shipped import shipped

Schema = dict[str, Any]


@cache
def _file(name: str) -> Schema:
    with open(shipped(f"schemas/{name}"), "rb") as file:
        schema: Schema = json.load(file)
        return schema


@cache
def load(reference: str) -> Schema:
    """A schema such as `agent` or `hooks#/$defs/handler`, with every `$ref` replaced by its target.

    So the result stands alone, and validation never looks anything up. Keywords beside a `$ref` override the target's.
    """
    name, _, pointer = reference.partition("#")
    schema = _file(f"{name}.json")
    for step in pointer.split("/")[1:]:
        schema = schema[step]
    inlined: Schema = _inline(schema, name)
    return inlined


def _inline(value: Any, name: str) -> Any:
    if type(value) is list:
        return [_inline(item, name) for item in value]
    if type(value) is not dict:
        return value
    # A key of the user's file may be called `$schema` too, but then its value is a schema and not a string.
    own = {key: _inline(item, name) for key, item in value.items() if not _is_plumbing(key, item)}
    if "$ref" not in value:
        return own
    file, _, pointer = value["$ref"].partition("#")
    target = load(f"{file.removesuffix('.json') or name}{'#' if pointer else ''}{pointer}")
    return target | own if own else target


def _is_plumbing(key: str, value: Any) -> bool:
    return key == "$defs" or (key in ("$ref", "$id", "$schema") and type(value) is str)
