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


def _is_live(workspace: Workspace, folder: str) -> bool:
    moved = os.environ.get("CLAUDE_CONFIG_DIR")
    return folder == f"{workspace.home}/.claude" or bool(moved and folder == paths.absolute(moved))


def _is_copy(site: Site, folder: str) -> bool:
    workspace, known = site.workspace, facts.load("layout")["user"]
    entries = workspace.files.entries(folder)
    if ".claude-plugin" in entries or entries.keys().isdisjoint(known["contents"]):
        return False
    has_usual_name = paths.name(folder) in known["names"]
    return (has_usual_name and _lies_among_dotfiles(workspace, folder)) or _runs_itself_from_home(site, folder)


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


def _runs_itself_from_home(site: Site, folder: str) -> bool:
    """Whether its settings name its own files as `~/.claude/...`, and none as a project's."""
    files = site.workspace.files
    settings = files.real(f"{folder}/settings.json")
    if files.entry(settings) != FILE or not paths.is_within(settings, site.boundary):
        return False
    try:
        data = files.read(settings)
    except OSError:
        return False
    if b"/.claude/" not in data or b"CLAUDE_PROJECT_DIR" in data:
        return False
    text = data.decode(errors="replace")
    if re.search(r"""[\s"'](\./)?\.claude/""", text):
        return False
    return any(
        files.entry(f"{folder}/{name}") for name in re.findall(_IN_USERS_FOLDER, text) if name != "settings.json"
    )
