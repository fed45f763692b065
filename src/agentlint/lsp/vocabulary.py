"""The words that may stand at the cursor, and what each means, from the schemas and the facts."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from agentlint.claude import facts, tools
from agentlint.claude.editor import TOOL_LISTS, Known, file_schema, open_names
from agentlint.finding import code, series
from agentlint.lsp.cursor import Cursor
from agentlint.project.document import Kind
from agentlint.schemas import Schema

_TOOL_NOTES = (
    (tools.WRITING, "It changes files."),
    (tools.RUNNING, "It runs commands."),
    (tools.SEARCH, "An agent gets it only if it is listed and the agent has no Bash."),
    (tools.CONDITIONAL, "Only some sessions have it."),
    (tools.MAIN_ONLY, "It is for the main conversation, and not for subagents."),
)


class Word(NamedTuple):
    text: str
    meaning: str
    """In Markdown."""
    is_key: bool = False
    is_string: bool = True


def words(kind: Kind, cursor: Cursor, known: Known) -> dict[str, Word]:
    here = list(_shapes([file_schema(kind)]))
    for key in cursor.keys:
        here = list(_shapes(each.get("properties", {}).get(key, each.get("additionalProperties")) for each in here))
    found = [*(_keys(here) if cursor.takes_key else ()), *(_values(here, cursor, known) if cursor.takes_value else ())]
    unique: dict[str, Word] = {}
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


def _keys(here: list[Schema]) -> Iterator[Word]:
    for schema in here:
        for key, field in schema.get("properties", {}).items():
            field = field if isinstance(field, dict) else {}
            choices = series((code(_spelled(value)) for value in field.get("enum", ())), "or", limit=12)
            expected = field.get("x-expects") or choices
            yield Word(key, f"{field.get('description', '')}{f' Takes {expected}.' if expected else ''}".strip(), True)


def _values(here: list[Schema], cursor: Cursor, known: Known) -> Iterator[Word]:
    for schema in here:
        listed = schema.get("enum") or schema.get("examples") or [True, False] * (schema.get("type") == "boolean")
        for value in listed:
            yield Word(_spelled(value), schema.get("description", ""), is_string=isinstance(value, str))
    if not any("string" in schema.get("type", ()) for schema in here):
        return
    event, key = ("", "", *cursor.keys)[-2:]
    if key == "matcher":
        hooks = facts.load("hooks")
        yield from (
            Word(value, f"A value that {code(event)} is matched by.") for value in hooks["values"].get(event, ())
        )
        key = "tools" if event in hooks["compared"]["tool"] else key
    for name in open_names(key, known):
        yield Word(name, _tool(name) if key in TOOL_LISTS else _model(name))


def _tool(name: str) -> str:
    if name not in tools.TOOLS:
        return "A tool that your configuration adds."
    return " ".join(["A built-in tool.", *(note for names, note in _TOOL_NOTES if name in names)])


def _model(name: str) -> str:
    if name == "inherit":
        return "The model of the conversation that starts this one."
    is_alias = name in facts.load("models")["aliases"]
    return (
        "An alias, which Claude Code turns into a current model."
        if is_alias
        else "A model that your configuration adds."
    )


def _spelled(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
