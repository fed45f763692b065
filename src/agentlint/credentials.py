"""Recognises credentials, so that one rule can report them and no output shows them."""

import re
from collections.abc import Iterator

# Shapes that their issuers document. The part after the prefix is the secret.
_ISSUED = (
    r"\b(?:gh[pousr]_|github_pat_|glpat-|sk-ant-|sk-proj-|sk-|[sr]k_live_|xox[abeprs]-|xapp-|npm_|hf_|pypi-|sbp_|ntn_"
    r"|lin_api_|figd_|tvly-|dop_v1_|AIza|A[KS]IA(?=[A-Z0-9]{16}\b)|eyJ(?=[\w-]{10,500}\.eyJ))([\w.-]{16,})"
)
_IN_URL = r"://[^\s/:@\"']{0,100}:([^\s/@\"']{3,200})@"
_AFTER_SCHEME = r"\b(?:Bearer|Basic) +([\w.~+/=-]{8,})"
_SECRET_NAME = r"(?i:token|secret|passw(?:or)?d|passphrase|(?:api|access|private|auth)[_-]?key|_key|credentials?)"
_NAMED = rf"{_SECRET_NAME}(?:\\?[\"']?[ \t]{{0,9}}[:=][ \t]{{0,9}}|\", ?(?=\"))\\?[\"']?([^\s\"'`\\,&;]{{6,}})"
_FLAG = rf"--[\w-]{{0,30}}?{_SECRET_NAME} +\\?[\"']?([^\s\"'`\\,&;]{{6,}})"
_PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----([^\"']{20,})"
_ANY = "|".join((_ISSUED, _IN_URL, _AFTER_SCHEME, _NAMED, _FLAG, _PRIVATE_KEY))
# Each shape holds one of these in lower case. Looking for them costs far less than the search itself.
_HINTS = (
    *("key", "token", "secret", "passw", "passphrase", "credential", "bearer ", "basic ", "://", "sk-", "k_live_"),
    *(
        "ghp_",
        "gho_",
        "ghu_",
        "ghs_",
        "ghr_",
        "_pat_",
        "glpat-",
        "xox",
        "xapp-",
        "npm_",
        "hf_",
        "pypi-",
        "sbp_",
        "ntn_",
    ),
    *("lin_api_", "figd_", "tvly-", "dop_v1_", "aiza", "akia", "asia", "eyj"),
)
_PLACEHOLDER = (
    r"(?i)your|example|placeholder|change.?me|replace|dummy|sample|redacted|xxxx|\.\.\.|[<>{}\[\]$*%]|^([./~]|op:|arn:)"
)


def _candidates(text: str) -> Iterator[re.Match[str]]:
    lower = text.lower()
    if any(hint in lower for hint in _HINTS):
        yield from re.finditer(_ANY, text)


def find(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each value that is very likely a real credential, and no placeholder."""
    for match in _candidates(text):
        group = match.lastindex or 0
        secret = match[group]
        in_url = match[0].startswith("://")
        long_enough = len(secret) >= (8 if in_url else 16) and len(set(secret)) >= 7
        # Words joined by hyphens or slashes are names and paths. A generated value has a long mixed run.
        runs = re.findall(r"[A-Za-z0-9]{6,}" if in_url else r"[A-Za-z0-9]{12,}", secret)
        is_generated = long_enough and any(not run.isalpha() and not run.isdigit() for run in runs)
        if is_generated and not re.search(_PLACEHOLDER, secret):
            yield match.span(0 if group == 1 else group)


def mask(text: str) -> str:
    """The text with whatever might be a credential starred out. Its length is kept, so that columns hold."""
    pieces, done = [], 0
    for match in _candidates(text):
        start, end = match.span(match.lastindex or 0)
        if text[start] not in "$%<{[":
            pieces += [text[done:start], "*" * (end - start)]
            done = end
    return "".join(pieces) + text[done:]
