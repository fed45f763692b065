"""Findings in, text out. Users' text stays text in every format."""

import os
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from agentlint import paths
from agentlint.finding import Finding, Severity
from agentlint.project import git

if TYPE_CHECKING:
    from agentlint.engine.baseline import Entry


class Report(NamedTuple):
    findings: Sequence[Finding]
    files: int
    hidden: int = 0
    """How many findings a baseline holds back."""
    stale: Sequence["Entry"] = ()
    fixed: int = 0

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
    from agentlint.engine.fingerprints import stable_path

    root = git.root_of(paths.parent(path))
    return stable_path(path, paths.absolute(working) if root is None else root)


def with_help(finding: Finding) -> str:
    """For a format that has one text for both."""
    return f"{finding.message}." + (f" Help: {finding.help}" if finding.help else "")
