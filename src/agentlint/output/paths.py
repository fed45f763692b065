"""Paths as reports show them."""

import os
from functools import cache

from agentlint import paths
from agentlint.project import git


def shown_path(path: str) -> str:
    """Relative to the working directory."""
    return _relative(path, os.getcwd())


@cache
def _relative(path: str, folder: str) -> str:
    return paths.relative(path, paths.absolute(folder))


def repository_path(path: str) -> str:
    """Relative to the repository's root, with links resolved, as code hosts need it."""
    return _from_repository(path, os.getcwd())


@cache
def _from_repository(path: str, working: str) -> str:
    root = git.root_of(paths.parent(path))
    return paths.stable_path(path, paths.absolute(working) if root is None else _checkout_of(root))


_checkout_of = cache(git.checkout_of)
