"""Turns the model's defects into problems."""

from collections.abc import Iterator

from agentlint.claude import hooks
from agentlint.claude.hooks.defects import Cause
from agentlint.finding import Problem
from agentlint.rules import edits
from agentlint.rules.registry import RuleGroup

rule = RuleGroup("hooks")


def report(
    subject: hooks.HookOwner | hooks.Section | hooks.MatcherGroup | hooks.Handler, cause: Cause
) -> Iterator[Problem]:
    """No fix is safe, since each makes a hook start to run or to block."""
    for defect in subject.defects:
        if defect.cause is cause:
            fix = edits.respell(defect.span, defect.span.text, defect.meant) if defect.meant else None
            yield Problem(defect.span, defect.message, defect.help, fix=fix)
