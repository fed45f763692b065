"""Checks data against `schemas/` and reduces jsonschema's errors to one violation for each mistake.

The schemas use these keywords of our own. `x-expects` is a phrase for what a value must be. `x-lenient` marks a field
whose fault costs only that field, and `x-lenient-null` one for which that holds of `null` alone.
`x-closed` marks an object in which an unknown key is fatal and not just ignored.
`x-meant` maps keys that people write to the keys that they mean. `x-scope` is the first layer that may set a setting.
`x-retired` maps values that older guides teach to what to write now.
"""

import re
from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from agentlint import schemas
from agentlint.schemas import Schema
from agentlint.schemas.quick import quick_test, quick_test_of_keys
from agentlint.spelling import near_miss
from agentlint.syntax.node import Node, Pointer

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator


class Breach(Enum):
    WRONG_TYPE = auto()
    BAD_VALUE = auto()
    BAD_KEY = auto()
    MISSING_KEY = auto()
    UNKNOWN_KEY = auto()


class Violation(NamedTuple):
    """`node` is the value at fault: a false node for a missing key. `schema` holds the keyword that failed."""

    breach: Breach
    node: Node
    schema: Schema
    is_lenient: bool
    """Whether it lies in a field marked `x-lenient`, or is an unknown key that is merely ignored."""
    meant: str | None = None
    """For an unknown key, the known one that it is close to."""
    instead: Node | None = None
    """For a missing key, the entry that was probably meant as it."""

    def is_under(self, node: Node) -> bool:
        return self.node.pointer[: len(node.pointer)] == node.pointer


def violations(node: Node, reference: str, skip: Collection[str] = ()) -> list[Violation]:
    """What is wrong with a value, by a schema such as `agent` or `hooks#/$defs/handler`.

    `skip` names keys of the value that another part of the model checks.
    """
    if not node:
        return []
    found: dict[Pointer, Violation] = {}
    schema = schemas.load(reference)
    for error in _part(reference, None).errors(node.value):
        _add(found, node, schema, error)
    if node.is_map and (fields := schema.get("properties")):
        for key, value in node.value.items():
            if key in fields and key not in skip:
                for error in _part(reference, key).errors(value):
                    _add(found, node[key], fields[key], error)
    taken = {violation.instead.pointer for violation in found.values() if violation.instead}
    return [violation for pointer, violation in found.items() if pointer not in taken]


class _Part:
    """One field of a schema, or the rest of it. Only the parts that a file uses are ever compiled."""

    def __init__(self, schema: Schema | bool, passes: Callable[[Any], bool]) -> None:
        self._schema = schema
        self._passes = passes

    def errors(self, value: Any) -> list["ValidationError"]:
        return [] if self._passes(value) else list(self._validator.iter_errors(value))

    @cached_property
    def _validator(self) -> "Validator":
        """jsonschema takes longer to import than a clean project takes to check, so it only explains a failure."""
        from jsonschema import Draft202012Validator
        from referencing import Registry

        return Draft202012Validator(self._schema, registry=Registry())


@cache
def _part(reference: str, field: str | None) -> _Part:
    schema = schemas.load(reference)
    fields = schema.get("properties", {})
    if field is None:
        return _Part(schema | {"properties": dict.fromkeys(fields, True)}, quick_test_of_keys(schema))
    return _Part(fields[field], quick_test(fields[field]))


def _add(found: dict[Pointer, Violation], top: Node, top_schema: Schema, error: "ValidationError") -> None:
    schema: Any = top_schema
    is_lenient = schema.get("x-lenient", False)
    for step in list(error.absolute_schema_path)[:-1]:
        schema = schema[step]
        is_lenient = schema.get("x-lenient", is_lenient) if isinstance(schema, dict) else is_lenient
    if error.instance is None and isinstance(schema, dict) and schema.get("x-lenient-null"):
        is_lenient = True
    for violation in _split(top.at(tuple(error.absolute_path)), schema, is_lenient, error):
        pointer = violation.node.pointer
        if pointer not in found or violation.breach.value < found[pointer].breach.value:
            found[pointer] = violation


def _split(node: Node, schema: Schema, is_lenient: bool, error: "ValidationError") -> Iterator[Violation]:
    """jsonschema points at the parent for whatever concerns a key, and lumps the unknown keys together."""
    if error.validator == "required":
        for key in schema["required"]:
            if not node[key]:
                others = (entry for entry in node.entries if entry.key not in schema.get("properties", ()))
                instead = next((entry for entry in others if _meant(entry.key, schema, [key]) == key), None)
                yield Violation(Breach.MISSING_KEY, node[key], schema, is_lenient, instead=instead)
    elif error.validator == "additionalProperties":
        known = schema.get("properties", {})
        for key in node.value:
            if key not in known and not any(re.search(pattern, key) for pattern in schema.get("patternProperties", ())):
                is_ignored = is_lenient or not schema.get("x-closed")
                yield Violation(Breach.UNKNOWN_KEY, node[key], schema, is_ignored, _meant(key, schema, known))
    elif "propertyNames" in error.absolute_schema_path:
        yield Violation(Breach.BAD_KEY, node[str(error.instance)], schema, is_lenient)
    else:
        yield Violation(Breach.WRONG_TYPE if error.validator == "type" else Breach.BAD_VALUE, node, schema, is_lenient)


def _meant(key: str, schema: Schema, known: Collection[str]) -> str | None:
    return schema.get("x-meant", {}).get(key) or near_miss(key, known)
