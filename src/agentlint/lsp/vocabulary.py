"""The words that may stand at the cursor, and what each means, from the schemas and the facts."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from agentlint.finding import code, series
from agentlint.lsp.cursor import Cursor
from agentlint.project.host import Host, Known
from agentlint.project.kinds import FileKind
from agentlint.schemas import Schema


class Suggestion(NamedTuple):
    text: str
    meaning: str
    """In Markdown."""
    is_key: bool = False
    is_string: bool = True


def words(host: Host, kind: FileKind, cursor: Cursor, known: Known) -> dict[str, Suggestion]:
    here = list(_shapes([host.file_schema(kind)]))
    for key in cursor.keys:
        here = list(_shapes(each.get("properties", {}).get(key, each.get("additionalProperties")) for each in here))
    open_words = host.open_words(cursor.keys, known)
    found = [*(_keys(here) if cursor.takes_key else ()), *(_values(here, open_words) if cursor.takes_value else ())]
    unique: dict[str, Suggestion] = {}
    for word in found:
        if word.text not in unique or not unique[word.text].meaning:
            unique[word.text] = word
    return unique


def _shapes(schemas: Iterable[object]) -> Iterator[Schema]:
    """Each schema, with its branches and its items."""
    for schema in schemas:
        if isinstance(schema, dict):
            yield schema
            yield from _shapes([*map(schema.get, ("then", "else", "items")), *schema.get("allOf", ())])


def _keys(here: list[Schema]) -> Iterator[Suggestion]:
    for schema in here:
        for key, field in schema.get("properties", {}).items():
            field = field if isinstance(field, dict) else {}
            choices = series((code(_spelled(value)) for value in field.get("enum", ())), "or", limit=12)
            expected = field.get("x-expects") or choices
            yield Suggestion(
                key, f"{field.get('description', '')}{f' Takes {expected}.' if expected else ''}".strip(), True
            )


def _values(here: list[Schema], open_words: dict[str, str]) -> Iterator[Suggestion]:
    for schema in here:
        listed = (
            schema.get("enum") or schema.get("examples") or ([True, False] if schema.get("type") == "boolean" else [])
        )
        for value in listed:
            yield Suggestion(_spelled(value), schema.get("description", ""), is_string=isinstance(value, str))
    if not any("string" in schema.get("type", ()) for schema in here):
        return
    for text, meaning in open_words.items():
        yield Suggestion(text, meaning)


def _spelled(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
