"""Findings in, text out. Users' text stays text in every format."""

import os
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from agentlint.finding import Finding, Severity
from agentlint.project import git, paths


class Report(NamedTuple):
    findings: Sequence[Finding]
    files: int

    def total(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)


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
    real = paths.absolute(os.path.realpath(path))
    root = git.root_of(paths.parent(path))
    real_root = paths.absolute(os.path.realpath(working if root is None else f"{root}/"))
    if paths.is_within(real, real_root) and os.path.exists(real):
        return paths.relative(real, real_root)
    return paths.relative(path, paths.absolute(working) if root is None else root)
