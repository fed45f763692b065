"""Codex as the engine sees it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from agentlint.codex import kinds
from agentlint.project.host import Host

if TYPE_CHECKING:
    from agentlint.project.scope import Scope
    from agentlint.project.workspace import Site


class Codex(Host):
    name = "codex"
    title = "Codex"
    kinds = (kinds.MANIFEST, kinds.APPS)
    markers = frozenset({".codex-plugin"})
    checks = ("agentlint.codex.rules",)

    def scopes(self, site: "Site") -> Iterable["Scope"]:
        from agentlint.codex.plugin import plugin_at

        return plugin_at(site, self, kinds.MANIFEST)


HOST = Codex()
