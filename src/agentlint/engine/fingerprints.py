"""Names for findings that survive moved lines and reworded messages. Baselines store them, so they must not change."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from agentlint.credentials.shapes import star_shapes
from agentlint.finding import Finding

PathOf = Callable[[str], str]
_LONGEST = 200


def fingerprints(findings: Iterable[Finding], path_of: PathOf) -> list[str]:
    """One for each finding, all different: from its rule, path, key path, offending text and occurrence."""
    return _numbered(_identity(finding, path_of, _without_secrets(finding)) for finding in findings)


def breach_fingerprints(findings: Sequence[Finding], path_of: PathOf) -> list[list[str]]:
    """For each finding, one for each of its breaches of a policy, or else its own."""
    identities = []
    for finding in findings:
        identity = _identity(finding, path_of, _without_secrets(finding))
        identities.append([[*identity, breach] for breach in finding.breaches] or [identity])
    numbered = iter(_numbered(identity for group in identities for identity in group))
    return [[next(numbered) for _ in group] for group in identities]


def first_fingerprints(findings: Iterable[Finding], path_of: PathOf) -> list[str]:
    """As release 0.1.0 stored them. A password can be guessed from one, so they are only ever compared."""
    return _numbered(_identity(finding, path_of, _without_shapes(finding)) for finding in findings)


def _identity(finding: Finding, path_of: PathOf, text: str) -> list[object]:
    keys = [step for step in finding.pointer if isinstance(step, str)]
    return [finding.rule, path_of(finding.place.path), keys, text]


def _numbered(identities: Iterable[list[object]]) -> list[str]:
    seen: Counter[str] = Counter()
    found = []
    for identity in map(json.dumps, identities):
        seen[identity] += 1
        found.append(hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest()[:32])
    return found


def _without_shapes(finding: Finding) -> str:
    start, end = finding.place.column - 1, finding.place.end_column - 1
    return _starred_line(finding.written)[start : min(end, start + _LONGEST)]


def _without_secrets(finding: Finding) -> str:
    """Whatever reports hide is left out too. Where they hide nothing more, the two kinds of fingerprint are equal."""
    pairs = zip(_without_shapes(finding), finding.place.text, strict=False)
    return "".join("*" if shown == "*" else char for char, shown in pairs)


_starred_line = lru_cache(maxsize=8)(star_shapes)
