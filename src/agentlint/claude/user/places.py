"""Where the user's and the administrator's files lie."""

import os
import sys
from typing import NamedTuple

from agentlint import paths
from agentlint.claude import facts
from agentlint.claude.layout.user_folders import moved_user_folder
from agentlint.keeping import kept
from agentlint.project.workspace import Workspace
from agentlint.syntax.json import read_json


class UserPlaces(NamedTuple):
    folder: str
    """`~/.claude`, or `CLAUDE_CONFIG_DIR`."""
    state_file: str
    """`.claude.json`, which holds the user's servers and what is known of each project."""
    plugins: str
    """The records of installed plugins, with their copies."""


def usual_places(home: str) -> UserPlaces:
    """By the environment alone. It opens nothing."""
    moved = moved_user_folder()
    folder = f"{home}/.claude" if moved is None else moved
    return UserPlaces(folder, f"{home if moved is None else moved}/.claude.json", _plugins_in(folder))


def _plugins_in(folder: str) -> str:
    moved = os.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR")
    return paths.absolute(moved) if moved else f"{folder}/plugins"


@kept
def user_places(workspace: Workspace) -> UserPlaces:
    """With what the user's own files say about it."""
    folder, state_file, plugins = usual_places(workspace.home)
    if workspace.files.entry(older := f"{folder}/.config.json"):
        state_file = older
    # Under `env` in the user's settings, the variable moves everything but the state file.
    settings = workspace.source(f"{folder}/settings.json")
    env = read_json(settings).root["env"] if settings and "CLAUDE_" in settings.text else None
    if env and (moved := env["CLAUDE_CONFIG_DIR"].text):
        folder, plugins = paths.absolute(moved), _plugins_in(paths.absolute(moved))
    if env and (moved := env["CLAUDE_CODE_PLUGIN_CACHE_DIR"].text):
        plugins = paths.absolute(moved)
    return UserPlaces(folder, state_file, plugins)


def managed_folder() -> str:
    folders: dict[str, str] = facts.load("settings")["managed_folder"]
    return folders.get(sys.platform, folders["linux"])


def main_checkout(workspace: Workspace, folder: str) -> str:
    """The folder under which Claude Code keeps a project's state: its git root, or a work tree's main one."""
    root = git_root(workspace, folder)
    if root is None:
        return folder
    link = workspace.source(f"{root}/.git")
    target = link.text.removeprefix("gitdir:").strip().replace("\\", "/") if link else ""
    main, is_work_tree, _ = target.rpartition("/.git/worktrees/")
    return paths.absolute(os.path.join(root, main)) if is_work_tree else root


def git_root(workspace: Workspace, folder: str) -> str | None:
    return next((each for each in paths.upwards(folder) if ".git" in workspace.files.entries(each)), None)
