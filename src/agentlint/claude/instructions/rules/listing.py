"""Skills that the listing's budget cuts to their names."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from agentlint.claude import kinds
from agentlint.finding import Problem, code, count, series
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.rules.registry import WARNING, RuleGroup

if TYPE_CHECKING:
    from agentlint.claude.instructions.skill_listing import SkillListing

rule = RuleGroup("instructions")
_USUAL_ROOM = 23_000
"""A little less than the usual budget leaves beside Claude Code's own entries."""
_BUDGET_WORDS = ("model", "MODEL", "skillListing", "_BUDGET", "_1M_")


@kept
def _overflowing(scope: Scope) -> "tuple[Document, SkillListing] | None":
    """The scope's first skill that loses its text, and the listing."""
    if scope.is_collection or scope.host.name != "claude" or not _may_be_near_budget(scope):
        return None
    from agentlint.claude.instructions.limits import Limits
    from agentlint.claude.instructions.skill_listing import SkillListing
    from agentlint.claude.session.session import session_of

    session = session_of(scope)
    listing = SkillListing(session, Limits(session.settings))
    own = (entry.document for entry in listing.cut if entry.document and entry.document.scope is scope)
    first = next((document for document in own if document.kind is not kinds.WORKFLOW), None)
    return (first, listing) if first else None


def _may_be_near_budget(scope: Scope) -> bool:
    """An entry is hardly wider than its header is long, or else than the first line that stands in for one."""
    from agentlint.claude.settings.merged import merged_settings

    texts = (file.document.source.text for file in merged_settings(scope).files)
    if scope.workspace.session_folder is not None or any(word in text for text in texts for word in _BUDGET_WORDS):
        return True
    heads = (document.source.data[:8000].partition(b"\n---")[0] for document in scope.of(kinds.SKILL, kinds.COMMAND))
    sizes = (len(head) + 3 * head.count(b"<") + 3 * head.count(b">") if b"---" in head[:6] else 0 for head in heads)
    return sum(size + 300 for size in sizes) + 1600 * len(scope.of(kinds.WORKFLOW)) > _USUAL_ROOM


def _is_first_cut(document: Document) -> bool:
    found = _overflowing(document.scope)
    return found is not None and found[0].path == document.path


@rule("skill-listing-over-budget", WARNING, when=_is_first_cut)
def skill_listing_over_budget(document: Document) -> Iterator[Problem]:
    """The descriptions of a project's or a plugin's skills and commands do not fit the listing's budget.

    The model then gets some as bare names, and cannot tell when to use them. The usual budget is 30,000 columns, of
    which Claude Code's own skills take 6,448. Earlier models have 8,000. `agentlint context` shows each entry's size.
    """
    if found := _overflowing(document.scope):
        listing = found[1]
        names = [code(entry.name) for entry in listing.cut if entry.document]
        message = (
            f"the skill listing needs {listing.wanted_width:,} columns and has {listing.budget:,}, "
            f"so the model sees only the name of {count(len(names), 'skill')}: {series(names, limit=3)}"
        )
        field = document.root["description"]
        remedy = "shorten descriptions, or set `disable-model-invocation` on the skills that only people run"
        yield Problem(field.key_span if field else document.source.first_line, message, remedy)
