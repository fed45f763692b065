"""The two states of a repository that `diff` compares."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from agentlint import UserError, paths
from agentlint.finding import code
from agentlint.project import git
from agentlint.project.git_files import LINK_MODE, SUBMODULE_MODE, Blob, GitFiles, Store
from agentlint.project.workspace import Workspace


class States(NamedTuple):
    before: GitFiles
    after: GitFiles
    unread: dict[str, list[str]]
    """Each submodule that has moved from or to a commit that is not at hand, with the files that the other has."""


@contextmanager
def states(root: str, refs: Sequence[str]) -> Iterator[States]:
    """`root` is the real path of the work tree. `refs` mean what they mean to `git diff`."""
    old, new = _ends(root, refs)
    with ExitStack() as cleanup:
        before, after = _Contents(cleanup), _Contents(cleanup)
        before.add_tree(root, old)
        if new:
            after.add_tree(root, new)
        else:
            after.add_work_tree(root, before.submodules)
        unread = {}
        for path in sorted(before.missing | after.missing):
            inside = before.empty(path) + after.empty(path)
            if before.submodules.get(path) != after.submodules.get(path):
                unread[path] = inside
        past, present = before.files(root), after.files(root)
        if not new and (hidden := _newly_ignored(past, present)):
            after.checked_out |= dict.fromkeys(hidden)
            present = after.files(root)
        yield States(past, present, unread)


def _ends(root: str, refs: Sequence[str]) -> tuple[str, str | None]:
    """The ids of the two trees. None for the work tree."""
    if len(refs) > 2:
        raise UserError("`diff` takes at most two refs")
    if len(refs) == 2:
        return _required(root, refs[0], "tree"), _required(root, refs[1], "tree")
    ref = refs[0] if refs else "HEAD"
    old, dots, new = ref.partition("..." if "..." in ref else "..")
    if not dots:
        return _required(root, ref, "tree"), None
    old, new = (_required(root, end or "HEAD", "commit") for end in (old, new))
    if dots == "...":
        try:
            old = git.run(root, "merge-base", old, new).decode().strip()
        except UserError:
            raise UserError(f"{code(ref)} has no merge base; a shallow clone may have to fetch more history") from None
    return _required(root, old, "tree"), _required(root, new, "tree")


def _resolve(folder: str, ref: str, kind: str) -> str | None:
    """The ref goes through stdin, where nothing is an option."""
    try:
        question = os.fsencode(f"{ref}^{{{kind}}}\n")
        answer = git.run(folder, "cat-file", "--batch-check", stdin=question).split() if ref.isprintable() else []
    except UserError:
        git.run(folder, "rev-parse", "--git-dir")  # This raises again if the fault is not the ref's.
        return None
    return answer[0].decode() if len(answer) == 3 and answer[1] == kind.encode() else None


def _required(root: str, ref: str, kind: str) -> str:
    if id := _resolve(root, ref, kind):
        return id
    raise UserError(f"{code(ref)} is no commit in this repository; a shallow clone may have to fetch it")


class _Contents:
    """Gathers the files of one state, those of its submodules too."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self.stored: dict[str, Blob] = {}
        self.checked_out: dict[str, Blob | None] = {}
        self.submodules: dict[str, str] = {}
        self.missing: set[str] = set()

    def files(self, root: str) -> GitFiles:
        return GitFiles(root, self.stored, self.checked_out)

    def add_tree(self, folder: str, tree: str) -> None:
        store = Store(folder, self._cleanup)
        for row in git.rows(folder, "ls-tree", "-rz", "--full-tree", tree):
            about, _, relative = row.partition("\t")
            mode, _, id = about.split()
            self.stored[f"{folder}/{relative}"] = Blob(mode, id, store)
            if mode == SUBMODULE_MODE:
                self._add_submodule(f"{folder}/{relative}", id)

    def _add_submodule(self, path: str, commit: str) -> None:
        self.submodules[path] = commit
        if _is_checked_out(path) and (tree := _resolve(path, commit, "tree")):
            self.add_tree(path, tree)
        else:
            self.missing.add(path)

    def add_work_tree(self, folder: str, former: dict[str, str]) -> None:
        """Without what git ignores, such as `settings.local.json`: no commit has it, so it would always be new."""
        store = Store(folder, self._cleanup)
        for row in git.rows(folder, "ls-files", "-z", "--stage", "-t"):
            about, _, relative = row.partition("\t")
            tag, mode, id, _ = about.split()
            path, blob = f"{folder}/{relative}", Blob(mode, id, store)
            if mode == SUBMODULE_MODE:
                self.stored[path] = blob
                head = _resolve(path, "HEAD", "commit") if _is_checked_out(path) else None
                # After a pull, the folder may still hold the commit from before the change.
                if head and (head == id or head != former.get(path)):
                    self.submodules[path] = head
                    self.add_work_tree(path, former)
                else:
                    self._add_submodule(path, id)
            elif (tag == "S" and not os.path.lexists(path)) or (
                mode == LINK_MODE and os.name == "nt" and not os.path.islink(path)
            ):  # A sparse checkout leaves it out.
                self.stored[path] = blob
            else:
                self.checked_out[path] = blob
        for relative in git.rows(folder, "ls-files", "-z", "--others", "--exclude-standard"):
            if not relative.endswith("/"):  # That is another repository, which no commit of this one would hold.
                self.checked_out[f"{folder}/{relative}"] = None

    def empty(self, submodule: str) -> list[str]:
        """Takes the submodule's files out, and lists them."""
        inside = [path for path in (*self.stored, *self.checked_out) if path.startswith(f"{submodule}/")]
        for path in inside:
            self.stored.pop(path, None)
            self.checked_out.pop(path, None)
        return inside


def _is_checked_out(submodule: str) -> bool:
    return os.path.lexists(f"{submodule}/.git") and paths.on_disk(submodule) == submodule


def _newly_ignored(before: GitFiles, after: GitFiles) -> list[str]:
    """The untracked files that only the change's own `.gitignore` hides."""
    lists = (path for path in after.paths if path.endswith("/.gitignore"))
    if all(before.version(path) == after.version(path) for path in lists):
        return []
    rows = git.rows(after.root, "ls-files", "-z", "--others", "--ignored", "--exclude-per-directory=.gitignore")
    former = Workspace((), before)
    ignored = (f"{after.root}/{row}" for row in rows if not row.endswith("/"))
    return [path for path in ignored if not former.is_ignored(path)]
