"""JSON that any parser takes and no CI runner obeys."""

import json
from typing import Any


def dump(value: Any) -> str:
    """One line of ASCII. A CI runner obeys `##[` anywhere in a log, so that is escaped too, which loses nothing."""
    return json.dumps(value).replace("##[", "##\\u005b") + "\n"


def whole(text: str) -> str:
    """Strict parsers refuse half a surrogate pair, as in a file name that is not UTF-8, so it is spelled out."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
