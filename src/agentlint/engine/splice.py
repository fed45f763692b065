"""Puts fixes into a file's bytes, and leaves every other byte as it is."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from agentlint.finding import Finding, Fix
from agentlint.source import Edit, Source, Span

_UNDECODED = "\ufffd"


def apart(findings: Iterable[Finding]) -> list[Finding]:
    """Those whose fixes neither overlap nor touch an earlier one's. The others wait for the next pass."""
    chosen, reached = [], -1
    for finding in sorted(findings, key=lambda each: min(each.fix.edits) if each.fix else ()):
        if finding.fix and min(finding.fix.edits).start > reached:
            chosen.append(finding)
            reached = max(edit.end for edit in finding.fix.edits)
    return chosen


def splice(source: Source, fixes: Sequence[Fix]) -> bytes | None:
    """The bytes after fixes that lie apart. None if the file's own encoding cannot give its other bytes back."""
    whole = Span(source, 0, len(source.text))
    try:
        undecoded = _undecoded(source)
        if whole.edited(undecoded).encode(source.encoding, "surrogateescape") != source.data:
            return None
        kept, edits = set(undecoded), []
        for fix in fixes:
            replaced = [
                lost
                for edit in sorted(fix.edits)
                for lost in undecoded[bisect_left(undecoded, (edit.start,)) : bisect_left(undecoded, (edit.end,))]
            ]
            kept.difference_update(replaced)
            edits += _restored(fix, replaced)
        in_order = sorted([*edits, *kept], key=lambda edit: edit[:2])
        return whole.edited(in_order).encode(source.encoding, "surrogateescape")
    except UnicodeError:
        return None


def _undecoded(source: Source) -> list[Edit]:
    """For each U+FFFD in the text, the edit that puts back the bytes for which it stands, as in a Latin-1 file."""
    if _UNDECODED not in source.text:
        return []
    originals = []
    for run in re.findall("[\udc80-\udcff]+|\ufffd", source.data.decode(source.encoding, "surrogateescape")):
        length = len(run.encode("utf-8", "surrogateescape").decode("utf-8", "replace"))
        originals += [run, *[""] * (length - 1)]
    places = re.finditer(_UNDECODED, source.text)
    return [Edit(*place.span(), original) for place, original in zip(places, originals, strict=True)]


def _restored(fix: Fix, replaced: list[Edit]) -> list[Edit]:
    """A fix that quotes or moves text writes again, in order, the undecoded bytes that it replaces."""
    originals = (lost.text for lost in replaced)
    return [
        edit._replace(text=re.sub(_UNDECODED, lambda _: next(originals, _UNDECODED), edit.text))
        for edit in sorted(fix.edits)
    ]
