"""What the JSON objects that a handler's code prints are meant to say, whether or not Claude Code reads them so."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from agentlint.claude import facts
from agentlint.claude.hooks.answers import UNKNOWN, HookAnswer, read_object
from agentlint.claude.hooks.code import Code, Print
from agentlint.claude.hooks.handler import Handler
from agentlint.keeping import kept
from agentlint.source import Span

SPECIFIC = "hookSpecificOutput"
DECISION_KEYS = ("decision", "permissionDecision", "behavior")


class PrintedObject(NamedTuple):
    code: Code
    printed: Print
    data: dict[Any, Any]

    def place(self, word: str) -> Span:
        """A word within the statement that prints it, or else all of that statement."""
        text, printed = self.code.text, self.printed
        start = text.find(word, printed.start, printed.end)
        return self.code.span(start, start + len(word)) if start >= 0 else self.code.span(printed.start, printed.end)

    def key_place(self, key: str) -> Span:
        """Where the key is written, also if the object is built before the statement that prints it."""
        text, printed = self.code.text, self.printed
        for start in (text.find(key, printed.start, printed.end), text.rfind(key, 0, printed.start), text.find(key)):
            if start >= 0:
                return self.code.span(start, start + len(key))
        return self.place(key)


def heard_codes(handler: Handler) -> list[Code]:
    """The code whose output Claude Code waits for and reads."""
    call = handler.invocation
    return [code for code in call.codes if call.is_heard(code)] if call and not handler.is_async else []


@kept
def printed_objects(handler: Handler) -> list[PrintedObject]:
    return [PrintedObject(code, each, each.data) for code in heard_codes(handler) for each in code.prints if each.data]


def entries(data: Mapping[Any, Any]) -> Iterator[tuple[str, Any]]:
    """The keys and values at the top, in `hookSpecificOutput`, and in a `decision` within either."""
    for key, value in data.items():
        if isinstance(key, str):
            yield key, value
        if key in (SPECIFIC, "decision") and isinstance(value, dict):
            yield from entries(value)


def refusing_key(data: Mapping[Any, Any]) -> str | None:
    """The key with which an object refuses, in Claude Code's words or in any that people guess."""
    guessed = facts.load("hooks")["guessed"]
    for key, value in entries(data):
        if key in (*DECISION_KEYS, *guessed["decision_keys"]) and str(value).lower() in guessed["refusals"]:
            return key
        if isinstance(value, bool) and key in guessed["refuses_if_true" if value else "refuses_if_false"]:
            return key
    return None


def holds_text(data: Mapping[Any, Any]) -> bool:
    """Whether an object has a key for a message, be it one that Claude Code reads or not."""
    guessed = facts.load("hooks")["guessed"]
    return any(key in guessed["texts"] or key in guessed["unread_texts"] for key, _ in entries(data))


def is_undecided(data: Mapping[Any, Any]) -> bool:
    """Whether only a run would tell what the object decides."""
    holders = [data, *(value for key, value in entries(data) if key == SPECIFIC and isinstance(value, dict))]
    is_open = any(UNKNOWN in holder for holder in holders)
    return is_open or any(value is UNKNOWN and key in (SPECIFIC, *DECISION_KEYS) for key, value in entries(data))


@lru_cache(maxsize=1024)
def answer_to(event: str, printed: Print) -> HookAnswer:
    """What Claude Code makes of the part of a print that is written out, if nothing else is on stdout."""
    if not printed.data or printed.to_stderr or printed.not_json:
        return HookAnswer()
    data = _written_out(printed.data)
    specific = printed.data.get(SPECIFIC)
    if isinstance(specific, dict) and ("hookEventName" in specific or UNKNOWN in specific):
        data[SPECIFIC].setdefault("hookEventName", event)
    return read_object(event, data)


def _written_out(data: Mapping[Any, Any]) -> dict[str, Any]:
    """A text that only a run would tell stands as `…`, and any other such value is left out."""
    found: dict[str, Any] = {}
    for key, value in data.items():
        if value is UNKNOWN and key in facts.load("hooks")["guessed"]["texts"]:
            found[key] = "…"
        elif isinstance(key, str) and value is not UNKNOWN and value != [UNKNOWN]:
            found[key] = _written_out(value) if isinstance(value, dict) else value
    return found
