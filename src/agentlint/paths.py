"""Paths are absolute strings with `/` on every system and no slash at the end, so the POSIX root is ``."""

import os
import posixpath
from collections.abc import Callable, Container, Iterator

MAX_DEPTH = 100
"""Past so many folders, as a manifest may name, nothing is worked out or kept for each folder on the way."""
_USERS_FOLDERS = (".claude", ".codex", ".copilot", ".gemini")


def absolute(path: str) -> str:
    return os.path.abspath(path).replace(os.sep, "/").rstrip("/")


def on_disk(path: str) -> str:
    """Where a path ends after all its links, as the disk has them now."""
    return absolute(os.path.realpath(path))


def home() -> str:
    return absolute(os.path.expanduser("~"))


def above(folder: str, names: Container[str], home: str) -> str | None:
    """The next folder in which to look for context, given this one's names.

    None at the top: a git root, or a project in the home directory, of which `~/.claude` is no part.
    """
    outer, slash, name = folder.rpartition("/")
    is_top = ".git" in names or not slash or folder == home or (outer == home and name not in _USERS_FOLDERS)
    return None if is_top else outer


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def upwards(path: str) -> Iterator[str]:
    """The path and each folder above it, up to the disk's root."""
    yield path
    while "/" in path:
        yield (path := parent(path))


def down_to(path: str) -> list[str]:
    """The same, from the disk's root on."""
    return list(upwards(path))[::-1]


def name(path: str) -> str:
    return path.rpartition("/")[2]


def join(folder: str, relative: str) -> str:
    return posixpath.normpath(f"{folder}/{relative}").rstrip("/")


def is_within(path: str, folder: str) -> bool:
    """The POSIX root holds everything, Windows drives too."""
    return not folder or (path.startswith(folder) and path[len(folder) : len(folder) + 1] in ("", "/"))


def within_any(folders: Container[str]) -> Callable[[str], bool]:
    """A test for `is_within` against many paths at once, which remembers its answer for each folder."""
    answers: dict[str, bool] = {}

    def test(path: str) -> bool:
        passed = []
        while path not in folders and path not in answers and "/" in path:
            passed.append(path)
            path = parent(path)
        answer = path in folders or answers.get(path, False)
        for folder in passed[1:]:
            answers[folder] = answer
        return answer

    return test


def relative(path: str, folder: str) -> str:
    """The way from a folder to a path. On another Windows drive there is none, and the path stays whole."""
    if is_within(path, folder):
        return path[len(folder) :].lstrip("/") or "."
    return posixpath.relpath(f"/{path}", f"/{folder}") if path.partition("/")[0] == folder.partition("/")[0] else path


def stable_path(path: str, folder: str) -> str:
    """The way from a folder to a file, the same through whichever link the file was named."""
    real, real_folder = on_disk(path), on_disk(f"{folder}/")
    if is_within(real, real_folder) and os.path.exists(real):
        return relative(real, real_folder)
    return relative(path, folder)
