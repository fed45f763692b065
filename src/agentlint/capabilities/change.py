"""One line of `diff`."""

from collections.abc import Iterable
from typing import NamedTuple

from agentlint.capabilities.records import HARMLESS, UNSURE, Holder, Verdict, Why
from agentlint.credentials import mask


class Change(NamedTuple):
    """`aspect` is `loading`, `tool`, a choice such as `mode`, or an Aspect's name. Credentials are masked.

    One that cannot be judged widens and is not certain.
    """

    kind: str
    name: str
    aspect: str
    message: str
    values: tuple[str, ...]
    widens: bool
    certain: bool
    cause: str
    path: str
    line: int | None
    host: str | None = None


def change_of(holder: Holder, aspect: str, message: str, values: Iterable[str], verdict: Verdict, why: Why) -> Change:
    path = why.span.source.path if why.span else holder.document.path
    return change_at(holder.kind, path, aspect, message, verdict, why.text)._replace(
        name=mask(holder.name), values=tuple(map(mask, values)), line=why.span and why.span.line, host=holder.host
    )


def change_at(kind: str, path: str, aspect: str, message: str, verdict: Verdict, cause: str = "") -> Change:
    """For a file that is no holder."""
    return Change(
        kind, "", aspect, mask(message), (), verdict is not HARMLESS, verdict is not UNSURE, mask(cause), path, None
    )


def in_order(groups: Iterable[list[Change]]) -> list[Change]:
    """Each group is about one holder or file. What widens comes first."""
    found = [sorted(group, key=lambda each: (each.aspect != "loading", not each.widens)) for group in groups if group]
    found.sort(key=lambda group: (not any(change.widens for change in group), group[0].path))
    return [change for group in found for change in group]
