"""Tells someone's own `~/.claude` from a project's `.claude/`."""

import os
import re

from agentlint import paths
from agentlint.claude import facts
from agentlint.claude.layout.projects import UserFolder
from agentlint.project.files import FILE
from agentlint.project.host import Host
from agentlint.project.workspace import Site, Workspace

_LEVELS_SEARCHED = 3
"""How far above a copy the other dotfiles may lie, as in `home/claude/.claude`."""
_IN_USERS_FOLDER = r"""(?:~|\$HOME|\$\{HOME\})\\?"?/\.claude/([\w./-]{1,200}\.\w+)"""
_IN_PROJECT = r"""[\s"'](\./)?\.claude/"""
_COMMON_SETTING = r'"(permissions|statusLine|enabledPlugins|PreToolUse|PostToolUse)"\s*:'
_IN_JSON_SCHEMA = r'"(properties|definitions|\$defs)"\s*:\s*\{'


def user_folder_at(site: Site, host: Host) -> UserFolder | None:
    """The user's folder whose root is the site: its `.claude/`, or else the site itself."""
    workspace = site.workspace
    has_dot_claude = ".claude" in workspace.files.entries(site.folder)
    folders = [f"{site.folder}/.claude"] if has_dot_claude or site.folder == workspace.home else []
    if paths.name(site.folder) != ".claude":
        folders.append(site.folder)
    for folder in folders:
        if _is_live(workspace, folder):
            return UserFolder(workspace, folder, host)
        named = workspace.config.user_folder
        if folder == named or (not named and _is_copy(site, folder)):
            return UserFolder(workspace, folder, host, site.boundary)
    return None


def moved_user_folder() -> str | None:
    """Where `CLAUDE_CONFIG_DIR` puts the user's folder, if it is set."""
    moved = os.environ.get("CLAUDE_CONFIG_DIR")
    return paths.absolute(moved) if moved else None


def _is_live(workspace: Workspace, folder: str) -> bool:
    return folder in (f"{workspace.home}/.claude", moved_user_folder())


def _is_copy(site: Site, folder: str) -> bool:
    workspace, known = site.workspace, facts.load("layout")["user"]
    entries = workspace.files.entries(folder)
    if ".claude-plugin" in entries or entries.keys().isdisjoint(known["contents"]):
        return False
    if paths.name(folder) in known["names"] and _lies_among_dotfiles(workspace, folder):
        return True
    settings = _text(site, f"{folder}/settings.json")
    if not settings or "CLAUDE_PROJECT_DIR" in settings or re.search(_IN_PROJECT, settings):
        return False
    if re.search(_IN_JSON_SCHEMA, settings):  # It describes settings, and so has their keys.
        return False
    own_files = (name for name in re.findall(_IN_USERS_FOLDER, settings) if name != "settings.json")
    return any(workspace.files.entry(f"{folder}/{name}") for name in own_files) or _is_kit(site, folder, settings)


def _lies_among_dotfiles(workspace: Workspace, folder: str) -> bool:
    known = facts.load("layout")["user"]
    above: str | None = paths.parent(folder)
    for level in range(_LEVELS_SEARCHED):
        if above is None or above == workspace.home:
            break
        entries = workspace.files.entries(above)
        # Beside a folder such as `claude/`, a `.claude/` is for work on the dotfiles themselves.
        if level == 0 and paths.name(folder) == ".claude" and len(entries.keys() & set(known["names"])) > 1:
            break
        signs = {re.sub(r"^(\.|dot[_-])", "", name) for name in entries}.intersection(known["dotfiles"])
        if len(signs) > 1 or paths.name(above).lower().endswith("dotfiles"):
            return True
        above = paths.above(above, entries, workspace.home)
    return False


def _is_kit(site: Site, folder: str, settings: str) -> bool:
    """Whether Claude Code's settings lie where no project reads them, and a README says where they go."""
    if paths.name(folder) == ".claude" or not re.search(_COMMON_SETTING, settings):
        return False
    return any("~/.claude" in _text(site, f"{each}/README.md") for each in {folder, site.boundary})


def _text(site: Site, path: str) -> str:
    files = site.workspace.files
    path = files.real(path)
    if files.entry(path) != FILE or not paths.is_within(path, site.boundary):
        return ""
    try:
        return files.read(path).decode(errors="replace")
    except OSError:
        return ""
