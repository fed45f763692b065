"""Tells most unrelated files at a glance. It runs after each of Claude's edits, so it imports none of the engine."""

import os
import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.hosts import HOSTS, KINDS
from agentlint.project import git

_PLACES = [(kind, place) for kind in KINDS.values() for place in (*kind.in_project, *kind.in_plugin)]
_OWN_NAMES = tuple(name for host in HOSTS for name in host.markers if name.startswith("."))
_COMPONENT_FOLDERS = {place.partition("/")[0] for _, place in _PLACES if "/" in place}
_FILE_NAMES = (
    *(place.lstrip(".") for _, place in _PLACES if "/" not in place),
    *(name for kind in KINDS.values() for name in kind.anywhere),
)
_LOWER_CASE_NAMES = tuple(name.lower() for kind in KINDS.values() if kind.may_import for name in kind.anywhere)
_NAMING_FOLDERS = {paths.parent(place) for kind, place in _PLACES if kind.may_name_scripts}
_HEAD = 64 * 1024


def may_matter(path: str) -> bool:
    """Whether a file may be a definition, or one that a hook or a manifest names. It errs towards yes."""
    root = git.root_of(path) or ""
    *folders, name = paths.relative(path, root).split("/")
    if any(part.startswith(_OWN_NAMES) for part in (paths.name(root), *folders, name)) or name.endswith(_FILE_NAMES):
        return True
    if name.lower().endswith((".md", ".json", ".js")) and any(folder in _COMPONENT_FOLDERS for folder in folders):
        return True
    if name.lower().endswith(_LOWER_CASE_NAMES):
        return True
    if name.endswith(".md") and (b"description:" in _head(path) or may_hold_import(_head(path))):
        return True
    folder = path
    while folder != root and "/" in folder:
        folder = paths.parent(folder)
        if any(os.fsencode(name) in text for text in _naming_texts(folder)):
            return True
    return False


def may_hold_import(data: bytes) -> bool:
    return bool(re.search(rb"(?<!\w)@[\w./-]{0,200}\.md", data))


def _naming_texts(folder: str) -> Iterator[bytes]:
    """The JSON files and the headers in which hooks and manifests usually stand."""
    if folder == paths.home():
        return
    for relative in _NAMING_FOLDERS:
        try:
            names = os.listdir(f"{folder}/{relative}")
        except (OSError, ValueError):
            continue
        for name in names:
            if name.endswith((".json", ".md")):
                yield _head(f"{folder}/{relative}/{name}").partition(b"\n---")[0]


def _head(path: str) -> bytes:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return b""
    with open(path, "rb") as file:
        return file.read(_HEAD)
