"""Names for findings that survive moved lines and reworded messages. Baselines store them, so they must not change."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Callable, Iterable

from agentlint import paths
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


def stable_path(path: str, folder: str) -> str:
    """The way from a folder to a file, the same through whichever link the file was named."""
    real, real_folder = paths.on_disk(path), paths.on_disk(f"{folder}/")
    if paths.is_within(real, real_folder) and os.path.exists(real):
        return paths.relative(real, real_folder)
    return paths.relative(path, folder)
