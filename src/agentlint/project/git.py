"""Asks git, through argument lists."""

import os

from agentlint import UserError, paths

# git sets these for its hooks. They tie every command to one repository, and make the current folder its top.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_INDEX_FILE")


def command(folder: str, *arguments: str) -> list[str]:
    """A repository's own configuration could otherwise name a program for git to run, or have it fetch objects."""
    return ["git", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "-C", f"{folder}/", *arguments]


def environment(folder: str) -> dict[str, str]:
    """In which git finds the folder's own repository. A commit hook's index stays, for the hook's repository."""
    variables = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    index, own = os.environ.get("GIT_INDEX_FILE"), root_of(paths.absolute("."))
    if index and own is not None and root_of(paths.on_disk(f"{folder}/")) == own:
        variables["GIT_INDEX_FILE"] = os.path.join(f"{own}/", index)
    return variables


def run(folder: str, *arguments: str, stdin: bytes = b"") -> bytes:
    import subprocess

    try:
        done = subprocess.run(
            command(folder, *arguments), input=stdin, capture_output=True, check=False, env=environment(folder)
        )
    except OSError as error:
        raise UserError(f"git cannot be run: {error.strerror}") from error
    if done.returncode:
        raise UserError(f"git: {os.fsdecode(done.stderr).strip().removeprefix('fatal: ')}")
    return done.stdout


def rows(folder: str, *arguments: str) -> list[str]:
    """What a command with `-z` lists."""
    return os.fsdecode(run(folder, *arguments)).split("\0")[:-1]


def root_of(path: str) -> str | None:
    """The top of the work tree that holds a path."""
    return next((folder for folder in paths.upwards(path) if os.path.lexists(f"{folder}/.git")), None)


def checkout_of(root: str) -> str:
    """The top of what was checked out: for a submodule, the repository that lists it."""
    while root and (outer := root_of(paths.parent(root))) is not None:
        if paths.relative(root, outer) not in _submodules(outer):
            break
        root = outer
    return root


def _submodules(root: str) -> list[str]:
    if not os.path.isfile(f"{root}/.gitmodules"):
        return []
    try:
        found = rows(root, "config", "--null", "--file", ".gitmodules", "--get-regexp", r"^submodule\..*\.path$")
    except UserError:  # It lists none, or git is not installed.
        return []
    return [row.partition("\n")[2] for row in found]


def tracked(folder: str, *names: str) -> list[str]:
    """The files in the index at or below a folder, relative to it. With names, only those."""
    return rows(folder, "--literal-pathspecs", "ls-files", "-z", "--", *names)


def is_tracked(path: str) -> bool:
    """False too where git is not installed or does not answer."""
    try:
        return root_of(path) is not None and bool(tracked(paths.parent(path), paths.name(path)))
    except UserError:
        return False
