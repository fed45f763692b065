"""Imports in the prompts that have none."""

import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.claude import kinds
from agentlint.finding import Problem, code
from agentlint.project.document import Document
from agentlint.project.files import FILE
from agentlint.rules.registry import WARNING, RuleGroup
from agentlint.source import Span
from agentlint.syntax.markdown import Markdown

rule = RuleGroup("instructions")
_WORD = r"@((?:\$\{\w+\}/)?[\w./-]{1,300}\.\w+)(?P<line_end>[ \t]*\r?(?:\n|\Z))?"
_LEAD = r"(?:[-*+]|\d+\.)?(?:[^:.!?@]{1,60}:[*_]*)?"
"""A bullet and a label."""
_NOUNS = {kinds.AGENT: "an agent's prompt", kinds.OUTPUT_STYLE: "an output style", kinds.MEMORY: "a `MEMORY.md`"}


def _import_lines(document: Document) -> Iterator[Span]:
    """Each `@` word that names a file. In a sentence of a prompt, only one that stands for further instructions."""
    source, scope = document.source, document.scope
    body = Markdown(document.frontmatter.body if document.frontmatter else Span(source, 0, len(source.text)))
    for match in body.search("@", _WORD):
        before = body.before(match.start())
        fills_line = match["line_end"] is not None and re.fullmatch(_LEAD, before.strip())
        is_import = fills_line or document.kind is kinds.OUTPUT_STYLE or _is_relied_on(match[1], before)
        if is_import and not body.is_code(match.start()):
            path = re.sub(r"^\$\{\w+\}/", "", match[1])
            places = (paths.join(base, path) for base in (scope.root, paths.parent(document.path)))
            if any(paths.is_within(place, scope.root) and scope.files.kind(place) == FILE for place in places):
                yield Span(source, match.start(), match.end(1))


def _is_relied_on(path: str, before: str) -> bool:
    """Whether it is Markdown that does not arrive by itself, and that the model is not told to open."""
    is_sent_anyway = paths.name(path) in kinds.INSTRUCTIONS.anywhere or ".claude/rules/" in path
    is_to_open = re.search(r"(?i)\b(?:read|open|load|check|consult|review|update|edit|write|append|add)\b", before)
    return path.endswith(".md") and not before[-1:].strip() and not is_sent_anyway and not is_to_open


def _may_import(document: Document) -> bool:
    return "@" in document.source.text


@rule("import-not-supported", WARNING, when=_may_import)
def import_not_supported(document: Document) -> Iterator[Problem]:
    """An `@` import stands in an agent's prompt, an output style, a `MEMORY.md`, or a skill that an agent preloads.

    The model gets the line and not the file. Imports work in `CLAUDE.md`, `AGENTS.md` and rules, and in a skill that a
    user types.
    """
    span = next(_import_lines(document), None)
    if span and (noun := _NOUNS.get(document.kind) or _preloaded(document)):
        message = f"{noun} has no imports, so the model gets the words {code(span.text)} and not the file"
        yield Problem(span, message, "put the text here, or tell the model to read the file")


def _preloaded(skill: Document) -> str | None:
    from agentlint.claude.session.session import session_of

    session = session_of(skill.scope)
    for agent in session.agents.values():
        names = (name for node in agent.field("skills").strings for name in re.split(r"[,\s]+", str(node.text)))
        if any(name in session.preloadable and session.preloadable[name].document is skill for name in names):
            return f"a skill that {code(agent.id)} preloads"
    return None
