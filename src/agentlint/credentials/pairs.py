"""Secrets that follow their name: assignments, keys and words such as `Bearer`."""

import re
from collections.abc import Iterator

from agentlint.credentials.places import QUOTES, Value, before, rest_of_value, search
from agentlint.credentials.values import Stretch, is_secret_name, is_vague_name, looks_chosen, value_at

_PAIR = r"""(?<![\w.-])(?P<name>[\w.-]++)(?P<sign>:-|\+=|=(?![=~>])|(?:\\?["']\]?)?[ \t]*+[:=](?![=~>])[ \t]*+)"""
# A credential follows these after a blank, as in `Bearer VALUE` and `config set password VALUE`. So does prose.
_ANNOUNCERS = [
    f"{word} " for word in ("Bearer", "Basic", "password", "secret", "token", "Token", "_key", "_KEY", "_TOKEN")
]


def secrets_in(text: str) -> Iterator[Stretch]:
    if "=" in text or ":" in text:
        yield from search(text, _PAIR, _paired)
    if any(word in text for word in _ANNOUNCERS):
        yield from search(text, rf"(?:{'|'.join(_ANNOUNCERS)}) *+", _announced)


def _paired(match: re.Match[str]) -> Value | None:
    """`NAME=value`, `name = "value"`, `name: value` and `${NAME:-value}`."""
    text, name, sign = match.string, match["name"], match["sign"].lstrip("+")
    if before(match) == "\\":  # The first letter belongs to an escape, as in JSON's `\n`.
        name = name[1:] or name
    is_variable = name.isupper() or name.startswith(("env.", "headers."))
    if sign == ":-":
        default = re.compile(r"[^}\s]*+").match(text, match.end()) if before(match, 2) == "${" else None
        return default and Value(name, default.span(), is_secret_name(name) or looks_chosen(default[0]))
    if not (is_variable or is_secret_name(name) or (sign == "=" and name[0] != "-")):
        return None
    if before(match) in ("?", "&") and sign == "=" and before(match, 2) != "&&":
        return None  # A URL's parameter ends elsewhere.
    stretch = value_at(text, match.end(), is_item=before(match) in QUOTES and sign == "=")
    value, is_quoted = text[stretch[0] : stretch[1]], stretch[0] > match.end()
    if sign == "=":
        return Value(name, stretch, is_variable or is_secret_name(name) or looks_chosen(value))
    if not is_secret_name(name):
        return Value(name, stretch, "." in name or (is_quoted and "=" in sign))
    if is_quoted:
        return Value(name, stretch, name.lower() != "key" or looks_chosen(value))
    if is_vague_name(name) or ":" not in sign or value.startswith(("{", "[")):
        return Value(name, stretch, looks_chosen(value))
    # Prose has colons too. A key starts its line or its string, and a header's name starts with a capital.
    is_key = before(match) in QUOTES or not before(match, 40).rpartition("\n")[2].strip(" \t-#")
    if is_key and sign.endswith(" "):
        return Value(name, rest_of_value(text, match.end()))
    return Value(name, stretch, looks_chosen(value) or name.startswith(("X-", "Authorization")))


def _announced(match: re.Match[str]) -> Value:
    start, end = value_at(match.string, match.end())
    value = match.string[start:end]
    is_secret = looks_chosen(value) or (match[0].startswith("Bearer") and not value.rstrip(".,:").islower())
    return Value("", (start, end), is_secret and not value.startswith("-"))
