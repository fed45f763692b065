"""The names in a matcher: those that match nothing, and those that match only by luck."""

import re
from collections.abc import Iterator

from agentlint.claude import tools
from agentlint.claude.hooks import matching
from agentlint.claude.hooks.dead_parts import DeadPart, DeadPartKind
from agentlint.claude.hooks.matcher import Form
from agentlint.claude.hooks.rules.declaring import finds, hook_rule, problem_class, replacement, rule
from agentlint.claude.hooks.rules.matchers import (
    WHOLE_MATCHER_RULES,
    has_no_name,
    is_compared_with_names,
    is_own_stop,
    narrows,
)
from agentlint.claude.hooks.section import MatcherGroup, Section
from agentlint.claude.hooks.tool_matching import matched
from agentlint.finding import Problem, code, series
from agentlint.keeping import kept
from agentlint.rules.registry import ERROR, INFO, WARNING


@kept
def _dead_parts(group: MatcherGroup) -> dict[DeadPartKind, list[Problem]]:
    """At most one problem of each kind: three lower-case names are one mistake."""
    if not narrows(group) or finds(WHOLE_MATCHER_RULES, group):
        return {}
    if has_no_name(group) and is_compared_with_names(group):
        message = "this matcher holds no name, so these hooks never run"
        return {
            DeadPartKind.NO_SUCH_VALUE: [
                Problem(group.node["matcher"].span, message, "leave it out to match everything")
            ]
        }
    parts = [] if is_own_stop(group) else matching.judge_parts(group)
    found: dict[DeadPartKind, list[Problem]] = {}
    is_total = all(parts)
    for part in filter(None, parts):
        is_idle = part.is_idle and (not is_total or repr(group.node["hooks"].value) in _live_handlers(group.section))
        kind = DeadPartKind.IDLE_NAME if is_idle else part.kind
        if kind not in found:
            found[kind] = [_worded(group, part._replace(kind=kind), is_total=is_total)]
    return found


@kept
def _live_handlers(section: Section) -> set[str]:
    """Groups with the same handlers are like the parts of one matcher."""
    return {repr(group.node["hooks"].value) for group in section.groups if not any(matching.judge_parts(group))}


def _worded(group: MatcherGroup, part: DeadPart, *, is_total: bool) -> Problem:
    is_sure = part.kind is not DeadPartKind.UNFAMILIAR_NAME
    if is_total:
        effect = "these hooks never run" if is_sure else "these hooks may never run"
    else:
        effect = f"this part of the matcher {'matches' if is_sure else 'may match'} nothing"
    span = group.node["matcher"].extent.find(part.text)
    fix = replacement(span, part.meant) if span.text == part.text and part.kind is not DeadPartKind.IDLE_NAME else None
    return problem_class(is_total=is_total)(span, f"{part.reason}, so {effect}", part.help, fix=fix)


