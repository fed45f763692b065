"""Plugins' manifests and marketplaces' catalogs."""

from agentlint.claude.plugins.rules import manifests, marketplaces

__all__ = ["manifests", "marketplaces"]
