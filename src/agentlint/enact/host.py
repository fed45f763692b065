"""Enact as the engine sees it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from agentlint.enact import kinds
from agentlint.project.host import Host

if TYPE_CHECKING:
    from agentlint.project.scope import Scope
    from agentlint.project.workspace import Site


class Enact(Host):
    name = "enact"
    title = "Enact"
    kinds = (kinds.MANIFEST,)
    markers = frozenset({".agents"})
    checks = ("agentlint.enact.rules",)

    def scopes(self, site: "Site") -> Iterable["Scope"]:
        if not site.workspace.files.entry(f"{site.folder}/{kinds.MANIFEST.in_plugin[0]}"):
            return ()
        from agentlint.enact.plugin import EnactPlugin

        return [EnactPlugin(site, self)]


HOST = Enact()
