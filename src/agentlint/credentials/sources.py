"""The secrets of a whole file, in which a value's place may be given by the lines above it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from agentlint import paths
from agentlint.credentials import mask, starred
from agentlint.source import Source, Span

# Files that are all personal: their servers are stored as typed, among the user's id and other projects' paths.
_PRIVATE_FILES = (".claude.json", ".credentials.json")
_PRIVATE_VALUE = r'"(?:type|command)"\s*+:\s*+"[\w./-]*+"|"(?:[^"\\]|\\.)*+"\s*+:|"((?:[^"\\]|\\.)*+)"'
_FIRST_PART = 512
_NEAR = 2000
_SHORTEST_SECRET = 4


def is_private(path: str) -> bool:
    """Whether no line of the file may be shown."""
    return paths.name(path) in _PRIVATE_FILES


def masked(span: Span) -> str:
    """A span's text, without the secrets that the file has there."""
    reach = max(_FIRST_PART, 1 << span.end.bit_length())
    return _masked_up_to(span.source, reach)[span.start : span.end]


@lru_cache(maxsize=16)
def _masked_up_to(source: Source, reach: int) -> str:
    """Most findings are in a header, above a long prompt. The reach doubles, so the work stays linear."""
    end = source.text.find("\n", reach)
    return masked_text(source.path, source.text if end < 0 else source.text[:end])


def masked_text(path: str, text: str) -> str:
    if is_private(path):
        return starred(text, [value.span(1) for value in re.finditer(_PRIVATE_VALUE, text) if value[1]])
    return mask(text)


def mask_about(message: str, spans: Iterable[Span]) -> str:
    """A message about some spans. It may quote a secret from there, or a part of one, without its place."""
    for span in spans:
        line_start, line_end = span.source.line_at(span.start).start, span.source.line_at(span.end).end
        near = Span(span.source, max(line_start, span.start - _NEAR), min(line_end, span.start + _NEAR))
        if (hidden := masked(near)) != near.text:
            message = _without(message, near.text, hidden)
    return mask(message)


def _without(message: str, written: str, hidden: str) -> str:
    def as_in_file(quote: re.Match[str]) -> str:
        start = written.find(quote[1])
        return quote[0] if start < 0 or quote[1] in hidden else f"`{hidden[start : start + len(quote[1])]}{quote[2]}`"

    message = re.sub(r"`([^`…]++)(…?)`", as_in_file, message)
    for stars in re.finditer(rf"\*{{{_SHORTEST_SECRET},}}", hidden):
        secret = written[stars.start() : stars.end()]
        for spelling in (secret, re.sub(r"\\(.)", r"\1", secret)):
            if not spelling.isalpha() or not spelling.islower():  # A plain word may be the message's own.
                message = message.replace(spelling, "*" * len(spelling))
    return message
