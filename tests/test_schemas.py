"""The files in `schemas/`, used by plain jsonschema with none of our code."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

SCHEMAS = {file.name: json.loads(file.read_bytes()) for file in (Path(__file__).parents[1] / "schemas").glob("*.json")}
REGISTRY = Registry().with_resources((name, Resource.from_contents(schema)) for name, schema in SCHEMAS.items())
HANDLER = {"type": "command", "command": "ls"}


@pytest.mark.parametrize("name", SCHEMAS)
def test_a_schema_is_valid(name):
    Draft202012Validator.check_schema(SCHEMAS[name])
    assert SCHEMAS[name]["$id"] == name
    assert '"oneOf"' not in json.dumps(SCHEMAS[name])


@pytest.mark.parametrize(
    ("field", "good", "bad"),
    [
        ("maxTurns", 3, [0, -1, 2.5, "many", True]),
        ("memory", "project", ["global", "Project", True]),
        ("permissionMode", "plan", ["delegate", "accept-edits"]),
        ("mcpServers", ["chat", {"wiki": {"command": "wiki"}}], [{"chat": None}, [{"wiki": {"args": []}}], [3]]),
        (
            "hooks",
            {"Stop": [{"hooks": [HANDLER]}]},
            [[], {"Stop": [HANDLER]}, {"stop": []}, {"Stop": [{"hooks": [{}]}]}],
        ),
    ],
)
def test_the_agent_schema_alone_rejects_a_bad_value(field, good, bad):
    validator = Draft202012Validator(SCHEMAS["agent.json"], registry=REGISTRY)
    accepted = [value for value in [good, *bad] if validator.is_valid({"name": "a", "description": "d", field: value})]
    assert accepted == [good]
