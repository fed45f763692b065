"""Mistakes in a matcher as a whole."""

import re
from collections.abc import Iterator

from agentlint.claude.hooks import tool_matching
from agentlint.claude.hooks.matcher import Form
from agentlint.claude.hooks.rules.declaring import finds, hook_rule
from agentlint.claude.hooks.rules.placement import SECTION_RULES
from agentlint.claude.hooks.section import MatcherGroup
from agentlint.finding import Problem, code
from agentlint.rules.registry import ERROR
from agentlint.spelling import fold


def narrows(group: MatcherGroup) -> bool:
    """Whether it has a matcher that is worth judging."""
    has_matcher = group.matcher.form is not Form.EVERYTHING
    return has_matcher and bool(group.handlers) and not finds(SECTION_RULES, group.section)


def is_compared_with_names(group: MatcherGroup) -> bool:
    return narrows(group) and group.section.event.compared not in ("", "nothing", "file")


@hook_rule("matcher-ignored", ERROR, when=narrows)
def matcher_ignored(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher stands on an event that has none, such as `Stop` or `UserPromptSubmit`.

    The hook runs every time.
    """
    event, matcher = group.section.event, group.matcher
    if event.compared != "nothing" or matcher.matches("") or fold(matcher.text) in (fold(event.name), "all", "always"):
        return
    message = f"`{event.name}` ignores its matcher, so these hooks run every time"
    yield Problem(group.node["matcher"].span, message, "remove it, and test the input in the hook itself")


@hook_rule("invalid-matcher", ERROR, stops=True, when=is_compared_with_names)
def invalid_matcher(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher is not a valid JavaScript regular expression.

    Anything but plain names is read as one. A glob such as `*.py`, or Python's `(?i)`, is invalid and matches nothing,
    with no warning.
    """
    text = group.matcher.text
    if not group.matcher.is_invalid:
        return
    if text.startswith(("(?i)", "(?P")):
        remedy = "JavaScript writes `(?i:bash)` and `(?<name>Bash)`"
    elif re.search(r"\w\(|\*\.\w", text):
        remedy = tool_matching.USE_IF
    else:
        remedy = "write `.*` for any text, or `*` alone for everything"
    message = f"{code(text)} is not a valid JavaScript regular expression, so these hooks never run"
    yield Problem(group.node["matcher"].span, message, remedy)


@hook_rule("matcher-too-wide", ERROR, when=is_compared_with_names, unless=[invalid_matcher])
def matcher_too_wide(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher has an empty alternative, as `||` makes, or is a list in square brackets.

    As a regular expression it matches all or nearly all tools.
    """
    matcher, span = group.matcher, group.node["matcher"].span
    is_bracketed = group.section.event.compared == "tool" and re.fullmatch(r"\[[^\]]*\]", matcher.text)
    if matcher.form is Form.REGEX and "" in matcher.alternatives:
        message = "an empty alternative matches everything, so these hooks run every time"
        yield Problem(span, message, "write names with one `|` between them")
    elif is_bracketed and (listed := tool_matching.tools_in(matcher.text)):
        message = "square brackets match any one letter, so these hooks run for nearly every tool"
        yield Problem(span, message, f"write {code('|'.join(listed))}")


def is_own_stop(group: MatcherGroup) -> bool:
    return group.section.event.name == "SubagentStop" and group.owner.in_subagent


def has_no_name(group: MatcherGroup) -> bool:
    return not group.matcher.text.strip(" ,|")


@hook_rule("stop-matcher-never-matches", ERROR, stops=True, when=narrows, unless=[invalid_matcher])
def stop_matcher_never_matches(group: MatcherGroup) -> Iterator[Problem]:
    """An agent's `Stop` hook has a matcher that is not the agent's name.

    `Stop` ignores its matcher, but in a subagent it becomes `SubagentStop`, which does not. With tool names there, the
    hook never runs.
    """
    agent = group.owner.agent
    if agent and is_own_stop(group) and not has_no_name(group) and group.matcher.matches(agent.name) is False:
        reason = f"in a subagent this is `SubagentStop`, whose matcher is compared with {code(agent.name)}"
        yield Problem(group.node["matcher"].span, f"{reason}, so these hooks never run", "remove the matcher")


WHOLE_MATCHER_RULES = (matcher_ignored, invalid_matcher, matcher_too_wide, stop_matcher_never_matches)
