"""Every question about files goes through Files, so that a git ref or an unsaved buffer can stand in for the disk."""

import errno
import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cache

from agentlint import paths
from agentlint.spelling import near_miss

FILE, FOLDER, LINK, SPECIAL = "file", "folder", "link", "special"
MAX_BYTES = 8 * 1024 * 1024
_MAX_PATH = 4096
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)  # A pipe would hold up the run.
_NO_FOLDER = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG, errno.EINVAL)
TOO_LARGE = OSError(errno.EFBIG, "the file is over agentlint's limit of 8 MiB")


class Files(ABC):
    """A snapshot: listings are kept, so make a new one after anything is written."""

    def __init__(self) -> None:
        self.entries = cache(self._list)
        """Maps each name in a folder to FILE, FOLDER, LINK or SPECIAL. Empty if the folder cannot be listed."""
        self._real_folder = cache(self.real)

    @abstractmethod
    def _list(self, folder: str) -> Mapping[str, str]: ...

    @abstractmethod
    def follow(self, link: str) -> str:
        """Where a path ends, after all its links. Empty for one that no system can have."""

    @abstractmethod
    def read(self, path: str) -> bytes:
        """The bytes of a regular file, given by its real path. Raises OSError, with EFBIG past MAX_BYTES."""

    @abstractmethod
    def is_executable(self, path: str) -> bool: ...

    def listing_error(self, folder: str) -> str | None:
        """Why a folder that exists cannot be listed."""
        return None

    def version(self, path: str) -> str:
        """What stands for the content of a file that cannot be read. Only git knows more of it than its path."""
        return path

    def real(self, path: str) -> str:
        """The path with every link resolved."""
        folder, slash, name = path.rpartition("/")
        if not slash:  # The root, or a drive.
            return path
        if folder.count("/") > paths.MAX_DEPTH:
            return self.follow(path)
        folder = self._real_folder(folder)
        return self.follow(f"{folder}/{name}") if self.entries(folder).get(name) == LINK else f"{folder}/{name}"

    def entry(self, path: str) -> str | None:
        """What the path itself is. Letter case counts on every system, so that all get one verdict."""
        folder, _, name = path.rpartition("/")
        return self.entries(folder).get(name)

    def kind(self, path: str) -> str | None:
        """What the path leads to: FILE, FOLDER, SPECIAL, or None for nothing or a dangling link."""
        kind = self.entry(path)
        if kind == LINK:
            kind = self.entry(self.real(path))
        return None if kind == LINK else kind

    def meant_name(self, missing: str) -> str | None:
        """The name beside a missing path that it nearly has."""
        return near_miss(paths.name(missing), self.entries(paths.parent(missing)))


class DiskFiles(Files):
    def __init__(self) -> None:
        super().__init__()
        self._listing_errors: dict[str, str] = {}

    def listing_error(self, folder: str) -> str | None:
        return None if self.entries(folder) else self._listing_errors.get(folder)

    def _list(self, folder: str) -> Mapping[str, str]:
        try:
            with os.scandir(f"{folder}/") as found:
                return {entry.name: _kind_of(entry) for entry in found}
        except OSError as error:
            if error.errno not in _NO_FOLDER:
                self._listing_errors[folder] = str(error.strerror)
        except ValueError:  # A path from a manifest may hold a NUL.
            pass
        return {}

    def follow(self, link: str) -> str:
        try:
            return paths.on_disk(link) if len(link) < _MAX_PATH else ""
        except ValueError:
            return ""

    def read(self, path: str) -> bytes:
        descriptor = os.open(path, _READING)  # Half the system calls of `open`.
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise OSError(errno.EINVAL, "this is not a regular file", path)
            if status.st_size > MAX_BYTES:
                raise TOO_LARGE
            return os.read(descriptor, status.st_size)
        finally:
            os.close(descriptor)

    def is_executable(self, path: str) -> bool:
        return os.name == "nt" or bool(os.stat(path).st_mode & 0o100)


def _kind_of(entry: os.DirEntry[str]) -> str:
    if entry.is_symlink():
        return LINK
    if entry.is_file():
        return FILE
    return FOLDER if entry.is_dir() else SPECIAL


class TrackedFiles(DiskFiles):
    """The disk, without the files that git does not track."""

    def __init__(self, root: str, tracked: list[str]) -> None:
        super().__init__()
        self._root = root
        self._names = listings({f"{root}/{path}": FILE for path in tracked})

    def _list(self, folder: str) -> Mapping[str, str]:
        found, real = super()._list(folder), self._real_folder(folder)
        if not paths.is_within(real, self._root) or (real != self._root and real not in self._names):
            return found  # Outside the repository, or in a submodule.
        tracked = self._names.get(real, {})
        return {name: kind for name, kind in found.items() if name in tracked or name == ".git"}


class OverlayFiles(Files):
    """Other files, with some contents replaced or added in memory."""

    def __init__(self, base: Files, contents: Mapping[str, bytes]) -> None:
        super().__init__()
        self._base = base
        self._contents = {base.real(path): data for path, data in contents.items()}
        self._added = listings(dict.fromkeys(self._contents, FILE))

    def _list(self, folder: str) -> Mapping[str, str]:
        added = self._added.get(self._base.real(folder))
        return {**added, **self._base.entries(folder)} if added else self._base.entries(folder)

    def listing_error(self, folder: str) -> str | None:
        return self._base.listing_error(folder)

    def follow(self, link: str) -> str:
        return self._base.follow(link)

    def read(self, path: str) -> bytes:
        if len(self._contents.get(path, b"")) > MAX_BYTES:
            raise TOO_LARGE
        return self._contents[path] if path in self._contents else self._base.read(path)

    def is_executable(self, path: str) -> bool:
        return self._base.kind(path) != FILE or self._base.is_executable(path)


def listings(kinds: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """The entries of every folder on the way to the given paths."""
    folders: dict[str, dict[str, str]] = {}
    for path, kind in kinds.items():
        while "/" in path:
            path, _, name = path.rpartition("/")
            is_known = path in folders
            folders.setdefault(path, {})[name], kind = kind, FOLDER
            if is_known:
                break
    return folders
