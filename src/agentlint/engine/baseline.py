"""A baseline: the findings that a team has accepted for now, so that only new ones are reported.

It is a stored format, which every later release must open, so every fingerprint that was ever written must still match.
"""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from agentlint import UserError, paths
from agentlint.config import Config
from agentlint.config.setting import shown
from agentlint.engine.fingerprints import breach_fingerprints, first_fingerprints
from agentlint.engine.run import Outcome
from agentlint.engine.selection import Selection
from agentlint.finding import Finding
from agentlint.hosts import all_rules
from agentlint.paths import stable_path
from agentlint.project import writing
from agentlint.rules.policy import NEVER_ACCEPTED
from agentlint.source import Source
from agentlint.syntax.json import read_json

_MARK = "agentlint-baseline"
_VERSION = 1


class BaselineEntry(NamedTuple):
    """In the file, the path counts from the baseline's folder."""

    path: str
    rule: str
    fingerprint: str


class Sifted(NamedTuple):
    findings: list[Finding]
    hidden: int
    stale: list[BaselineEntry]
    """The entries that match nothing, though their file and rule were checked. Their paths are absolute."""
    outdated: int = 0
    """How many findings only an entry of release 0.1.0 hides, which accepts any breach or holds a password's hash."""


def sift(outcome: Outcome, config: Config, targets: Sequence[str]) -> Sifted:
    """Takes out the findings that are in the baseline of their own configuration."""
    hidden: set[int] = set()
    stale = []
    outdated = 0
    for file in sorted({each.baseline for each in outcome.configs if each.baseline}):
        stored = set(_parse(file, _read(file)))
        own = [each for each in outcome.findings if config.at(paths.parent(each.place.path)).baseline == file]
        current: set[BaselineEntry] = set()
        for finding, entries, first in _entries(own, file):
            current.update(entries, [first])
            if stored.issuperset(entries) or first in stored:
                hidden.add(id(finding))
                outdated += not stored.issuperset(entries)
        was_checked = _coverage(outcome, config, targets, file)
        unmatched = filter(was_checked, sorted(stored.difference(current)))
        stale += [entry._replace(path=paths.join(paths.parent(file), entry.path)) for entry in unmatched]
    return Sifted([each for each in outcome.findings if id(each) not in hidden], len(hidden), stale, outdated)


def write(file: str, outcome: Outcome, config: Config, targets: Sequence[str]) -> int:
    """Records the findings, keeps the entries for whatever was not checked, and gives their number."""
    old = _read(file) if os.path.lexists(file) else None
    was_checked = _coverage(outcome, config, targets, file)
    kept = [entry for entry in _parse(file, old) if not was_checked(entry)] if old else []
    accepted = [own for _, own, _ in _entries(outcome.findings, file)]
    entries = sorted(set(kept).union(*accepted))
    # An entry a line, so that two branches' changes merge.
    rows = ",".join(f"\n    {json.dumps(entry._asdict())}" for entry in entries)
    new = f'{{\n  "{_MARK}": {_VERSION},\n  "findings": [{rows}\n  ]\n}}\n'.encode()
    try:
        if old is None:
            writing.create(file, new)
        elif not writing.replace(paths.on_disk(file), old, new):
            raise UserError(f"{shown(file)}: the baseline changed while agentlint ran, so it is left as it is")
    except OSError as error:
        raise UserError(f"{shown(file)}: cannot write the baseline: {error.strerror}") from error
    return len(kept) + len(accepted)


def _entries(findings: Sequence[Finding], file: str) -> Iterator[tuple[Finding, list[BaselineEntry], BaselineEntry]]:
    """Each finding with the entries that together accept it, and the one that release 0.1.0 wrote for it."""
    findings = [finding for finding in findings if finding.rule not in NEVER_ACCEPTED]
    path_of = cache(lambda path: stable_path(path, paths.parent(file)))
    marked = zip(findings, breach_fingerprints(findings, path_of), first_fingerprints(findings, path_of), strict=True)
    for finding, fingerprints, first in marked:
        entry = partial(BaselineEntry, path_of(finding.place.path), finding.rule)
        yield finding, [entry(fingerprint) for fingerprint in fingerprints], entry(first)


def _coverage(outcome: Outcome, config: Config, targets: Sequence[str], file: str) -> Callable[[BaselineEntry], bool]:
    """Whether this run would have found an entry's finding again, had it still been there."""
    selections = {each.folder: Selection(each) for each in outcome.configs}

    def was_checked(entry: BaselineEntry) -> bool:
        path = paths.join(paths.parent(file), entry.path)
        selection = selections.get(config.at(paths.parent(path)).folder)
        if not selection or (entry.rule in all_rules() and not selection.runs(entry.rule, path)):
            return False
        if not os.path.lexists(path):
            return any(paths.is_within(path, target) for target in targets)
        real = paths.on_disk(path)
        return real in outcome.files and real not in outcome.unparsed

    return was_checked


def _read(file: str) -> bytes:
    if not os.path.isfile(file):
        cause = "this is not a file" if os.path.lexists(file) else "there is no such file; --write-baseline makes one"
        raise UserError(f"{shown(file)}: cannot read the baseline: {cause}")
    with open(file, "rb") as stream:
        return stream.read()


def _parse(file: str, data: bytes) -> Iterable[BaselineEntry]:
    source = Source(file, data)

    def refusal(line: int, cause: str) -> UserError:
        return UserError(f"{shown(file)}:{line}: {cause}")

    try:
        top = json.loads(source.text)  # A baseline may hold more values than `read_json` allows.
    except (ValueError, RecursionError) as error:
        cause = f"this is no baseline, or a broken one: {getattr(error, 'msg', 'it cannot be read as JSON')}"
        raise refusal(getattr(error, "lineno", 1), cause) from error
    if not isinstance(top, dict) or type(top.get(_MARK)) is not int or not isinstance(top.get("findings"), list):
        raise refusal(1, f'this is no baseline: it needs `"{_MARK}": {_VERSION}` and a list of `findings`')
    if top[_MARK] != _VERSION:
        cause = f"this baseline has format {top[_MARK]}, and this release reads {_VERSION}; upgrade agentlint"
        raise refusal(read_json(source).root[_MARK].span.line, cause)
    for index, row in enumerate(top["findings"]):
        if not (isinstance(row, dict) and all(isinstance(row.get(key), str) for key in BaselineEntry._fields)):
            cause = f"entry {index + 1} of the baseline needs a `path`, a `rule` and a `fingerprint`, each a string"
            raise refusal(read_json(source).root["findings"][index].span.line, cause)
    return [BaselineEntry(*(row[key] for key in BaselineEntry._fields)) for row in top["findings"]]
