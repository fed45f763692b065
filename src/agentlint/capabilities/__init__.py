"""What a change to the files does to what they allow, whichever host reads them."""

from collections.abc import Sequence
from typing import NamedTuple

from agentlint.project.document import Document


class Change(NamedTuple):
    """`aspect` is `loading`, a choice such as `mode`, or a key of `facts/capabilities.toml`. Credentials are masked."""

    kind: str
    name: str
    aspect: str
    message: str
    values: tuple[str, ...]
    widens: bool
    cause: str
    path: str
    line: int | None


def changes(before: Sequence[Document], after: Sequence[Document]) -> list[Change]:
    """Each host judges the documents in its own scopes."""
    found = []
    for host in dict.fromkeys(document.scope.host for document in (*before, *after)):
        old, new = ([document for document in side if document.scope.host is host] for side in (before, after))
        found += host.changes(old, new)
    return found
