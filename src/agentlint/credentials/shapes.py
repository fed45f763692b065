"""Credentials that are known by their looks, surely enough for a rule to report them."""

import re
from collections.abc import Iterable, Iterator

# Shapes that their issuers document. The part after the prefix is the secret.
_PREFIXES = (
    *("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "sk-ant-", "sk-proj-", "sk-", "sk_live_"),
    *("rk_live_", "xoxa-", "xoxb-", "xoxp-", "xoxr-", "xoxs-", "xapp-", "npm_", "hf_", "pypi-", "sbp_", "ntn_"),
    *("lin_api_", "figd_", "tvly-", "dop_v1_", "AIza"),
)
ISSUERS = (*_PREFIXES, "AKIA", "ASIA", "eyJ")
ISSUED = rf"\b(?:{'|'.join(_PREFIXES)}|A[KS]IA(?=[A-Z0-9]{{16}}\b)|(?<!-)eyJ(?=[\w-]{{10,500}}+\.eyJ))([\w.-]{{16,}})"
_IN_URL = r"://[^\s/:@\"']{0,100}+:([^\s/@\"']{3,200}+)@"
_AFTER_SCHEME = r"\b(?:Bearer|Basic) +([\w.~+/=-]{8,})"
_SECRET_NAME = r"(?i:token|secret|passw(?:or)?d|passphrase|(?:api|access|private|auth)[_-]?key|_key|credentials?)"
_VALUE = r"\\?[\"']?([^\s\"'`\\,&;]{6,})"
_NAMED = rf"{_SECRET_NAME}(?:\\?[\"']?[ \t]{{0,9}}[:=][ \t]{{0,9}}|\",\s{{0,40}}(?=\")){_VALUE}"
_FLAG = rf"--(?<![\w-]--)[\w-]{{0,30}}?{_SECRET_NAME}(?: +|\r?\n {{0,40}}- ){_VALUE}"
_PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----([^\"']{20,})"
_ANY = "|".join((ISSUED, _IN_URL, _AFTER_SCHEME, _NAMED, _FLAG, _PRIVATE_KEY))
# Each shape holds one of these in lower case. Looking for them costs far less than the search itself.
_HINTS = (
    *("key", "token", "secret", "passw", "passphrase", "credential", "bearer ", "basic ", "@", "akia", "asia", "eyj"),
    *(prefix.lower() for prefix in _PREFIXES),
)
_PLACEHOLDER = (
    r"(?i)your|example|placeholder|change.?me|replace|dummy|sample|redacted|xxxx|\.\.\.|[<>{}\[\]$*%]|^([./~]|op:|arn:)"
)
# Keys that are made to be published, and names that hold an address or an id and not the secret itself.
_PUBLIC = r"(?i)(public|publishable|anon|site|cache|project)[_-]?$"
_LONGEST = 10_000
# Letters become `a`, digits `0` and all else a blank, so that a plain search finds where they meet.
_CLASSES = bytes(48 if 48 <= byte < 58 else 97 if bytes([byte]).isalpha() else 32 for byte in range(256))


def classes_of(text: str) -> bytes:
    return text.encode("ascii", "replace").translate(_CLASSES)


def holds_any(text: str, parts: Iterable[str]) -> bool:
    return any(map(text.__contains__, parts))


def _is_generated(value: str, length: int = 12) -> bool:
    """Words joined by hyphens or slashes are names and paths. A generated value has a long run with digits within."""
    return any(b"0a" in classes_of(run) for run in re.findall(rf"[A-Za-z0-9]{{{length},}}", value))


def _candidates(text: str) -> Iterator[re.Match[str]]:
    if holds_any(text.lower(), _HINTS):
        yield from re.finditer(_ANY, text)


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """Each word that looks generated, with enough before it to hold its name. Only these are worth the search."""
    classes, done = classes_of(text), 0
    while (at := classes.find(b"0a", done)) >= 0:
        start = max(*(text.rfind(char, max(at - 300, done), at) for char in ' "\n'), at - 300, done)
        edge = re.compile(r"[\s\"']").search(text, at)
        end = edge.start() if edge else len(text)
        if _is_generated(text[start:end], 6 if "@" in text[at:end] else 12):
            yield max(start - 70, done), min(end, start + _LONGEST)
        done = end


def find(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each value that is very likely a real credential, and no placeholder."""
    for offset, end in _stretches(text):
        for match in _candidates(text[offset:end]):
            group = match.lastindex or 0
            secret, in_url = match[group], match[0].startswith("://")
            is_long = len(secret) >= (8 if in_url else 16) and len(set(secret)) >= 7
            is_public = re.search(_PUBLIC, match.string[: match.start()][-12:]) or secret.startswith("pk_")
            if (
                is_long
                and _is_generated(secret, 6 if in_url else 12)
                and not is_public
                and not re.search(_PLACEHOLDER, secret)
            ):
                yield offset + match.start(0 if group == 1 else group), offset + match.end(group)


def star_shapes(text: str) -> str:
    """The text without what looks like a credential. Stored fingerprints are made from it, so it must not change."""
    pieces, done = [], 0
    for match in _candidates(text):
        start, end = match.span(match.lastindex or 0)
        if text[start] not in "$%<{[":
            pieces += [text[done:start], "*" * (end - start)]
            done = end
    text = "".join(pieces) + text[done:]
    return re.sub(r"[\w+/=-]{16,}", _starred, text) if b"0a" in classes_of(text) else text


def _starred(word: re.Match[str]) -> str:
    return "*" * len(word[0]) if _is_generated(word[0]) else word[0]
