"""The schemas as editors want them: a whole file each, standing alone, with today's open lists as `examples`."""

from typing import Any

from agentlint import schemas
from agentlint.project.host import Host, Known
from agentlint.project.kinds import FileKind
from agentlint.schemas import Schema

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_GROUP = "hooks#/$defs/group"


def editor_schema(host: Host, kind: FileKind, known: Known) -> Schema:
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
        return _with_examples(schema, list(host.open_words([key], known)))

    whole: Schema = export(host.file_schema(kind))
    return {"$schema": _DIALECT} | whole | ({"$defs": definitions} if definitions else {})


def _with_examples(schema: Schema, names: list[str]) -> Schema:
    if names and "string" in schema.get("type", ()):
        schema["examples"] = names
    if names and "string" in schema.get("items", {}).get("type", ()):
        schema["items"]["examples"] = names
    return schema
