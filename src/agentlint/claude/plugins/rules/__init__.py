"""Plugins' manifests and marketplaces' catalogs."""

from agentlint.claude.plugins.plugin import subjects
from agentlint.claude.plugins.rules import distribution, manifests, marketplaces

__all__ = ["distribution", "manifests", "marketplaces", "subjects"]
