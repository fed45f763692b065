"""Whether a handler is ever chosen: its type against its event, and its `if`."""

from collections.abc import Iterator

from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.rules.declaring import finds, hook_rule, rule
from agentlint.claude.hooks.rules.matcher_names import MATCHER_RULES
from agentlint.claude.hooks.rules.scripts import START_RULES
from agentlint.claude.hooks.section import MatcherGroup
from agentlint.claude.hooks.tool_matching import matched
from agentlint.claude.permissions import grammar
from agentlint.finding import Problem, code
from agentlint.rules.registry import ERROR, WARNING
from agentlint.syntax.shell import Script


@hook_rule("hook-type-unsupported", ERROR, stops=True)
def hook_type_unsupported(handler: Handler) -> Iterator[Problem]:
    """A handler's type does not work on its event.

    `prompt` and `agent` handlers need a conversation, and `SessionStart` and `Setup` take only commands. The handler
    loads, and then fails or is skipped each time.
    """
    event = handler.group.section.event
    if not handler.faults and not event.takes(handler.type):
        message = f"`{event.name}` cannot run a handler of type `{handler.type}`, so this one never runs"
        yield Problem(handler.node["type"].span, message, "use a `command` handler, or another event")


@hook_rule("hook-if-never-true", ERROR, stops=True)
def hook_if_never_true(handler: Handler) -> Iterator[Problem]:
    """A handler's `if` can never be true.

    It takes exactly one permission rule, with no operators. On an event that is not about a tool, a handler that has
    one never runs.
    """
    event, condition = handler.group.section.event, handler.node["if"]
    if not condition.text or handler.faults or event.name == "PreSkillShellCommand":
        return
    if event.compared != "tool":
        message = f"`if` is tested only on tool events, so on `{event.name}` this handler never runs"
        yield Problem(condition.key_span, message, "remove it, and test the input in the hook itself")
        return
    flaw = grammar.flaw_of(condition.text, "if", handler.owner.scope.workspace.config.known.get("tools", ()))
    rule, matcher = grammar.parse(condition.text), handler.group.matcher
    is_matched = rule.tool in matched(matcher.text) or matcher.matches(rule.name) is not False
    if flaw and flaw.kind is not grammar.FlawKind.UNFAMILIAR_TOOL:
        message = f"{code(condition.text)} is never true, so this handler never runs: {flaw.reason}"
        remedy = flaw.help if len(flaw.spellings) < 2 else "write one handler for each rule"
        yield Problem(condition.span, message, remedy)
    elif not flaw and rule.content and not rule.is_whole_tool and rule.tool in ("WebFetch", "Skill"):
        message = f"`if` compares nothing within a `{rule.tool}` call, so this handler never runs"
        yield Problem(condition.span, message, "remove it, and test the input in the hook itself")
    elif rule.tool == "Bash" and _is_pipeline(rule.pattern):
        message = "`if` is compared with each command of a pipeline, never across `|`, so this handler never runs"
        yield Problem(condition.span, message, "write one handler for each command")
    elif not (flaw or finds(MATCHER_RULES, handler.group) or is_matched):
        message = f"the matcher leaves out {code(rule.tool)}, which `if` asks for, so this handler never runs"
        yield Problem(condition.span, message, "name the same tool in both")


def _is_pipeline(pattern: str) -> bool:
    """A line with a substitution may be compared whole."""
    return "|" in pattern and "$" not in pattern and any(each.after == "|" for each in Script(pattern).commands)


OBSTACLE_RULES = (hook_type_unsupported, hook_if_never_true, *START_RULES)
"""What keeps a handler from being chosen or started."""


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
        if not any(text.startswith(other) for text in siblings) and not finds(OBSTACLE_RULES, group.handlers[0]):
            message = f"{code(conditions[0].value)} does not cover `{other}`, so this handler skips those calls"
            yield Problem(conditions[0].span, message, f"add a second handler with `{other}(...)`")
