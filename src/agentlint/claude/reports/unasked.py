"""`show`: everything that runs or approves without asking. It gives no grade, and no value of a variable or header."""

from collections.abc import Iterator, Sequence
from typing import Any

from agentlint.capabilities.records import GRANT, Ability, Holder
from agentlint.credentials import mask
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Line, Terminal

LABELS = {
    "guard": "hook",
    "gate": "hook",
    "hook": "hook",
    "server": "server",
    "program": "program",
    "injection": "injects",
    "allow": "approves",
    "env": "env",
    "grant": "setting",
    "opaque": "setting",
}
"""The aspects that run or grant something, and what each is listed as."""
_ORDER = list(dict.fromkeys(LABELS.values()))


def is_live(ability: Ability) -> bool:
    """`diff` also counts a hook that cannot start here."""
    return not ability.dead and not getattr(ability.detail, "obstacle", None)


def _unasked(holders: Sequence[Holder]) -> list[tuple[str, Holder, Ability]]:
    found = [
        (LABELS[ability.aspect.name], holder, ability)
        for holder in holders
        for ability in (*holder.abilities, *_modes(holder))
        if ability.aspect.name in LABELS and is_live(ability)
    ]
    return sorted(found, key=lambda row: _ORDER.index(row[0]))


def _modes(holder: Holder) -> Iterator[Ability]:
    mode = holder.choices.get("mode")
    lenient = ("acceptEdits", "auto") if holder.kind == "agent" else ("acceptEdits", "auto", "bypassPermissions")
    if holder.can_act and mode and mode.text in lenient:
        yield Ability(GRANT, f"mode: {mode.text}", mode.node)


def unasked_rows(holders: Sequence[Holder]) -> list[dict[str, Any]]:
    return [
        {
            "what": label,
            "text": mask(ability.text),
            "note": ability.note or None,
            "kind": holder.kind,
            "name": mask(holder.name),
            "host": holder.host,
            "path": shown_path(
                place.source.path if (place := ability.place) else next(iter(ability.files), holder.document.path)
            ),
            "line": place.line if place else None,
            "files": [shown_path(path) for path in ability.files],
            "addresses": sorted(set(ability.addresses)),
        }
        for label, holder, ability in _unasked(holders)
    ]


def unasked_lines(holders: Sequence[Holder], terminal: Terminal) -> Iterator[Line]:
    """For the holders of one project or plugin. Rules and variables of one holder share a line."""
    rows: dict[object, tuple[str, list[str], str]] = {}
    found = _unasked(holders)
    for label, holder, ability in found:
        owner = f"{holder.kind} {holder.name}" if holder.kind in ("agent", "skill", "command") else ""
        remark = "; ".join(filter(None, (owner, ability.note)))
        key = (label, holder) if label in ("approves", "env") else id(ability)
        rows.setdefault(key, (label, [], f" ({remark})" if remark else ""))[1].append(ability.text)
    if addresses := sorted({address for _, _, ability in found for address in ability.addresses}):
        rows["hosts"] = ("hosts", addresses, "")
    if rows:
        yield [("  WITHOUT ASKING", "dim")]
    for label, texts, remark in rows.values():
        yield from terminal.wrap([(f"  {label:<9} ", "bold")], mask(", ".join(texts) + remark))
