"""Plugins' manifests and marketplaces' catalogs."""

from agentlint.claude.plugins.plugin import subjects
from agentlint.claude.plugins.rules import manifests, marketplaces

__all__ = ["manifests", "marketplaces", "subjects"]
