"""JSON that holds no secret, that any parser takes and that no CI runner obeys."""

import json
from itertools import pairwise
from typing import Any

from agentlint.credentials import mask, mask_value

# A program looks these up, so they must stay exact. None is taken from a file's text.
_IDENTIFIERS = frozenset({"path", "uri", "ref", "ruleId", "check_name", "fingerprint", "agentlint/v1"})


def dump(value: Any) -> str:
    """One line of ASCII. A CI runner obeys `##[` anywhere in a log, so that is escaped too, which loses nothing."""
    return json.dumps(_masked(value)).replace("##[", "##\\u005b") + "\n"


def _masked(value: Any, key: str = "") -> Any:
    if isinstance(value, str):
        return value if key in _IDENTIFIERS else mask(value)
    if isinstance(value, dict) and key in ("env", "headers"):
        return {name: mask_value(name, str(each)) for name, each in value.items()}
    if isinstance(value, dict):
        return {name: _masked(each, name) for name, each in value.items()}
    if isinstance(value, list) and key == "args":  # An option and its value are two items.
        return [mask(f'"{before}", "{each}"')[len(str(before)) + 5 : -1] for before, each in pairwise(["", *value])]
    if isinstance(value, list | tuple):
        return [_masked(each, key) for each in value]
    return value


def whole(text: str) -> str:
    """Strict parsers refuse half a surrogate pair, as in a file name that is not UTF-8, so it is spelled out."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
