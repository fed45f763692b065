"""The schemas as editors want them: a whole file each, standing alone, with today's open lists as `examples`."""

from collections.abc import Collection, Mapping
from typing import Any

from agentlint import schemas
from agentlint.claude import facts
from agentlint.claude.tools import TOOLS
from agentlint.project.document import HEADER_SCHEMAS, Kind
from agentlint.schemas import Schema

TOOL_LISTS = ("tools", "disallowedTools", "allowed-tools", "disallowed-tools", "allow", "ask", "deny")
_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_GROUP = "hooks#/$defs/group"

Known = Mapping[str, Collection[str]]


def file_schema(kind: Kind) -> Schema:
    """What a file of that kind holds. For Markdown, that is its header."""
    if kind is Kind.HOOKS:
        file = schemas.load("hooks#/$defs/file")
        return file | {"properties": file["properties"] | {"hooks": schemas.load("hooks")}}
    return {} if kind in (Kind.MEMORY, Kind.STRAY) else schemas.load(HEADER_SCHEMAS.get(kind, kind.value))


def open_names(key: str, known: Known) -> list[str]:
    """The tools or models to offer for a key."""
    if key == "model":
        return [*facts.load("models")["aliases"], *sorted(known.get("models", ()))]
    return sorted({*TOOLS, *known.get("tools", ())}) if key in TOOL_LISTS else []


def editor_schema(kind: Kind, known: Known) -> Schema:
    """A hook group would stand under each of some thirty events, so it is stated once."""
    group = schemas.load(_GROUP)
    definitions: Schema = {}

    def export(value: Any, key: str = "") -> Any:
        if isinstance(value, list):
            return [export(item) for item in value]
        if not isinstance(value, dict):
            return value
        if value is group:
            definitions["hookGroup"] = definitions.get("hookGroup") or export(dict(group))
            return {"$ref": "#/$defs/hookGroup"}
        schema = {word: export(item, word) for word, item in value.items() if not word.startswith("x-")}
        if value.get("additionalProperties") is False:
            is_events = value.get("properties") is schemas.load("hooks")["properties"]
            added = dict.fromkeys(sorted(known.get("events" if is_events else "keys", ())), True)
            schema["properties"] = added | schema.get("properties", {})
        return _with_examples(schema, open_names(key, known))

    whole: Schema = export(file_schema(kind))
    return {"$schema": _DIALECT} | whole | ({"$defs": definitions} if definitions else {})


def _with_examples(schema: Schema, names: list[str]) -> Schema:
    if names and "string" in schema.get("type", ()):
        schema["examples"] = names
    if names and "string" in schema.get("items", {}).get("type", ()):
        schema["items"]["examples"] = names
    return schema
