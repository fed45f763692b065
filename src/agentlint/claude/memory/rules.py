"""Agents' memory files."""

from collections.abc import Iterator

from agentlint.claude import kinds
from agentlint.finding import Problem, count
from agentlint.project.document import Document
from agentlint.rules.registry import WARNING, RuleGroup

rule = RuleGroup("agents")
_LINES_READ = 200


@rule("memory-too-long", WARNING, kinds=[kinds.MEMORY])
def memory_too_long(document: Document) -> Iterator[Problem]:
    """A `MEMORY.md` is longer than the 200 lines that its agent is given."""
    if (extra := document.source.text.strip().count("\n") + 1 - _LINES_READ) > 0:
        message = (
            f"the agent is given only the first {_LINES_READ} lines, so it never sees the last {count(extra, 'line')}"
        )
        yield Problem(
            document.source.line(_LINES_READ + 1),
            message,
            "keep an index here, and move the details to files beside it",
        )


@rule("local-memory-committed", WARNING, kinds=[kinds.MEMORY])
def local_memory_committed(document: Document) -> Iterator[Problem]:
    """`.claude/agent-memory-local/` is tracked by git.

    That scope is for notes that stay on one machine. Use `memory: project` for notes to share.
    """
    if "/agent-memory-local/" in document.path and document.is_committed:
        remedy = "run `git rm -r --cached` on `.claude/agent-memory-local`, and add it to `.gitignore`"
        yield Problem(document.source.line(1), "this local memory is tracked by git, so everyone gets it", remedy)
