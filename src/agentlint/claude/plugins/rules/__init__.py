"""Plugins' manifests and marketplaces' catalogs."""

from agentlint.claude.plugins.plugin import subjects
from agentlint.claude.plugins.rules import component_paths, distribution, manifests, marketplaces

__all__ = ["component_paths", "distribution", "manifests", "marketplaces", "subjects"]
