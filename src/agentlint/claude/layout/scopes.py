"""Tells whether a folder is a marketplace, a plugin or a project. It can be all three."""

from collections.abc import Iterator

from agentlint import paths
from agentlint.claude.layout.near_misses import strays
from agentlint.claude.layout.other_tools import other_manifest
from agentlint.claude.layout.plugins import Marketplace, Plugin
from agentlint.claude.layout.projects import Project
from agentlint.claude.layout.user_folders import user_folder_at
from agentlint.project.host import Host
from agentlint.project.scope import Scope
from agentlint.project.workspace import Site

_COMPONENTS = ("agents", "commands", "skills", "hooks", ".mcp.json")


def scopes_at(site: Site, host: Host) -> Iterator[Scope]:
    folder, lister = site.folder, site.listed_by
    entries = site.workspace.files.entries(folder)
    manifests = site.workspace.files.entries(f"{folder}/.claude-plugin") if ".claude-plugin" in entries else {}
    if "marketplace.json" in manifests:
        yield (marketplace := Marketplace(site, host))
        lister = marketplace if folder in marketplace.listings else lister
    listed = lister.listings[folder] if isinstance(lister, Marketplace) else []
    is_others_plugin = any(scope.is_plugin for scope in site.claimed)
    is_sealed = ".claude-plugin" in entries and site.workspace.files.listing_error(f"{folder}/.claude-plugin")
    has_manifest = "plugin.json" in manifests or is_sealed
    is_plugin = has_manifest or listed or (not is_others_plugin and _has_misplaced_manifest(site, host))
    if is_plugin:
        yield Plugin(site, host, listed)
    has_own_servers = not (is_others_plugin or is_plugin or paths.name(folder).startswith(".claude"))
    user_folder = user_folder_at(site, host)
    if user_folder and not (is_plugin and user_folder.claude_folder == folder):
        yield user_folder
    if user_folder and user_folder.claude_folder != folder:
        return
    is_live = user_folder and user_folder.is_private  # A session may be started in a copy.
    if ".claude" in entries or (".mcp.json" in entries and has_own_servers and not is_live):
        yield Project(site.workspace, folder, site.boundary, host)


def _has_misplaced_manifest(site: Site, host: Host) -> bool:
    """Such a folder loads as a plugin without a manifest, which is worth a finding."""
    files = site.workspace.files
    if paths.name(site.folder).startswith(".") or not any(name in files.entries(site.folder) for name in _COMPONENTS):
        return False
    if other_manifest(files, site.folder):
        return False
    plugin = Plugin(site._replace(boundary=files.real(site.folder)), host, [])
    return any(stray.meant == "manifest" and stray.counts for stray in strays(plugin, "plugin"))
