"""The files of a git commit, read without touching the work tree."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import IO, cast

from agentlint import UserError, paths
from agentlint.finding import code
from agentlint.project import git
from agentlint.project.files import FILE, FOLDER, LINK, MAX_BYTES, TOO_LARGE, DiskFiles, Files, TrackedFiles, listings

_LINK_MODE, _RUN_MODE, _SUBMODULE_MODE = "120000", "100755", "160000"
_MAX_LINKS = 40


def work_tree(root: str) -> Files:
    """The disk without what git ignores, such as `settings.local.json`: no commit has it, so it would always be new."""
    return TrackedFiles(root, git.rows(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))


@contextmanager
def commit_files(root: str, ref: str) -> Iterator[Files]:
    """`root` is the real path of the work tree. One git process hands over every file that is read."""
    import subprocess

    command = git.command(root, "cat-file", "--batch")
    tree, pipe = _tree(root, ref), subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as git_process:
        questions, answers = cast("IO[bytes]", git_process.stdin), cast("IO[bytes]", git_process.stdout)
        yield _CommitFiles(root, tree, partial(_blob, questions, answers))


def _blob(questions: IO[bytes], answers: IO[bytes], id: str) -> bytes:
    questions.write(f"{id}\n".encode())
    questions.flush()
    answer = answers.readline().split()
    if len(answer) != 3:
        raise UserError("git lacks the old content of a file; a partial clone has to fetch it first")
    size = int(answer[2])
    if size > MAX_BYTES:
        for left in range(size + 1, 0, -MAX_BYTES):
            answers.read(min(left, MAX_BYTES))
        raise TOO_LARGE
    return answers.read(size + 1)[:-1]


class _CommitFiles(Files):
    """A repository as it was at a ref. What a commit does not hold, the outside and submodules, is as on the disk."""

    def __init__(self, root: str, tree: str, blob: Callable[[str], bytes]) -> None:
        super().__init__()
        self._root, self._blob, self._disk = root, blob, DiskFiles()
        self._modes: dict[str, str] = {}
        self._ids: dict[str, str] = {}
        for row in git.rows(root, "ls-tree", "-rz", tree):
            about, _, relative = row.partition("\t")
            path = f"{root}/{relative}"
            self._modes[path], _, self._ids[path] = about.split()
        kinds = {_LINK_MODE: LINK, _SUBMODULE_MODE: FOLDER}
        entries = {path: kinds.get(mode, FILE) for path, mode in self._modes.items()}
        self._folders = listings(entries | {f"{root}/.git": FOLDER})

    def _list(self, folder: str) -> Mapping[str, str]:
        real = self._real_folder(folder)
        if real in self._folders and paths.is_within(real, self._root):
            return self._folders[real]
        return self._disk.entries(real) if self._is_on_disk(real) else {}

    def _is_on_disk(self, path: str) -> bool:
        if not paths.is_within(path, self._root):
            return True
        while path not in self._modes and path not in self._folders:
            path = paths.parent(path)
        return self._modes.get(path) == _SUBMODULE_MODE

    def follow(self, link: str) -> str:
        done, *pending = link.split("/")
        followed = 0
        while pending:
            step = pending.pop(0)
            path = paths.parent(done) if step == ".." else done if step in ("", ".") else f"{done}/{step}"
            if self._modes.get(path) != _LINK_MODE:
                done = self._disk.follow(path) if path and self._is_on_disk(path) else path
            elif (followed := followed + 1) > _MAX_LINKS:
                return link
            else:
                target = os.fsdecode(self.read(path))
                done, pending = "" if target.startswith("/") else done, target.split("/") + pending
        return done

    def read(self, path: str) -> bytes:
        return self._blob(self._ids[path]) if path in self._ids else self._disk.read(path)

    def is_executable(self, path: str) -> bool:
        mode = self._modes.get(self.real(path))
        return os.name == "nt" or mode == _RUN_MODE if mode else self._disk.is_executable(path)


def _tree(root: str, ref: str) -> str:
    """The ref goes through stdin, where nothing is an option."""
    question = os.fsencode(f"{ref}^{{tree}}\n")
    answer = git.run(root, "cat-file", "--batch-check", stdin=question).split() if ref.isprintable() else []
    if len(answer) != 3 or answer[1] != b"tree":
        raise UserError(f"{code(ref)} is no commit in this repository; a shallow clone may have to fetch it")
    return answer[0].decode()
