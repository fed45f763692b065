"""A plugin for Enact."""

from typing import ClassVar

from agentlint.claude import kinds as claude_kinds
from agentlint.codex.plugins.plugin import CodexPlugin
from agentlint.enact import kinds


class EnactPlugin(CodexPlugin):
    manifest_kind = kinds.MANIFEST
    definition_fields: ClassVar = {"agents": claude_kinds.AGENT} | CodexPlugin.definition_fields
    misplaced = ("commands/", "hooks/", "hooks.json", ".mcp.json", ".app.json")
