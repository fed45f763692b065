"""A repository as git sees it, at a commit or in the work tree. Nothing is written and nothing is fetched."""

import errno
import hashlib
import os
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import IO, NamedTuple, cast

from agentlint import paths
from agentlint.project import git
from agentlint.project.files import FILE, FOLDER, LINK, MAX_BYTES, TOO_LARGE, DiskFiles, Files, listings

LINK_MODE, RUN_MODE, SUBMODULE_MODE = "120000", "100755", "160000"
_MAX_LINKS = 40
_NOT_FETCHED = OSError(errno.ENOENT, "this partial clone has not fetched it")


class Store:
    """The objects of one repository. One git process hands over every file that is read."""

    def __init__(self, folder: str, cleanup: ExitStack) -> None:
        self.folder = folder
        self._cleanup = cleanup
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, id: str) -> bytes:
        if self._process is None:
            command, pipe = git.command(self.folder, "cat-file", "--batch"), subprocess.PIPE
            environment = git.environment(self.folder)
            started = subprocess.Popen(
                command, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, bufsize=0
            )
            self._process = self._cleanup.enter_context(started)
        questions, answers = cast("IO[bytes]", self._process.stdin), cast("IO[bytes]", self._process.stdout)
        questions.write(f"{id}\n".encode())
        answer = answers.readline().split()
        if len(answer) != 3:
            self._process = None  # Some versions of git end when they may not fetch.
            raise _NOT_FETCHED
        size = int(answer[2])
        pieces, left = [], size + 1
        while left and (piece := answers.read(min(left, MAX_BYTES))):
            left -= len(piece)
            if size <= MAX_BYTES:
                pieces.append(piece)
        if size > MAX_BYTES:
            raise TOO_LARGE
        return b"".join(pieces)[:-1]

    @cached_property
    def converts_line_ends(self) -> bool:
        """Whether files are checked out with CRLF that are committed without, as is usual on Windows."""
        return (
            git.run(self.folder, "config", "--type=bool-or-str", "--default=false", "core.autocrlf").strip() == b"true"
        )


class Blob(NamedTuple):
    mode: str
    id: str
    store: Store


class GitFiles(Files):
    """`stored` is read from git. `checked_out` is read from the disk, and maps to the index's version if it has one.

    What lies outside the repository is as on the disk.
    """

    def __init__(self, root: str, stored: Mapping[str, Blob], checked_out: Mapping[str, Blob | None]) -> None:
        super().__init__()
        self.root = root
        self.paths = [*stored, *checked_out]
        """Every file and link. One that is deleted in the work tree may be among them."""
        self._stored, self._checked_out, self._disk = stored, checked_out, DiskFiles()
        kinds = {LINK_MODE: LINK, SUBMODULE_MODE: FOLDER}
        entries = {path: kinds.get(blob.mode, FILE) for path, blob in stored.items()}
        self._stored_names = listings(entries | {f"{root}/.git": FOLDER})
        self._disk_names = listings(dict.fromkeys(checked_out, FILE))

    def _list(self, folder: str) -> Mapping[str, str]:
        real = self._real_folder(folder)
        if not paths.is_within(real, self.root):
            return self._disk.entries(real)
        names = self._disk_names.get(real)
        on_disk = {name: kind for name, kind in self._disk.entries(real).items() if name in names} if names else {}
        return {**self._stored_names.get(real, {}), **on_disk}

    def follow(self, link: str) -> str:
        done, *pending = link.split("/")
        followed = 0
        while pending:
            step = pending.pop(0)
            path = paths.parent(done) if step == ".." else done if step in ("", ".") else f"{done}/{step}"
            if path and not paths.is_within(path, self.root):
                done = self._disk.follow(path)
            elif (target := self._target(path)) is None:
                done = path
            elif (followed := followed + 1) > _MAX_LINKS:
                return link
            else:
                done, pending = "" if target.startswith("/") else done, target.split("/") + pending
        return done

    def _target(self, path: str) -> str | None:
        """None if it is no link."""
        with suppress(OSError):
            if path in self._stored and self._stored[path].mode == LINK_MODE:
                return os.fsdecode(self.read(path))
            if path in self._checked_out:
                return os.readlink(path).replace(os.sep, "/")
        return None

    def read(self, path: str) -> bytes:
        if blob := self._stored.get(path):
            return blob.store.read(blob.id)
        data = self._disk.read(path)
        indexed = self._checked_out.get(path)
        if (
            indexed
            and b"\r\n" in data
            and indexed.store.converts_line_ends
            and _id_of([data], len(data), indexed) != indexed.id
        ):
            return data.replace(b"\r\n", b"\n")
        return data

    def is_executable(self, path: str) -> bool:
        blob = self._stored.get(self.real(path))
        return os.name == "nt" or blob.mode == RUN_MODE if blob else self._disk.is_executable(path)

    def version(self, path: str) -> str:
        """What tells one content of a file from another, however large. It is git's own id."""
        if blob := self._stored.get(path):
            return blob.id
        indexed = self._checked_out.get(path)
        with suppress(OSError):
            if path in self._checked_out and self._disk.entry(path) == FILE:
                if (size := os.path.getsize(path)) <= MAX_BYTES:
                    return _id_of([data := self.read(path)], len(data), indexed)
                with open(path, "rb") as file:
                    return _id_of(iter(lambda: file.read(MAX_BYTES), b""), size, indexed)
        return path


def _id_of(pieces: Iterable[bytes], size: int, like: Blob | None) -> str:
    digest = hashlib.new("sha256" if like and len(like.id) == 64 else "sha1", b"blob %d\0" % size)
    for piece in pieces:
        digest.update(piece)
    return digest.hexdigest()
