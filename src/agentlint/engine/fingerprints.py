"""Names for findings that survive moved lines and reworded messages. Baselines store them, so they must not change."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable

from agentlint.finding import Finding


def fingerprints(findings: Iterable[Finding], path_of: Callable[[str], str]) -> list[str]:
    """One for each finding, all different: from its rule, path, key path, offending text and occurrence."""
    seen: Counter[str] = Counter()
    found = []
    for finding in findings:
        keys = [step for step in finding.pointer if isinstance(step, str)]
        identity = json.dumps([finding.rule, path_of(finding.place.path), keys, finding.place.text[:200]])
        seen[identity] += 1
        found.append(hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest()[:32])
    return found
