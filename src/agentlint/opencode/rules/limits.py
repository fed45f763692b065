"""Whether an OpenCode agent's `permission` and `tools` do what they seem to."""

import re
from collections.abc import Iterator

from agentlint.agent_files.vocabulary import work_of
from agentlint.finding import Label, Problem, code, series
from agentlint.keeping import kept
from agentlint.opencode import permissions
from agentlint.opencode.agent import OTHER_PERMISSIONS, TOOLS, OpenCodeAgent
from agentlint.opencode.permissions import ALLOW, DENY, LOOSENESS, OpenCodeRule
from agentlint.project.scope import Scope
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.spelling import near_miss
from agentlint.syntax.node import Node

rule = RuleGroup("agents")
# A colon may follow the name of a script, as in `npm run test:*`, but not a program, a sub-command or an option.
_CLAUDE_PREFIX = r"(?:[\w./-]+|(?:git|gh|npm|pip|cargo|docker|kubectl|terraform) [\w-]+)(?: -[\w-]+)*:\*"


def _has_rules(agent: OpenCodeAgent) -> bool:
    is_small = 0 < len(agent.own_rules) <= len(agent.rules) <= permissions.MAX_COMPARED
    return is_small and not agent.refusal and not agent.is_disabled


def _tool_entry(each: OpenCodeRule) -> Node:
    """The entry of `permission` or `tools` that a written rule belongs to."""
    assert each.node is not None
    return each.node.parent if each.is_in_a_map else each.node


def _misnamed(agent: OpenCodeAgent) -> Iterator[tuple[OpenCodeRule, str]]:
    """The rules whose name is none of OpenCode's, each with the tool that was meant.

    Beside a rule for that tool, a name that only sounds like it is taken for some other tool's.
    """
    known, named = (*TOOLS, *OTHER_PERMISSIONS), {each.tool for each in agent.agent_rules}
    for each in agent.own_rules:
        name = each.tool
        is_wildcard = "*" in name.partition("(")[0]
        if name in known or is_wildcard or name in _custom_tools(agent.scope) or agent.scope.knows("tools", name):
            continue
        if meant := near_miss(name, known):
            yield each, meant
            continue
        for meant in agent.tools_for.get(work_of(name) or "", ()):
            if meant not in named or name.lower() == "write":
                yield each, meant


@kept
def _custom_tools(scope: Scope) -> set[str]:
    """The project's own, each named after its file."""
    folders = (f"{scope.root}/.opencode/{name}" for name in ("tool", "tools"))
    return {name.partition(".")[0] for folder in folders for name in scope.files.entries(folder)}


def _naming_remedy(name: str, meant: str) -> str:
    if "(" in name:
        return f"make the pattern a key of a map under {code(meant)}"
    return "writing files falls under `edit`" if name.lower() == "write" else f"OpenCode calls it {code(meant)}"


@rule("deny-matches-nothing", ERROR, when=_has_rules)
def deny_matches_nothing(agent: OpenCodeAgent) -> Iterator[Problem]:
    """A limit names no tool of OpenCode's: `Bash`, `shell`, or `write` under `permission`.

    It is accepted in silence, and the agent keeps the tool. So is a pattern in Claude Code's form, `git push:*`, whose
    colon OpenCode takes literally. A limit that holds anyway is left alone.
    """
    lost = {
        each.tool: (each, meant)
        for each, meant in _misnamed(agent)
        if each.action != ALLOW
        and agent.tools.get(meant)
        and LOOSENESS[permissions.action_for(agent.rules, meant, each.pattern)] > LOOSENESS[each.action]
    }
    for each, meant in lost.values():
        message = f"{code(each.tool)} is no name for a tool here, so OpenCode does not limit {code(meant)}"
        yield Problem(_tool_entry(each).key_span, message, _naming_remedy(each.tool, meant))
    for each in agent.own_rules:
        if each.node and each.tool == "bash" and each.action != ALLOW and re.fullmatch(_CLAUDE_PREFIX, each.pattern):
            proper = f"{each.pattern.removesuffix(':*')} *"
            if LOOSENESS[permissions.action_for(agent.rules, "bash", proper)] > LOOSENESS[each.action]:
                message = f"OpenCode takes the colon in {code(each.pattern)} literally, so this limits no command"
                yield Problem(each.node.key_span, message, f"write {code(proper)}")


