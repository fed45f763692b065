"""Agents' memory files."""

from collections.abc import Iterator

from agentlint.claude import kinds
from agentlint.claude.memory.index import MAX_CHARACTERS, MAX_LINES, part_given
from agentlint.finding import Problem, count
from agentlint.project.document import Document
from agentlint.rules.registry import WARNING, RuleGroup

rule = RuleGroup("agents")


@rule("memory-too-long", WARNING, kinds=[kinds.MEMORY])
def memory_too_long(document: Document) -> Iterator[Problem]:
    """A `MEMORY.md` is longer than the 200 lines or 25,000 characters that its agent is given."""
    text = document.source.text
    given = part_given(text)
    if len(given) == len(text.strip()):
        return
    lines = given.count("\n") + 1
    extra = text.strip().count("\n") + 1 - lines
    limit = f"{MAX_LINES} lines" if lines == MAX_LINES else f"{MAX_CHARACTERS:,} characters"
    lost = f"the last {count(extra, 'line')}" if extra else "the rest"
    yield Problem(
        document.source.line(lines + 1 if extra else 1),
        f"the agent is given only the first {limit}, so it never sees {lost}",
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
