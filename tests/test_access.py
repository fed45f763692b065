"""Every key of every schema has a class in `schemas/access/`."""

import json
import tomllib
from pathlib import Path

import pytest

from agentlint import schemas
from agentlint.capabilities import keys

FOLDER = Path(__file__).parents[1] / "schemas"
NAMES = sorted(file.stem for file in FOLDER.glob("*.json"))


def parts(schema):
    """The schema, and those that apply to the same value."""
    if isinstance(schema, dict):
        yield schema
        for inner in (schema.get("then"), schema.get("else"), *schema.get("allOf", ()), *schema.get("anyOf", ())):
            yield from parts(inner)


def unclassed(table, schema, parent=""):
    for part in parts(schema):
        inner = list(part.get("properties", {}).items())
        inner += [("*", part[key]) for key in ("items", "additionalProperties") if isinstance(part.get(key), dict)]
        for name, value in inner:
            key = f"{parent}.{name}" if parent else name
            if key in table.parents:
                yield from unclassed(table, value, key)
            elif key not in table.classes:
                yield key


def sections(name):
    data = tomllib.loads((FOLDER / "access" / f"{name}.toml").read_text(encoding="utf-8"))
    return {key: value["defs"] for key, value in data.items() if isinstance(value, dict) and "defs" in value}


@pytest.mark.parametrize("name", NAMES)
def test_every_key_has_a_class(name):
    assert list(unclassed(keys.table(name), schemas.load(name))) == []
    for section, definitions in sections(name).items():
        for definition in definitions:
            assert list(unclassed(keys.table(f"{name}.{section}"), schemas.load(f"{name}#/$defs/{definition}"))) == []


@pytest.mark.parametrize("name", NAMES)
def test_a_definition_that_stands_alone_has_a_section(name):
    text = "".join(file.read_text(encoding="utf-8") for file in FOLDER.glob("*.json"))
    classed = {definition for definitions in sections(name).values() for definition in definitions}
    definitions = json.loads((FOLDER / f"{name}.json").read_bytes()).get("$defs", {})
    alone = {key for key, schema in definitions.items() if "properties" in schema and f'#/$defs/{key}"' not in text}
    assert alone - classed == set()


@pytest.mark.parametrize("name", NAMES)
def test_no_key_has_two_classes(name):
    for table in (keys.table(name), *(keys.table(f"{name}.{section}") for section in sections(name))):
        written = [key for kind in keys.CLASSES for key in table.data.get(kind, ())]
        assert len(written) == len(set(written))


def test_a_new_key_is_noticed():
    schema = {"properties": {"sandbox": {"properties": {"enabled": {}, "escape": {}}}, "novelty": {}}}
    assert list(unclassed(keys.table("settings"), schema)) == ["sandbox.escape", "novelty"]
