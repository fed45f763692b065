"""Claude Code as the engine sees it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from agentlint import paths, schemas
from agentlint.claude import kinds
from agentlint.project.host import Host, Known
from agentlint.project.kinds import FileKind

if TYPE_CHECKING:
    from agentlint.capabilities.records import Holder
    from agentlint.config import Policy
    from agentlint.project.document import Document
    from agentlint.project.governed import Governed
    from agentlint.project.scope import Scope
    from agentlint.project.walk import Walk
    from agentlint.project.workspace import Site
    from agentlint.source import Source
    from agentlint.syntax.header import Header
    from agentlint.syntax.node import Tree


class ClaudeCode(Host):
    name = "claude"
    title = "Claude Code"
    kinds = kinds.ALL
    markers = frozenset(
        {".claude", ".mcp.json", ".claude-plugin"}
        | {"settings.json", "agents", "commands", "skills"}  # A user's folder may have any name.
        | {"plugin.json", "marketplace.json", ".claude_plugin", "claude-plugin", ".claude-plugins"}  # Near misses.
    )
    own_folders = (".claude",)
    personal_files = ("settings.local.json",)
    checks = ("agentlint.claude.layout.rules", "agentlint.claude.user.rules.names")

    def scopes(self, site: "Site") -> Iterable["Scope"]:
        from agentlint.claude.layout.scopes import scopes_at

        return scopes_at(site, self)

    def skips(self, folder: str) -> bool:
        from agentlint.claude.layout.collections import is_foreign

        return folder.endswith("/.claude/worktrees") or is_foreign(folder)

    def loose_files(self, walk: "Walk") -> Iterable["Document"]:
        from agentlint.claude.instructions.places import instruction_files
        from agentlint.claude.layout.collections import loose_files

        yield from loose_files(walk, self)
        yield from instruction_files(walk, self)
        if paths.name(walk.target) in (".claude.json", ".config.json"):
            from agentlint.claude.user.state import state_document

            yield from state_document(walk.collection(self), walk.target)

    def read(self, document: "Document", source: "Source") -> "Header | Tree":
        from agentlint.claude.reading import read

        return read(document, source)

    def installed_copies(self, home: str) -> tuple[str, ...]:
        from agentlint.claude.user.places import usual_places

        plugins = {usual_places(home).plugins, f"{home}/.claude/plugins"}
        return tuple(f"{folder}/{name}" for folder in plugins for name in ("cache", "marketplaces"))

    def fault_loss(self, document: "Document") -> str:
        from agentlint.claude import losses

        return losses.of_fault(document)

    def file_schema(self, kind: FileKind) -> schemas.Schema:
        schema = super().file_schema(kind)
        if kind is kinds.HOOKS:  # The model validates the file and its hooks apart.
            return schema | {"properties": schema["properties"] | {"hooks": schemas.load("hooks")}}
        return schema

    def open_words(self, keys: Sequence[str], known: Known) -> dict[str, str]:
        from agentlint.claude.vocabulary import open_words

        return open_words(keys, known)

    def governed(self, document: "Document") -> Iterable["Governed"]:
        from agentlint.claude.policy.governed import governed

        return governed(document)

    def kinds_under(self, policy: "Policy") -> list[FileKind]:
        from agentlint.claude.policy.governed import kinds_under

        return kinds_under(policy)

    def tools_covered_by(self, name: str) -> Sequence[str]:
        from agentlint.claude.policy.names import tools_covered_by

        return tools_covered_by(name)

    def check_policy(self, policy: "Policy", known: Known) -> None:
        from agentlint.claude.policy.names import check_names

        check_names(policy, known)

    def holders(self, documents: Sequence["Document"]) -> Iterable["Holder"]:
        from agentlint.claude.capabilities.holders import holders

        return holders(documents)

    def is_refused(self, document: "Document") -> bool:
        from agentlint.claude.capabilities.holders import is_refused

        return is_refused(document)


HOST = ClaudeCode()
