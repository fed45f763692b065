"""Asks git, through argument lists."""

import os

from agentlint import UserError, paths


def command(folder: str, *arguments: str) -> list[str]:
    """A repository's own configuration could otherwise name a program for git to run, or have it fetch objects."""
    return ["git", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "-C", f"{folder}/", *arguments]


def run(folder: str, *arguments: str, stdin: bytes = b"") -> bytes:
    import subprocess

    try:
        done = subprocess.run(command(folder, *arguments), input=stdin, capture_output=True, check=False)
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
    while not os.path.lexists(f"{path}/.git"):
        if "/" not in path:
            return None
        path = paths.parent(path)
    return path


def tracked(folder: str, *names: str) -> list[str]:
    """The files in the index at or below a folder, relative to it. With names, only those."""
    return rows(folder, "--literal-pathspecs", "ls-files", "-z", "--", *names)


def is_tracked(path: str) -> bool:
    """False too where git is not installed or does not answer."""
    try:
        return root_of(path) is not None and bool(tracked(paths.parent(path), paths.name(path)))
    except UserError:
        return False
