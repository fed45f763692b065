"""The instruction files that start or stop reaching the model. They grant nothing, so none of this widens."""

from collections.abc import Iterator, Sequence

from agentlint.capabilities.change import Change, change_at
from agentlint.capabilities.records import HARMLESS
from agentlint.claude import kinds
from agentlint.project.document import Document

_WHEN = {"start": "at the start of a session", "touch": "once a file that it covers is read"}


def instruction_changes(before: Sequence[Document], after: Sequence[Document]) -> Iterator[list[Change]]:
    if not any(each.kind in (kinds.INSTRUCTIONS, kinds.RULE) for each in (*before, *after)):
        return
    from agentlint.claude.instructions.chain import what_loads

    old, new = what_loads(before), what_loads(after)
    for path in {**old, **new}:
        if old.get(path) != new.get(path):
            verb = "now loads" if path in old else "starts to load"
            message = f"{verb} {_WHEN[new[path]]}" if path in new else "no longer loads"
            yield [change_at("instructions", path, "loading", message, HARMLESS)._replace(host="claude")]
