"""A settings file: whether it loads, and which of its keys and rules take effect."""

import re
from functools import cached_property
from typing import Literal, NamedTuple

from agentlint import paths, schemas
from agentlint.claude import facts, hooks
from agentlint.claude.layout.projects import Project
from agentlint.claude.permissions.grammar import MAX_STUDIED, Flaw, flaw_of, parse
from agentlint.claude.permissions.policy import EFFECTS, PermissionEntry, listed
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.schemas.validation import Violation, violations
from agentlint.syntax.node import MISSING, Node

Layer = Literal["project", "local", "user", "flag", "managed"]
# The least trusted first. A key's `x-scope` names the first that may set it.
_BY_TRUST: tuple[Layer, ...] = ("project", "local", "user", "flag", "managed")
_UNTRUSTED_MODES = ("auto", "bypassPermissions")


class WrittenRule(NamedTuple):
    """A rule as it stands in a list, whether or not Claude Code keeps it."""

    entry: PermissionEntry
    node: Node
    flaw: Flaw | None


class Settings:
    def __init__(self, document: Document, layer: Layer) -> None:
        self.document = document
        self.root = document.root
        self.layer = layer

    @cached_property
    def violations(self) -> list[Violation]:
        """Against the schema, apart from `hooks`, which has a model of its own."""
        return violations(self.root, "settings", ("hooks",))

    @cached_property
    def refusal(self) -> str | None:
        """Why Claude Code skips the whole file. None if it loads."""
        if fault := self.document.fault:
            return fault.text
        if fatal := next((violation for violation in self.violations if not violation.is_lenient), None):
            return f"`{'.'.join(map(str, fatal.node.pointer))}` is invalid" if fatal.node.pointer else "it is no object"
        return "its hooks are malformed" if hooks.voids_owner(self.document) else None

    def needed_layer(self, node: Node) -> Layer | None:
        """If a key is ignored in this file, the least trusted layer in which it counts."""
        schema = schemas.load("settings")
        for key in node.pointer:
            schema = schema.get("properties", {}).get(key, {})
        needed: Layer = schema.get("x-scope", "project")
        if node.pointer == ("permissions", "defaultMode") and node.text in _UNTRUSTED_MODES:
            needed = "user"
        if node.pointer[:-1] == ("env",) and re.fullmatch(facts.load("settings")["env"]["not_for_projects"], node.key):
            needed = "user"
        return needed if _BY_TRUST.index(self.layer) < _BY_TRUST.index(needed) else None

    def get(self, *keys: str) -> Node:
        """A value that takes effect. A false node if it is absent, invalid or ignored here, or the file is skipped."""
        node = self.root.at(keys)
        is_lost = self.refusal or self.needed_layer(node) or any(one.node.pointer == keys for one in self.violations)
        return Node(node.tree, node.pointer, MISSING) if is_lost else node

    @cached_property
    def entries(self) -> list[PermissionEntry]:
        """The permission rules in force."""
        root = paths.parent(self.document.path) if self.layer in ("user", "flag") else ""
        lists = ((effect, self.get("permissions", effect).items) for effect in EFFECTS)
        return [entry for effect, items in lists for entry in listed(effect, items, self.document.path, root)]

    @cached_property
    def written(self) -> list[WrittenRule]:
        """Every permission rule, even in a file that is skipped."""
        known = self.document.scope.workspace.config.known.get("tools", ())
        return [
            WrittenRule(
                PermissionEntry(parse(node.text), effect, node, self.document.path),
                node,
                flaw_of(node.text, effect, known),
            )
            for effect in EFFECTS
            for node in self.root["permissions"][effect].items
            if node.text is not None
        ]

    @cached_property
    def sound(self) -> list[PermissionEntry]:
        """The written rules that can match something."""
        return [rule.entry for rule in self.written if not rule.flaw and len(rule.entry.rule.text) <= MAX_STUDIED]


@kept
def settings_of(document: Document) -> Settings:
    """A file from no known place is granted every key."""
    scope = document.scope
    if not isinstance(scope, Project) or paths.parent(document.path) != scope.claude_folder:
        return Settings(document, "managed")
    layers: dict[str, Layer] = {"settings.json": "user" if scope.is_home else "project", "settings.local.json": "local"}
    return Settings(document, layers.get(document.name, "managed"))
