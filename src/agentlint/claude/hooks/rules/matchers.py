"""Which calls and events a hook is chosen for: its `matcher` and its `if`."""

from collections.abc import Iterator

from agentlint.claude.hooks import Handler, MatcherGroup
from agentlint.claude.hooks.defects import Cause
from agentlint.claude.hooks.rules.defects import report, rule
from agentlint.finding import Problem, code
from agentlint.rules.registry import ERROR, INFO, WARNING


@rule("invalid-matcher", ERROR)
def invalid_matcher(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher is not a valid JavaScript regular expression.

    Anything but plain names is read as one. A glob such as `*.py`, or Python's `(?i)`, is invalid and matches nothing,
    with no warning.
    """
    return report(group, Cause.INVALID_REGEX)


@rule("matcher-is-permission-rule", ERROR)
def matcher_is_permission_rule(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher names a command or a path, as in `Bash(git *)`.

    It is compared with the tool's name alone. Such a rule belongs in the handler's `if`.
    """
    return report(group, Cause.RULE_AS_MATCHER)


@rule("matcher-unknown-tool", ERROR, fixable=True)
def matcher_unknown_tool(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher, or one of its alternatives, can match no tool.

    Names are case-sensitive and compared whole, so `bash` and `mcp__notes` match nothing. One special character makes
    the whole matcher a regular expression, in which commas and blanks are literal.
    """
    return report(group, Cause.NO_SUCH_TOOL)


@rule("matcher-unknown-value", ERROR, fixable=True)
def matcher_unknown_value(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher names something that its event never carries.

    Each event compares its own field: `SessionStart` how the session began, `SubagentStop` the agent's name, which for
    a plugin's agent is `plugin:name`.
    """
    return report(group, Cause.NO_SUCH_VALUE)


@rule("matcher-unfamiliar-name", WARNING, fixable=True)
def matcher_unfamiliar_name(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher names a tool that agentlint does not know, or nearly names one of your agents or servers.

    The hook never runs, unless the name is new or comes from a user's own configuration.
    """
    return report(group, Cause.UNFAMILIAR_NAME)


@rule("matcher-idle-name", INFO)
def matcher_idle_name(group: MatcherGroup) -> Iterator[Problem]:
    """One name in a matcher is retired or another product's, such as `MultiEdit`.

    The other names still match.
    """
    return (problem._replace(fix=None) for problem in report(group, Cause.IDLE_NAME))


@rule("matcher-server-unscoped", ERROR, fixable=True)
def matcher_server_unscoped(group: MatcherGroup) -> Iterator[Problem]:
    """A plugin's matcher names the plugin's own server without its prefix.

    The tools of such a server are called `mcp__plugin_PLUGIN_SERVER__TOOL`.
    """
    return report(group, Cause.SERVER)


@rule("matcher-ignored", ERROR)
def matcher_ignored(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher stands on an event that has none, such as `Stop` or `UserPromptSubmit`.

    The hook runs every time.
    """
    return report(group, Cause.MATCHER_IGNORED)


@rule("matcher-too-wide", ERROR)
def matcher_too_wide(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher has an empty alternative, as `||` makes, or is a list in square brackets.

    As a regular expression it matches all or nearly all tools.
    """
    return report(group, Cause.TOO_WIDE)


@rule("matcher-glob", WARNING)
def matcher_glob(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher is written as a glob, such as `mcp__notes__*`.

    The star repeats the character before it. The pattern matches only because it is unanchored, and it matches more
    than it says.
    """
    return report(group, Cause.GLOB)


@rule("hook-if-never-true", ERROR)
def hook_if_never_true(handler: Handler) -> Iterator[Problem]:
    """A handler's `if` can never be true.

    It takes exactly one permission rule, with no operators. On an event that is not about a tool, a handler that has
    one never runs.
    """
    return report(handler, Cause.CONDITION)


@rule("hook-if-skips-tool", WARNING)
def hook_if_skips_tool(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher names `Edit` and `Write`, and every handler's `if` names only one of them.

    Unlike a permission rule, `Edit(*.py)` in `if` does not cover Write.
    """
    conditions = [handler.node["if"] for handler in group.handlers]
    named = {(node.text or "").partition("(")[0] for node in conditions}
    if named in ({"Edit"}, {"Write"}) and {"Edit", "Write"} <= set(group.matcher.alternatives):
        [other] = {"Edit", "Write"} - named
        siblings = (handler.node["if"].text or "" for each in group.section.groups[:100] for handler in each.handlers)
        if not any(text.startswith(other) for text in siblings) and not group.handlers[0].obstacles:
            message = f"{code(conditions[0].value)} does not cover `{other}`, so this handler skips those calls"
            yield Problem(conditions[0].span, message, f"add a second handler with `{other}(...)`")
