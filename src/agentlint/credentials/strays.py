"""Tokens that stand in no known place, and are told by their issuer's prefix or by looking generated."""

import re
from collections.abc import Iterator

from agentlint.credentials.shapes import ISSUED, ISSUERS, classes_of, holds_any
from agentlint.credentials.values import Stretch

_PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----([^\"'-]++)"
_WORD = r"(?<![\w+/=.~@:$-])[\w+/=.~@:$-]{16,}+"
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# A local path, a file, a package, an MCP tool, a commit and a digest name things that a reader must be able to find.
_NAMES = r"[/.~@$][^=]*+|mcp__.*+|(?!.*://).*\.[a-z]{1,5}(?::\d++)*+[:.]?"
_DIGESTS = r"(?<![0-9A-Za-z])[0-9a-f]{40}(?![0-9A-Za-z])|sha\d{3}[:-][\w+/=]++"
_RUNNER = r"""\b(?:npx|uvx|bunx|dlx|pipx run|install)\W++(?:(?:args|y|yes)\W++){0,2}$"""


def secrets_in(text: str) -> Iterator[Stretch]:
    if holds_any(text, ISSUERS):
        # A name such as `npm_config_registry` has no digit and no capital.
        yield from (match.span(1) for match in re.finditer(ISSUED, text) if re.search(r"[0-9A-Z]", match[1]))
    if "PRIVATE KEY" in text:
        for key in re.finditer(_PRIVATE_KEY, text):
            yield from (part.span() for part in re.compile(r"\S++").finditer(text, *key.span(1)))
    if b"0a" in classes_of(text) and b"a" * 12 in classes_of(text).replace(b"0", b"a"):
        for word in re.finditer(_WORD, text):
            if b"0a" in classes_of(word[0]) and not _is_name(word):
                yield from _generated_parts(word)


def _is_name(word: re.Match[str]) -> bool:
    before = word.string[max(word.start() - 80, 0) : word.start()]
    return bool(re.fullmatch(_NAMES, word[0]) or re.search(_RUNNER, before))


def _generated_parts(word: re.Match[str]) -> Iterator[Stretch]:
    """In a URL, only the steps of its path. Elsewhere a slash may be part of the token."""
    rest = re.sub(_DIGESTS, lambda digest: " " * len(digest[0]), word[0])
    for part in re.finditer(r"[\w-]{12,}+" if "://" in rest else r"[\w+/-]{16,}+", rest):
        runs = re.findall(r"[A-Za-z0-9]{12,}+", part[0])
        if any(map(_is_generated, runs)) or re.search(_UUID, part[0]):
            yield word.start() + part.start(), word.start() + part.end()


def _is_generated(run: str) -> bool:
    """A name has a number or two in it. A generated value goes back and forth."""
    classes = classes_of(run)
    turns = classes.count(b"0a") + classes.count(b"a0")
    return turns >= 3 or (turns > 0 and len(run) >= 20 and len(re.findall("[a-z][A-Z]", run)) >= 3)
