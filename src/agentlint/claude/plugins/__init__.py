"""Plugins' manifests and marketplaces' catalogs."""
