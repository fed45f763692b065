"""Keeps secrets out of every output. A password has no telling look, so it is known by the place where it stands."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from agentlint.credentials.shapes import ISSUERS, classes_of, find, holds_any

__all__ = ["find", "mask", "mask_value", "secrets_in_blocks", "secrets_in_lines", "starred"]

_SHORT = 1000
# One of these stands in every name that announces a secret.
_NAME_SIGNS = (
    *("pass", "secret", "token", "key", "auth", "cred", "cookie", "bearer", "basic ", "pw", "jwt"),
    *("_pat", "-pat", "pin", "env.", "headers."),
)
_BLOCK_KEYS = (b"env", b"envs", b"environment", b"vars", b"variables", b"header", b"headers", b"pluginconfigs")
_BLOCK_SIGNS = [key + sign for key in _BLOCK_KEYS for sign in (b":", b"=", b"]")]
# Letters become `a`, digits `0` and all else but the hyphen a blank.
_OUTLINE = bytes(45 if byte == 45 else kind for byte, kind in enumerate(classes_of("".join(map(chr, range(256))))))


def mask(text: str) -> str:
    """The text with whatever may be a secret starred out. Its length is kept, so that columns hold."""
    return _mask_short(text) if len(text) < _SHORT else _mask(text)


def mask_value(name: str, value: str) -> str:
    """The value of a variable or a header, for an output that shows it apart from its name."""
    from agentlint.credentials.values import hidden_in

    return starred(value, [*hidden_in(value, (0, len(value)), name), *_secrets_in(value)])


def _secrets_in(text: str) -> list[tuple[int, int]]:
    """Every stretch that may be a secret. They come in no order, and may overlap."""
    return [*secrets_in_blocks(text), *secrets_in_lines(text)]


def secrets_in_lines(text: str) -> Iterator[tuple[int, int]]:
    """Those whose place is given close by. Most texts fail these plain tests, and cost no search and no import."""
    lower, outline = text.lower(), f" {text}".encode("ascii", "replace").translate(_OUTLINE)
    if "=" in text or ":-" in text or holds_any(lower, _NAME_SIGNS):
        from agentlint.credentials import pairs

        yield from pairs.secrets_in(text)
    if b" -a" in outline or b" --a" in outline or "chpasswd" in text:
        from agentlint.credentials import options

        yield from options.secrets_in(text)
    if ("@" in text and ":" in text) or "?" in text or "=" in text:
        from agentlint.credentials import urls

        yield from urls.secrets_in(text)
    if b"0a" in outline or "PRIVATE KEY" in text or holds_any(text, ISSUERS):
        from agentlint.credentials import strays

        yield from strays.secrets_in(text)


def secrets_in_blocks(text: str) -> Iterator[tuple[int, int]]:
    """Those under `env` or `headers`, which may be any number of lines above."""
    if holds_any(text, ("nv", "NV", "eader", "pluginConfigs")):
        squeezed = text.encode("ascii", "replace").lower().translate(None, b" \t\r\n\"'\\")
        if any(sign in squeezed for sign in _BLOCK_SIGNS):
            from agentlint.credentials import blocks

            yield from blocks.secrets_in(text)


def starred(text: str, stretches: Iterable[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in sorted(stretches):
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], "*" * (end - start)]
            done = end
    return "".join(pieces) + text[done:]


def _mask(text: str) -> str:
    return starred(text, _secrets_in(text))


_mask_short = lru_cache(maxsize=4096)(_mask)  # Messages, names and lines repeat.
