"""`agentlint schema`."""

import json
import re

import pytest
from jsonschema import Draft202012Validator
from referencing import Registry

from agentlint.hosts import FORCEABLE
from support import run

HOOKS = {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}]}


def accepts(kind, value):
    return Draft202012Validator(json.loads(run("schema", kind).stdout), registry=Registry()).is_valid(value)


@pytest.mark.parametrize("kind", FORCEABLE)
def test_each_is_a_standard_schema_that_stands_alone(project, kind):
    text = run("schema", kind).stdout
    schema = json.loads(text)
    Draft202012Validator.check_schema(schema)
    assert set(re.findall(r'"\$ref": "(.*)"', text)) == {f"#/$defs/{name}" for name in schema.get("$defs", ())}
    assert '"x-' not in text
    assert len(text) < 150_000


@pytest.mark.parametrize("kind", ["settings", "hooks", "skill"])
def test_it_judges_whole_files(project, kind):
    assert accepts(kind, {"hooks": HOOKS})
    assert not accepts(kind, {"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}})


def test_open_lists_are_offered_and_not_enforced(project):
    fields = json.loads(run("schema", "agent").stdout)["properties"]
    assert "Grep" in fields["tools"]["examples"]
    assert "Grep" in fields["disallowedTools"]["items"]["examples"]
    assert "haiku" in fields["model"]["examples"]
    assert accepts("agent", {"name": "a", "description": "d", "tools": ["Future"], "model": "future"})


def test_the_configs_names_are_added(project):
    value = {"name": "a", "description": "d", "owner": "x", "hooks": {"Future": []}}
    assert not accepts("agent", value)
    project({"agentlint.toml": '[known]\nkeys = ["owner"]\nevents = ["Future"]\ntools = ["Deploy"]'})
    assert accepts("agent", value)
    assert "Deploy" in json.loads(run("schema", "agent").stdout)["properties"]["tools"]["examples"]
