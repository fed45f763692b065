"""Files whose faults cost nothing, or may not. These findings stand in for the file's others."""

from collections.abc import Iterator

from agentlint.finding import Problem
from agentlint.project.document import Excuse
from agentlint.rules.registry import INFO, WARNING, RuleGroup

rule = RuleGroup("layout")
NEVER_EXCUSED = ("security", "policy")
"""The groups whose findings stand, whatever the file is for."""


@rule("file-set-aside", INFO)
def file_set_aside(excuse: Excuse) -> Iterator[Problem]:
    """A file is not in use, and nothing is lost by that.

    It is a copy of one that loads, a template, a note that a prompt reads by its path, or something that a list leaves
    out. Or it lies in an archive or among a test's fixtures: name that folder to have it checked. Only the `security`
    and `policy` rules report on such a file.
    """
    if excuse.is_certain:
        yield Problem(excuse.document.source.line(1), excuse.reason)


@rule("unloaded-file", WARNING)
def unloaded_file(excuse: Excuse) -> Iterator[Problem]:
    """A definition does not load, and its author may have meant that.

    Another of its name loads, a prompt names its path, or a list leaves it out. If nothing suggests a purpose, the
    finding is an error.
    """
    if not excuse.is_certain:
        yield Problem(excuse.document.source.line(1), excuse.reason, excuse.remedy)
