"""What the keys of a file grant or limit, by the classes in `schemas/access/`. Its README explains them."""

import json
import posixpath
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import tomli

from agentlint import schemas
from agentlint.capabilities.records import GRANT, LIMIT, NEAR_MISS, OPAQUE, PROGRAM, UNJUDGED, Ability, Aspect
from agentlint.finding import code
from agentlint.shipped import shipped
from agentlint.spelling import near_miss
from agentlint.syntax.node import Node

CLASSES = ("harmless", "modelled", "grants", "limits", "allowlists", "levels", "code", "opaque", "unjudged")
_UNSET = ""


class Table:
    """The classes of one schema's keys. A key is written with dots, and `*` stands for any name or item."""

    def __init__(self, reference: str, data: dict[str, Any]) -> None:
        self.reference = reference
        self.data = data
        self.classes = {key: name for name in CLASSES for key in data.get(name, ())}
        self.parents = {key[:index] for key in self.classes for index, char in enumerate(key) if char == "."}

    def meant(self, parent: str, key: str) -> str | None:
        """The known key that an unknown one nearly is."""
        prefix = f"{parent}." if parent else ""
        known = {each.removeprefix(prefix).partition(".")[0] for each in self.classes if each.startswith(prefix)}
        schema = schemas.load(self.reference)
        for step in parent.split(".") if parent else ():
            schema = schema.get("properties", {}).get(step, {})
        return schema.get("x-meant", {}).get(key) or near_miss(key, known)


@cache
def table(name: str) -> Table:
    """For a schema such as `settings`, or a section of its file such as `marketplace.entry`."""
    file, _, section = name.partition(".")
    with open(shipped(f"schemas/access/{file}.toml"), "rb") as opened:
        data = tomli.load(opened)
    data = data[section] if section else data
    if "like" in data:
        other = table(data["like"]).data
        data = other | data | {key: [*other[key], *data[key]] for key in CLASSES if key in other and key in data}
    return Table(f"{file}#/$defs/{data['defs'][0]}" if section else file, data)


def canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True, default=str, ensure_ascii=False)


def classed(name: str, root: Node) -> Iterator[tuple[str, str | None, Node]]:
    """Each value that is written, with its key and its class. An unknown key has no class."""
    known = table(name)

    def visit(node: Node, parent: str) -> Iterator[tuple[str, str | None, Node]]:
        prefix = f"{parent}." if parent else ""
        is_free = f"{prefix}*" in known.classes or f"{prefix}*" in known.parents
        for entry in node.entries or (node.items if is_free else ()):
            key = prefix + ("*" if is_free else entry.key)
            if "." in entry.key and not is_free:
                yield key, None, entry
            elif key in known.parents:
                yield from visit(entry, key)
            else:
                yield key, known.classes.get(key), entry

    return visit(root, "")


def abilities(
    name: str,
    root: Node,
    *,
    counts: Callable[[Node], object] = lambda node: True,
    meant: Callable[[str], str | None] | None = None,
) -> Iterator[Ability]:
    """Those of the keys that are neither harmless nor left to the host's model.

    `counts` tells whether a known key takes effect. `meant` finds the near misses, where the host knows them better
    than the schema does.
    """
    known = table(name)
    for key, kind, node in classed(name, root):
        if kind is None:
            parent = key.removesuffix(node.key).rstrip(".")
            yield from _unknown(known, key, node, meant(node.key) if meant else known.meant(parent, node.key))
        elif kind not in ("harmless", "modelled") and counts(node):
            yield from _known(known, key, kind, node)


def _whole(aspect: Aspect, key: str, node: Node, note: str = "") -> Ability:
    """Its value is not quoted, since it may be a secret."""
    steps = key.split(".")
    written = ".".join(map(str, node.pointer[-len(steps) :])) if "*" in steps else key
    return Ability(aspect, written, node, (written, canonical(node.value)), note=note)


def _unknown(known: Table, key: str, node: Node, meant: str | None) -> Iterator[Ability]:
    if node.key.startswith(("//", "_", "$", "#")) or node.key in ("comment", "comments"):
        return
    if meant:
        yield _whole(NEAR_MISS, key, node, f"this is no known key, but close to {code(meant)}")
    elif known.data.get("unknown") != "ignored":
        yield _whole(UNJUDGED, key, node, "agentlint does not know this key")


def _known(known: Table, key: str, kind: str, node: Node) -> Iterator[Ability]:
    section = key.partition(".")[0]
    switch = known.data.get("within", {}).get(section)
    exempts_from = (switch, "true") if switch else None
    if kind in ("opaque", "unjudged"):
        if node.value not in ([], {}, None):
            yield _whole(OPAQUE if kind == "opaque" else UNJUDGED, key, node)._replace(exempts_from=exempts_from)
    elif kind == "code":
        yield Ability(PROGRAM, f"{key}: {node.text or canonical(node.value)}", node)
    elif kind == "levels":
        yield from _level(key, known.data["levels"][key], node)
    elif kind == "allowlists":
        yield Ability(LIMIT, key, node, (key, "only"))
        yield from (each._replace(exempts_from=(key, "only")) for each in _entries(known, GRANT, key, node))
    elif kind == "grants":
        yield from (each._replace(exempts_from=exempts_from) for each in _entries(known, GRANT, key, node))
    else:
        yield from _entries(known, LIMIT, key, node)


def _level(key: str, order: list[object], node: Node) -> Iterator[Ability]:
    if node.value in order and node.value != _UNSET:
        place, unset = order.index(node.value), order.index(_UNSET)
        aspect, further = (LIMIT, order[:place]) if place < unset else (GRANT, order[place + 1 :])
        text = node.text or canonical(node.value)
        yield Ability(aspect, f"{key}: {text}", node, (key, node.value), [(key, value) for value in further])


def _entries(known: Table, aspect: Aspect, key: str, node: Node) -> Iterator[Ability]:
    """One for a value that is on, or for each entry of a list or a map."""
    for each in node.entries or node.one_or_many:
        if not each.value:
            continue
        value = each.text or canonical(each.value)
        value = f"{each.key}: {value}" if node.is_map else value
        same, *broader = _broader(known, key, value)
        met_by = [(key, other) for other in broader]
        if switch := known.data.get("implied_by", {}).get(key):
            met_by.append((switch, "true"))
        yield Ability(aspect, f"{key}: {value}", each, (key, same), met_by)


def _broader(known: Table, key: str, value: str) -> list[str]:
    """A value in its plainest form, then those that hold it."""
    if key in known.data.get("paths", ()):
        found = [posixpath.normpath(value)]
        while len(found) < 100 and (parts := found[-1].rpartition("/"))[1] and parts[2] not in ("..", ""):
            found.append(parts[0] or "/")
        return found
    if key in known.data.get("domains", ()):
        labels = value.lower().split(".", 100)
        return [value.lower(), *(".".join(["*", *labels[start:]]) for start in range(1, len(labels) + 1))]
    return [value]