@rule("unknown-tool", ERROR, when=_has_rules)
def unknown_tool(agent: OpenCodeAgent) -> Iterator[Problem]:
    """An agent denies `*` and then allows a name that is no tool of OpenCode's, such as `Read` or `write`.

    The tool that was meant stays denied.
    """
    named = {each.tool for each in agent.agent_rules}
    lost = {
        each.tool: (each, meant)
        for each, meant in _misnamed(agent)
        if each.action != DENY
        and meant not in named
        and meant in TOOLS
        and permissions.removes(permissions.last_rule(agent.rules, meant))
    }
    for each, meant in lost.values():
        message = f"{code(each.tool)} is no name for a tool here, so OpenCode still denies {code(meant)}"
        yield Problem(_tool_entry(each).key_span, message, _naming_remedy(each.tool, meant))


@rule("rule-overridden", ERROR, when=_has_rules)
def rule_overridden(agent: OpenCodeAgent) -> Iterator[Problem]:
    """A broad rule stands after a narrow one, and takes all its calls.

    In OpenCode the last rule that matches wins, among tools and among patterns. A `"*": allow` at the end lifts every
    deny above it, and a `"*": deny` there removes the tool.
    """
    rules = agent.own_rules
    overridden: dict[int, list[OpenCodeRule]] = {}
    for index, each in enumerate(rules):
        last = max(later for later in range(index, len(rules)) if rules[later].covers(each))
        if rules[last].action != each.action and _tool_entry(each).parent.key == _tool_entry(rules[last]).parent.key:
            overridden.setdefault(last, []).append(each)
    for index, losers in overridden.items():
        winner = rules[index]
        assert winner.node is not None
        lost = series((f"`{each.action}` for {code(each.text, 40)}" for each in losers), limit=3)
        message = f"OpenCode takes the last rule that matches, so {code(winner.node.key)} here overrides the {lost}"
        related = [Label(each.node.key_span, "never applies") for each in losers[:3] if each.node]
        yield Problem(winner.node.key_span, message, "move it above the narrower rules", related)


@rule("tool-listed-and-denied", WARNING, when=_has_rules)
def tool_listed_and_denied(agent: OpenCodeAgent) -> Iterator[Problem]:
    """An entry of `tools` is undone by another, or by `permission`.

    `write`, `edit` and `patch` are one switch, and the last of them decides. `permission` overrides `tools`.
    """
    for switch in agent.root["tools"].entries:
        tool = permissions.tool_of(switch.key)
        last = permissions.last_rule(agent.own_rules, tool)
        if tool not in TOOLS or not last or not last.node:
            continue
        is_broader_switch = last.tool != tool and last.node.parent.key == "tools"
        is_on = not permissions.removes(last)
        if is_on != switch.value and not is_broader_switch:
            other = _tool_entry(last)
            effect = f"this agent {'keeps' if is_on else 'loses'} {code(switch.key)}"
            if other.parent.key == "tools":
                message = f"OpenCode has one switch for {code(switch.key)} and {code(other.key)}, so {effect}"
            else:
                message = f"`permission` overrides `tools` in OpenCode, so {effect}"
            remedy = f"say it once, under `permission` as {code(tool)}"
            yield Problem(switch.key_span, message, remedy, [Label(other.key_span, "this decides")])


@rule("tools-only-add", WARNING, when=_has_rules)
def tools_only_add(agent: OpenCodeAgent) -> Iterator[Problem]:
    """`tools` or `permission` switches some tools on, as if that switched the others off.

    Neither is an allow-list. A tool that is left out stays on, unless `"*": false` or `"*": deny` comes first.
    """
    named = {each.tool for each in agent.agent_rules}
    has_limit = any(each.action != ALLOW for each in agent.agent_rules)
    fields = (agent.root[key] for key in ("tools", "permission"))
    field = next(
        (each for each in fields if any(each[tool].value in (True, ALLOW) for tool in ("read", "grep", "glob"))), None
    )
    unlisted = [tool for tool in ("bash", "edit") if tool not in named and agent.tools[tool]]
    if unlisted and field and not has_limit and "*" not in named:
        message = f"`{field.key}` is no allow-list in OpenCode, so this agent also has {series(map(code, unlisted))}"
        off = "false" if field.key == "tools" else "deny"
        yield Problem(field.key_span, message, f'start it with `"*": {off}`')
