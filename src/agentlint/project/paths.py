"""Paths are absolute strings with `/` on every system and no slash at the end, so the POSIX root is ``."""

import os
import posixpath


def absolute(path: str) -> str:
    return os.path.abspath(path).replace(os.sep, "/").rstrip("/")


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name(path: str) -> str:
    return path.rpartition("/")[2]


def join(folder: str, relative: str) -> str:
    return posixpath.normpath(f"{folder}/{relative}").rstrip("/")


def is_within(path: str, folder: str) -> bool:
    return path.startswith(folder) and path[len(folder) : len(folder) + 1] in ("", "/")


def relative(path: str, folder: str) -> str:
    """The way from a folder to a path. On another Windows drive there is none, and the path stays whole."""
    if is_within(path, folder):
        return path[len(folder) + 1 :] or "."
    return posixpath.relpath(f"/{path}", f"/{folder}") if path.partition("/")[0] == folder.partition("/")[0] else path
