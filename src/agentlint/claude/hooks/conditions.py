"""Whether a handler is ever chosen: its type against its event, and its `if`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from agentlint.claude.hooks.defects import Cause, Defect
from agentlint.claude.hooks.tool_matching import matched
from agentlint.claude.permissions import grammar
from agentlint.finding import code
from agentlint.syntax.shell import Script

if TYPE_CHECKING:
    from agentlint.claude.hooks.handler import Handler


def defects(handler: "Handler") -> Iterator[Defect]:
    event, condition = handler.group.section.event, handler.node["if"]
    if not event.takes(handler.type):
        message = f"`{event.name}` cannot run a handler of type `{handler.type}`, so this one never runs"
        yield Defect(Cause.TYPE, handler.node["type"].span, message, "use a `command` handler, or another event")
    if not condition.text or event.name == "PreSkillShellCommand":
        return
    if event.compared != "tool":
        message = f"`if` is tested only on tool events, so on `{event.name}` this handler never runs"
        yield Defect(Cause.CONDITION, condition.key_span, message, "remove it, and test the input in the hook itself")
        return
    flaw = grammar.flaw_of(condition.text, "if", handler.owner.scope.workspace.config.known.get("tools", ()))
    rule, matcher = grammar.parse(condition.text), handler.group.matcher
    is_matched = rule.tool in matched(matcher.text) or matcher.matches(rule.name) is not False
    if flaw and flaw.kind is not grammar.FlawKind.UNFAMILIAR_TOOL:
        message = f"{code(condition.text)} is never true, so this handler never runs: {flaw.reason}"
        remedy = flaw.help if len(flaw.spellings) < 2 else "write one handler for each rule"
        yield Defect(Cause.CONDITION, condition.span, message, remedy)
    elif rule.tool == "Bash" and _is_pipeline(rule.pattern):
        message = "`if` is compared with each command of a pipeline, never across `|`, so this handler never runs"
        yield Defect(Cause.CONDITION, condition.span, message, "write one handler for each command")
    elif not (flaw or handler.group.defects or is_matched):
        message = f"the matcher leaves out {code(rule.tool)}, which `if` asks for, so this handler never runs"
        yield Defect(Cause.CONDITION, condition.span, message, "name the same tool in both")


def _is_pipeline(pattern: str) -> bool:
    """A line with a substitution may be compared whole."""
    return "|" in pattern and "$" not in pattern and any(each.after == "|" for each in Script(pattern).commands)
