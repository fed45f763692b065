"""Suppression comments that silence nothing. The engine runs these rules last, when it knows what each one silenced."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from agentlint.finding import Fix, Problem, code
from agentlint.rules import edits
from agentlint.rules.registry import WARNING, RuleGroup
from agentlint.source import Edit, Span
from agentlint.spelling import near_miss
from agentlint.syntax.suppression import Comment

rule = RuleGroup("suppressions")
UNUSED = "unused-suppression"


class Suppression(NamedTuple):
    comment: Comment
    idle: Collection[Span]
    """The names of rules that ran and had nothing to say there."""
    rule_ids: Collection[str]
    """Those of all rules."""


@rule("invalid-suppression", WARNING)
def invalid_suppression(suppression: Suppression) -> Iterator[Problem]:
    """A suppression comment is malformed, follows a value, or names no rule.

    The form is `# agentlint: ignore[rule-id]`, on a line of its own above the key. After a value it can become part of
    that value.
    """
    comment = suppression.comment
    if not comment.stands_alone:
        yield Problem(
            comment.span, "a suppression after a value silences nothing", "move it to a line of its own, above"
        )
    elif not comment.names:
        yield Problem(comment.span, "this comment silences nothing", "write `# agentlint: ignore[rule-id]`")
    else:
        for name in comment.names:
            if name.text not in suppression.rule_ids:
                meant = near_miss(name.text, suppression.rule_ids)
                remedy = f"did you mean {code(meant)}?" if meant else "use the id in the finding's brackets"
                yield Problem(name, f"{code(name.text)} is no rule, so this silences nothing", remedy)


@rule(UNUSED, WARNING, fixable=True)
def unused_suppression(suppression: Suppression) -> Iterator[Problem]:
    """A suppression comment names a rule that finds nothing in the next key.

    Left in place, it would hide the next real mistake there.
    """
    comment = suppression.comment
    source, line = comment.span.source, comment.span.line
    removal = Fix("remove the comment", (Edit(source.line(line).start, source.line(line + 1).start, ""),), safe=True)
    for name in suppression.idle:
        yield Problem(
            name,
            f"{code(name.text)} finds nothing in the next key, so this silences nothing",
            "remove it, or move it directly above the key",
            fix=removal if len(comment.names) == 1 else edits.remove_item(name, safe=True),
        )