@hook_rule("matcher-is-permission-rule", ERROR, stops=True, when=_dead_parts)
def matcher_is_permission_rule(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher names a command or a path, as in `Bash(git *)`.

    It is compared with the tool's name alone. Such a rule belongs in the handler's `if`.
    """
    yield from _dead_parts(group).get(DeadPartKind.PERMISSION_RULE, ())


@hook_rule("matcher-unknown-tool", ERROR, fixable=True, stops=True, when=_dead_parts)
def matcher_unknown_tool(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher, or one of its alternatives, can match no tool.

    Names are case-sensitive and compared whole, so `bash` and `mcp__notes` match nothing. One special character makes
    the whole matcher a regular expression, in which commas and blanks are literal.
    """
    yield from _dead_parts(group).get(DeadPartKind.NO_SUCH_TOOL, ())


@hook_rule("matcher-unknown-value", ERROR, fixable=True, stops=True, when=_dead_parts)
def matcher_unknown_value(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher names something that its event never carries.

    Each event compares its own field: `SessionStart` how the session began, `SubagentStop` the agent's name, which for
    a plugin's agent is `plugin:name`.
    """
    yield from _dead_parts(group).get(DeadPartKind.NO_SUCH_VALUE, ())


@hook_rule("matcher-server-unscoped", ERROR, fixable=True, stops=True, when=_dead_parts)
def matcher_server_unscoped(group: MatcherGroup) -> Iterator[Problem]:
    """A plugin's matcher names the plugin's own server without its prefix.

    The tools of such a server are called `mcp__plugin_PLUGIN_SERVER__TOOL`.
    """
    yield from _dead_parts(group).get(DeadPartKind.UNSCOPED_SERVER, ())


@hook_rule("matcher-unfamiliar-name", WARNING, fixable=True, when=_dead_parts)
def matcher_unfamiliar_name(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher names a tool that agentlint does not know, or nearly names one of your agents or servers.

    The hook never runs, unless the name is new or comes from a user's own configuration.
    """
    yield from _dead_parts(group).get(DeadPartKind.UNFAMILIAR_NAME, ())


@hook_rule("matcher-idle-name", INFO, when=_dead_parts)
def matcher_idle_name(group: MatcherGroup) -> Iterator[Problem]:
    """One name in a matcher is retired or another product's, such as `MultiEdit`.

    The other names still match, or a group beside it runs the same handlers.
    """
    yield from _dead_parts(group).get(DeadPartKind.IDLE_NAME, ())


def _names_real_tools(group: MatcherGroup) -> bool:
    is_on_tools = group.section.event.compared == "tool" and narrows(group)
    return is_on_tools and not _dead_parts(group) and not finds(WHOLE_MATCHER_RULES, group)


@hook_rule("matcher-glob", WARNING, once=True, when=_names_real_tools)
def matcher_glob(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher is written as a glob, such as `mcp__notes__*`.

    The star repeats the character before it. The pattern matches only because it is unanchored, and it matches more
    than it says.
    """
    for branch in group.matcher.alternatives if group.matcher.form is Form.REGEX else ():
        if found := re.fullmatch(r"([\w-]+)(\*|:\*|\(\.\*\))", branch):
            meant = found[1] if found[1] in tools.TOOLS else f"{found[1]}.*"
            message = f"{code(branch)} is a regular expression, not a glob or a rule, and matches only by luck"
            yield Problem(group.node["matcher"].extent.find(branch), message, f"write {code(meant)}")


@hook_rule("hook-for-missing-tool", WARNING, stops=True, when=_names_real_tools)
def hook_for_missing_tool(group: MatcherGroup) -> Iterator[Problem]:
    """An agent hooks only tools that it does not have.

    The hook never runs. If it is meant to stop the agent from writing, note that Bash can write too.
    """
    agent, matcher = group.owner.agent, group.matcher
    if not agent or not re.fullmatch(r"[\w ,|()^$]+", matcher.text) or "mcp__" in matcher.text:
        return
    wanted = matched(matcher.text)
    if not wanted or not wanted.isdisjoint(agent.tools.granted):
        return
    # Only the commonest tools are listed as inherited, and a main agent keeps those that a subagent loses.
    if (agent.tools.inherits or agent.is_main) and not all(map(agent.tools.denial_of, wanted)):
        return
    message = f"this agent does not have {series(map(code, sorted(wanted)), 'or')}, so these hooks never run"
    yield Problem(group.node["matcher"].span, message, "match a tool that it has")


@hook_rule("matcher-tool-switched-off", WARNING, when=_names_real_tools, unless=[hook_for_missing_tool])
def matcher_tool_switched_off(group: MatcherGroup) -> Iterator[Problem]:
    """A matcher names only `TodoWrite`, which sessions no longer have by default.

    Where a session keeps a task list at all, `TaskCreate` and `TaskUpdate` change it.
    """
    if matched(group.matcher.text) == {"TodoWrite"} and "mcp" not in group.matcher.text:
        siblings = (each.matcher for each in group.section.groups[:100] if each.matcher.form is not Form.EVERYTHING)
        if not any(each.matches("TaskUpdate") for each in siblings):
            message = "`TodoWrite` is off by default, so these hooks may never run"
            yield Problem(
                group.node["matcher"].span, message, "match `TaskCreate` and `TaskUpdate` too, whose input differs"
            )


MATCHER_RULES = (
    *WHOLE_MATCHER_RULES,
    matcher_is_permission_rule,
    matcher_unknown_tool,
    matcher_unknown_value,
    matcher_server_unscoped,
    matcher_unfamiliar_name,
    matcher_idle_name,
    matcher_glob,
    hook_for_missing_tool,
)


@rule("stop-becomes-subagent-stop", INFO)
def stop_becomes_subagent_stop(section: Section) -> Iterator[Problem]:
    """An agent's `Stop` hook runs as `SubagentStop`.

    It fires when the subagent finishes, not when the session's turn ends. Its input and its JSON output name
    `SubagentStop`, and a matcher is compared with the agent's name.
    """
    running = (group for group in section.groups if group.handlers and not finds(MATCHER_RULES, group))
    if section.node.key != section.event.name and any(running):
        yield Problem(section.node.key_span, "in a subagent `Stop` becomes `SubagentStop`, and runs when it finishes")
