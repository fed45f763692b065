"""A plugin's dependencies on other plugins of its own marketplace. Those elsewhere cannot be judged from here."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agentlint.claude.plugins.plugin import Catalog, Declaration, MarketplaceEntry, catalog_of
from agentlint.syntax.node import Node


class Dependency(NamedTuple):
    node: Node
    name: str
    catalog: Catalog

    @property
    def is_listed(self) -> bool:
        return self.name in self.catalog.by_name or bool(self.catalog.root["renames"][self.name])

    @property
    def version(self) -> str | None:
        """The version that the marketplace provides."""
        entry = self.catalog.by_name.get(self.name)
        return next((node.text for node in entry.plugin.field("version")), None) if entry and entry.plugin else None


def name_and_marketplace(dependency: Node) -> tuple[str, str | None]:
    """Of `NAME@MARKETPLACE@^RANGE`, or of the same as a map. Without a marketplace it means its plugin's own."""
    name, _, rest = (dependency.text or dependency["name"].text or "").partition("@")
    market = rest.partition("@")[0]
    return name, dependency["marketplace"].text or (market if market[:1].isalnum() else None)


def well_formed(declaration: Declaration) -> Iterator[Node]:
    """The dependencies that the schema accepts."""
    faulty = {violation.node.pointer[: len(declaration.root.pointer) + 2] for violation in declaration.violations}
    return (node for node in declaration.root["dependencies"].items if node.pointer not in faulty)


def dependencies(declaration: Declaration) -> Iterator[Dependency]:
    listings = declaration.plugin.entries if declaration.plugin else []
    if isinstance(declaration, MarketplaceEntry):
        catalog = declaration.catalog
    elif listings:
        catalog = catalog_of(listings[0].scope.catalog)
    else:
        return
    for node in well_formed(declaration):
        name, market = name_and_marketplace(node)
        if market in (None, catalog.root["name"].text):
            yield Dependency(node, name, catalog)


def is_outside(version: str, wanted: str) -> bool:
    """Whether a release is certainly outside a range of one term: `1.2`, `~1.2`, `^1.2.3` or `>=1`."""
    release = re.fullmatch(r"v?(\d{1,9})\.(\d{1,9})\.(\d{1,9})", version)
    term = re.fullmatch(r"(\^|~|>=|=?) ?v?(\d{1,9}(?:\.\d{1,9}){0,2})(?:\.[x*])*", wanted.strip())
    if not release or not term:
        return False
    have, least = [int(part) for part in release.groups()], [int(part) for part in term[2].split(".")]
    first_not_zero = next((index for index, part in enumerate(least) if part), len(least) - 1)
    fixed = {">=": 0, "^": first_not_zero + 1, "~": min(len(least), 2)}.get(term[1], len(least))
    return have < least or have[:fixed] != least[:fixed]
