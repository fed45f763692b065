"""The secrets of a whole file, in which a value's place may be given by the lines above it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from agentlint.credentials import mask, secrets_in_blocks, secrets_in_lines, starred
from agentlint.source import Source, Span

_LOOK_BACK = 400
_GOES_ON = (",\n", ",\r\n", "\\\n", "\\\r\n")
_NEAR = 2000
_SHORTEST_SECRET = 4


def has_personal_servers(source: Source) -> bool:
    return source.is_personal and (source.path.endswith("mcp.json") or "mcpServers" in source.text)


def masked(span: Span) -> str:
    """A span's text, without the secrets that the file has there."""
    source = span.source
    start, text = _masked_lines(source, span.line, source.position(span.end)[0])
    return text[span.start - start : span.end - start]


@lru_cache(maxsize=16)
def _masked_lines(source: Source, first: int, last: int) -> tuple[int, str]:
    """Whole lines, from far enough above to hold an option or a command, and the offset at which they start."""
    start, end = source.line(first).start, source.line(last).end
    # A line stands alone, unless it is indented or the one above goes on in it.
    if source.text.startswith((" ", "\t", "-", '"', "'"), start) or source.text.endswith(_GOES_ON, 0, start):
        start = max(start - _LOOK_BACK, 0)
    above = _without_blocks(source, 1 << end.bit_length())
    return start, starred(above[start:end], secrets_in_lines(source.text[start:end]))


@lru_cache(maxsize=8)
def _without_blocks(source: Source, reach: int) -> str:
    """The text's start. Most findings are in a header, above a long prompt. The reach doubles, so work stays linear."""
    text = source.text[:reach]
    if has_personal_servers(source):
        from agentlint.credentials.blocks import server_values

        text = starred(text, server_values(text))
    return starred(text, secrets_in_blocks(text))


def mask_about(message: str, spans: Iterable[Span]) -> str:
    """A message about some spans. It may quote a secret from there, or a part of one, without its place."""
    for written, hidden in map(_surroundings, spans if message else ()):
        if hidden != written:
            message = _without(message, written, hidden)
    return mask(message)


@lru_cache(maxsize=8)
def _surroundings(span: Span) -> tuple[str, str]:
    """A span's lines, as they are written and as they are shown."""
    line_start, line_end = span.source.line_at(span.start).start, span.source.line_at(span.end).end
    near = Span(span.source, max(line_start, span.start - _NEAR), min(line_end, span.start + _NEAR))
    return near.text, masked(near)


def _without(message: str, written: str, hidden: str) -> str:
    def as_in_file(quote: re.Match[str]) -> str:
        start = written.find(quote[1])
        if start < 0 or quote[1] in hidden or not any(char.isalnum() for char in quote[1]):
            return quote[0]
        return f"`{hidden[start : start + len(quote[1])]}{quote[2]}`"

    message = re.sub(r"`([^`…]++)(…?)`", as_in_file, message)
    for stars in re.finditer(rf"\*{{{_SHORTEST_SECRET},}}", hidden):
        secret = written[stars.start() : stars.end()]
        for spelling in (secret, re.sub(r"\\(.)", r"\1", secret)):
            if not spelling.isalpha() or not spelling.islower():  # A plain word may be the message's own.
                message = message.replace(spelling, "*" * len(spelling))
    return message
