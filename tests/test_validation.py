"""The quick test of a value may doubt a valid one, and must never pass an invalid one."""

import json
from pathlib import Path
from random import Random

import pytest
from jsonschema import Draft202012Validator

from agentlint import schemas
from agentlint.schemas.quick import quick_test, quick_test_of_keys
from agentlint.shipped import shipped

FILES = {file.stem: json.loads(file.read_text("utf-8")) for file in sorted(Path(shipped("schemas")).glob("*.json"))}
REFERENCES = [*FILES, *(f"{name}#/$defs/{part}" for name, file in FILES.items() for part in file.get("$defs", ()))]
SCALARS = [
    None,
    True,
    False,
    0,
    1,
    -1,
    1.0,
    1.5,
    30,
    10**12,
    float("nan"),
    "",
    " ",
    "a",
    "a\n",
    "./a.md",
    "./a.json\n",
    "1",
]
ONLY_IN_2020 = {"prefixItems", "unevaluatedProperties", "unevaluatedItems", "dependentRequired", "dependentSchemas"}


def within(schema):
    if isinstance(schema, dict):
        yield schema
    for child in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        yield from within(child)


def near(schema, random, depth=0):
    """A value that follows the schema for a while."""
    if not isinstance(schema, dict) or depth > 5 or random.random() < 0.15:
        return random.choice([*SCALARS, [], {}, ["a"], {"a": 1}])
    branches = [schema[key] for key in ("if", "then", "else") if key in schema] + schema.get("allOf", [])
    if branches and random.random() < 0.7:
        value, more = (near(each, random, depth) for each in random.choices(branches, k=2))
        return value | more if isinstance(value, dict) and isinstance(more, dict) else value
    if choices := schema.get("enum") or schema.get("examples") or ([schema["const"]] if "const" in schema else None):
        return random.choice(choices)
    if fields := schema.get("properties"):
        keys = {*schema.get("required", ()), *random.choices(list(fields), k=2)}
        return {key: near(fields.get(key), random, depth + 1) for key in sorted(keys)}
    if "items" in schema:
        return [near(schema["items"], random, depth + 1)]
    if "additionalProperties" in schema:
        return {"name": near(schema["additionalProperties"], random, depth + 1)}
    return random.choice(SCALARS)


@pytest.mark.parametrize("reference", REFERENCES)
def test_what_passes_is_valid(reference):
    schema, random = schemas.load(reference), Random(0)
    fields = schema.get("properties", {})
    parts = [(schema | {"properties": dict.fromkeys(fields, True)}, quick_test_of_keys(schema))]
    parts += ((field, quick_test(field)) for field in {id(field): field for field in fields.values()}.values())
    for index, (part, passes) in enumerate(parts):
        validator = Draft202012Validator(part)
        values = (near(part if index else schema, random) for _ in range(40))
        assert [value for value in values if passes(value) and not validator.is_valid(value)] == []


@pytest.mark.parametrize("name", FILES)
def test_a_schema_keeps_to_what_both_validators_read_alike(name):
    """A doubt within a condition would turn into a pass, so conditions are small and end no pattern with `$`."""
    for schema in within(FILES[name]):
        assert ONLY_IN_2020.isdisjoint(schema)
        for condition in (schema[key] for key in ("if", "not") if key in schema):
            assert len(json.dumps(condition)) < 1500
            assert not any(str(each.get("pattern")).endswith("$") for each in within(condition))
