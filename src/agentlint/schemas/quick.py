"""A yes-or-no test of a value, compiled from its schema by fastjsonschema.

It may doubt a valid value, since jsonschema then has the last word. It must never pass an invalid one, so the schemas
keep to keywords that mean the same in draft 7 and in 2020-12. `tests/test_validation.py` compares the two.
"""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import fastjsonschema

from agentlint.schemas import Schema

_ANNOTATIONS = ("$comment", "default", "description", "examples", "title")
_BRANCHING = {"allOf", "if", "then", "else"}
_ABOUT_KEYS = {"type", "required", "properties", "additionalProperties"}
_MAX_FIELD, _MAX_FIELDS = 1500, 6000
"""Past so many characters, an inner field, or a map of them, is not compiled. Any value for it is doubted."""
_seen: dict[int, tuple[Any, Any]] = {}
"""Each field's schema and its demands, by identity. Some thirty events share one large schema."""


def quick_test(schema: Schema | bool) -> Callable[[Any], bool]:
    """Most fields demand the same few things, and share one compiled test. A branch is compiled when it is taken."""
    if not isinstance(schema, dict) or _BRANCHING.isdisjoint(schema):
        return _compiled(json.dumps(_demands(schema)))
    rest = {keyword: value for keyword, value in schema.items() if keyword not in _BRANCHING}
    tests = [quick_test(rest), *map(quick_test, schema.get("allOf", ()))]
    if "if" in schema:
        holds = quick_test(schema["if"])
        branch = cache(lambda keyword: quick_test(schema.get(keyword, True)))
        tests.append(lambda value: branch("then" if holds(value) else "else")(value))
    return lambda value: all(test(value) for test in tests)


def quick_test_of_keys(schema: Schema) -> Callable[[Any], bool]:
    """The same for a map whose fields are tested apart."""
    fields, required = schema.get("properties", {}), schema.get("required", ())
    if not all(keyword in _ABOUT_KEYS for keyword in schema if _is_demand(keyword)):
        return quick_test(schema | {"properties": dict.fromkeys(fields, True)})
    # The optional fields make no difference then, and settings have too many to compile.
    passes = quick_test(schema | {"properties": dict.fromkeys((key for key in required if key in fields), True)})
    return lambda value: passes(
        {key: value[key] for key in value if key in required or key not in fields} if type(value) is dict else value
    )


@cache
def _compiled(demands: str) -> Callable[[Any], bool]:
    if demands in ("{}", "true"):
        return lambda value: True
    validate = fastjsonschema.compile(json.loads(demands), use_default=False, use_formats=False)

    def passes(value: Any) -> bool:
        try:
            validate(value)
        except fastjsonschema.JsonSchemaValueException:
            return False
        return True

    return passes


def _is_demand(keyword: str) -> bool:
    return keyword not in _ANNOTATIONS and not keyword.startswith("x-")


def _demands(schema: Any) -> Any:
    """The schema without what only describes, since each error in the compiled code holds a copy of its schema."""
    if isinstance(schema, list):
        return [_demands(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        keyword: _fields(value) if keyword in ("properties", "patternProperties") else _demands(value)
        for keyword, value in schema.items()
        if _is_demand(keyword)
    }


def _fields(fields: dict[str, Any]) -> dict[str, Any]:
    demands = {name: _field(each) for name, each in fields.items()}
    return demands if len(json.dumps(demands)) <= _MAX_FIELDS else dict.fromkeys(fields, False)


def _field(schema: Any) -> Any:
    if id(schema) not in _seen:
        demands = _demands(schema)
        _seen[id(schema)] = schema, demands if len(json.dumps(demands)) <= _MAX_FIELD else False
    return _seen[id(schema)][1]
