"""Writes to the disk, whole or not at all."""

import os
import stat
from contextlib import suppress

from agentlint import paths


def is_read_only(path: str) -> bool:
    """The superuser may write to anything, so the file's own bits count too."""
    try:
        return not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK))
    except OSError:
        return False


def replace(path: str, old: bytes, new: bytes) -> bool:
    """Gives a file, by its real path, new bytes with its old mode and owner. False if it no longer holds `old`."""
    draft = f"{paths.parent(path)}/.agentlint-{os.urandom(8).hex()}.tmp"
    try:
        status = os.lstat(path)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(new)
            file.flush()
            os.fsync(file.fileno())
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(draft, status.st_uid, status.st_gid)
        os.chmod(draft, stat.S_IMODE(status.st_mode))
        if not stat.S_ISREG(status.st_mode) or _read(path) != old:
            return False
        os.replace(draft, path)
        return True
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)


def create(path: str, data: bytes) -> None:
    """Raises FileExistsError if anything is there, even a link that leads nowhere."""
    os.makedirs(f"{paths.parent(path)}/", exist_ok=True)
    file = open(path, "xb")  # noqa: SIM115 - a failure to open must not remove what is there
    try:
        with file:
            file.write(data)
    except BaseException:
        os.unlink(path)
        raise


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()
