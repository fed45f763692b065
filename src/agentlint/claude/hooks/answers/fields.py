"""Which fields of a hook's JSON object Claude Code rejects or passes over."""

import json
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

from agentlint.claude import facts
from agentlint.claude.hooks.answers.effects import FieldType, effects_of
from agentlint.finding import code, series
from agentlint.spelling import near_miss

UNKNOWN = ...
"""Stands for a value that only a run would tell. It fits every type. As a key, it stands for any further keys."""

SPECIFIC = "hookSpecificOutput"
_TYPES = {"boolean": (bool, "`true` or `false`"), "string": (str, "a string"), "object": (dict, "an object")}

KeyPath = tuple[str | int, ...]


class FieldFaultKind(Enum):
    BAD_VALUE = auto()
    """A wrong type, `null`, or a word outside its list. The whole object is void."""
    MISSING = auto()
    """A required key is absent. The whole object is void."""
    OTHER_EVENT = auto()
    """`hookEventName` names another event. Only a block at the top level still holds."""
    UNREAD = auto()
    """The key means nothing here. The rest of the object holds."""


class FieldFault(NamedTuple):
    kind: FieldFaultKind
    path: KeyPath
    """The keys that lead to it. The last is absent for `MISSING`."""
    reason: str
    remedy: str
    """Empty for an unread key that resembles no field."""

    @property
    def voids_object(self) -> bool:
        return self.kind in (FieldFaultKind.BAD_VALUE, FieldFaultKind.MISSING)


def field_faults(data: Mapping[Any, Any], event: str) -> list[FieldFault]:
    """All that is wrong with an object that a hook of this event prints, the faults that void it first."""
    top_fields = facts.load("answers")["fields"]
    faults = [*_object_faults(data, top_fields, ()), *_unread(data, top_fields, event, ())]
    if isinstance(specific := data.get(SPECIFIC), dict):
        faults += _specific_faults(specific, event)
    return sorted(faults, key=lambda fault: fault.kind.value)


def _specific_faults(specific: Mapping[Any, Any], event: str) -> Iterator[FieldFault]:
    path = (SPECIFIC, "hookEventName")
    remedy = f'write `"hookEventName": "{event}"` in it'
    if not effects_of(event).fields:
        remedy = f"remove `{SPECIFIC}`: `{event}` has none"
    if "hookEventName" not in specific and UNKNOWN not in specific:
        yield FieldFault(FieldFaultKind.MISSING, path, f"`{SPECIFIC}` has no `hookEventName`", remedy)
        return
    named = specific.get("hookEventName", UNKNOWN)
    if named is UNKNOWN:
        named = event
    # The fields are checked against the event that is named, whichever fired.
    fields = effects_of(named).fields if isinstance(named, str) else {}
    if not fields:
        yield FieldFault(FieldFaultKind.BAD_VALUE, path, f"`hookEventName` cannot be {_shown(named)}", remedy)
        return
    yield from _object_faults(specific, fields, (SPECIFIC,))
    if named == event:
        yield from _unread(specific, {"hookEventName": "string", **fields}, event, (SPECIFIC,))
    else:
        yield FieldFault(FieldFaultKind.OTHER_EVENT, path, f"`hookEventName` is `{named}` in a `{event}` hook", remedy)


def _object_faults(data: Mapping[Any, Any], fields: Mapping[str, FieldType], path: KeyPath) -> Iterator[FieldFault]:
    for written, expected in fields.items():
        key = written.removesuffix("!")
        if key in data:
            yield from _value_faults(data[key], expected, (*path, key))
        elif key != written and UNKNOWN not in data:
            reason = f"`{_last_key(path)}` has no `{key}`"
            yield FieldFault(FieldFaultKind.MISSING, (*path, key), reason, f"add `{key}`, as {_wanted(expected)}")


def _value_faults(value: Any, expected: FieldType, path: KeyPath) -> Iterator[FieldFault]:
    if value is UNKNOWN or expected == "any":
        return
    if not _fits(value, expected):
        remedy = f"write {_wanted(expected)}"
        if value is None:
            remedy += ", or leave the key out"
        yield FieldFault(FieldFaultKind.BAD_VALUE, path, f"`{_last_key(path)}` cannot be {_shown(value)}", remedy)
    elif isinstance(expected, str) and expected.endswith("[]"):
        for index, item in enumerate(value):
            yield from _value_faults(item, expected.removesuffix("[]"), (*path, index))
    elif isinstance(expected, str) and expected not in _TYPES:
        yield from _object_faults(value, _variant_fields(value, expected), path)


def _variant_fields(data: Mapping[Any, Any], name: str) -> dict[str, FieldType]:
    variant = facts.load("answers")["variants"][name]
    fields: dict[str, FieldType] = {}
    if key := variant.get("key"):
        fields = {f"{key}!": list(variant["fields"]), **variant["fields"].get(str(data.get(key)), {})}
    return {**fields, **variant.get("common", {})}


def _fits(value: Any, expected: FieldType) -> bool:
    if isinstance(expected, list):
        return value in expected
    if expected.endswith("[]"):
        return isinstance(value, list)
    return isinstance(value, _TYPES.get(expected, _TYPES["object"])[0])


def _unread(data: Mapping[Any, Any], fields: Mapping[str, Any], event: str, path: KeyPath) -> Iterator[FieldFault]:
    known = [key.removesuffix("!") for key in fields]
    for key in data:
        if isinstance(key, str) and key not in known:
            yield FieldFault(FieldFaultKind.UNREAD, (*path, key), *_why_unread(key, known, event, is_top=not path))


def _why_unread(key: str, known: list[str], event: str, *, is_top: bool) -> tuple[str, str]:
    table = facts.load("answers")
    if is_top and effects_of(event).has_field(key):
        return f"`{key}` is not read at the top level", f'move it into `{SPECIFIC}`, with `"hookEventName": "{event}"`'
    if not is_top and key in table["fields"]:
        return f"`{key}` is not read inside `{SPECIFIC}`", "move it to the top level"
    if takers := [name for name in table["events"] if effects_of(name).has_field(key)]:
        return f"`{event}` has no `{key}`", f"use {series(map(code, takers), 'or', limit=4)}"
    meant = near_miss(key, known)
    return f"{code(key)} is not a field", f"did you mean `{meant}`?" if meant else ""


def _wanted(expected: FieldType) -> str:
    if isinstance(expected, list):
        return series(map(code, expected), "or")
    if expected.endswith("[]"):
        return "a list"
    return _TYPES.get(expected, _TYPES["object"])[1]


def _shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    return f"the string {code(value)}" if value in ("", "true", "false") else code(_text(value))


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _last_key(path: KeyPath) -> str:
    return next(key for key in reversed(path) if isinstance(key, str))
