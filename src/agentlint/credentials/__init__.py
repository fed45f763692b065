"""Keeps secrets out of every output. A password has no telling look, so it is known by the place where it stands."""

from collections.abc import Iterable
from functools import lru_cache

from agentlint.credentials.shapes import classes_of, find

__all__ = ["find", "mask", "mask_value", "secrets_in", "starred"]

_SHORT = 1000
# Every place and every issuer's prefix has one of these, or is generated. Most of our own lines have none.
_SIGNS = ("=", ":", "-", "_", "Bearer ", "Basic ")


def mask(text: str) -> str:
    """The text with whatever may be a secret starred out. Its length is kept, so that columns hold."""
    return _mask_short(text) if len(text) < _SHORT else _mask(text)


def mask_value(name: str, value: str) -> str:
    """The value of a variable or a header, for an output that shows it apart from its name."""
    from agentlint.credentials.values import hidden_in

    return starred(value, [*hidden_in(value, (0, len(value)), name), *secrets_in(value)])


def secrets_in(text: str) -> list[tuple[int, int]]:
    """Every stretch that may be a secret. They come in no order, and may overlap."""
    if not any(sign in text for sign in _SIGNS) and b"0a" not in classes_of(text):
        return []
    from agentlint.credentials import blocks, places, strays

    return [*places.secrets_in(text), *blocks.secrets_in(text), *strays.secrets_in(text)]


def starred(text: str, stretches: Iterable[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in sorted(stretches):
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], "*" * (end - start)]
            done = end
    return "".join(pieces) + text[done:]


def _mask(text: str) -> str:
    return starred(text, secrets_in(text))


_mask_short = lru_cache(maxsize=4096)(_mask)  # Messages, names and lines repeat.
