"""The answer that a session gives to a call, before any hook has its say."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agentlint import paths
from agentlint.claude.permissions import Call, Decision
from agentlint.claude.permissions.caller import Caller
from agentlint.claude.permissions.offer import allowing_rules
from agentlint.claude.settings.settings import Settings
from agentlint.claude.trace.roster import Roster
from agentlint.claude.trace.tool_use import ToolUse


class Answer(NamedTuple):
    decision: Decision
    mode: str
    files: Sequence[Settings]
    notes: Sequence[str]
    """What could change the decision, and cannot be told from the files."""
    offer: Sequence[str]
    """The allow rules that would spare the call its prompt."""


def answer(caller: Caller, call: Call) -> Answer:
    decision = caller.decide(call)
    notes = [*dict.fromkeys(_hook_notes(caller, call, decision)), *caller.doubts(call, decision)]
    offer = [] if decision.effect == "allow" or decision.entry else allowing_rules(caller, call)
    return Answer(decision, caller.mode, caller.session.settings.files, notes, offer)


def _hook_notes(caller: Caller, call: Call, decision: Decision) -> Iterator[str]:
    if caller.lack(call) or (decision.entry and decision.entry.effect == "deny"):
        return
    effects = {"PreToolUse": "can allow or deny it first"}
    if decision.effect == "ask":
        effects["PermissionRequest"] = "can answer the prompt"
    roster, use = Roster(caller), ToolUse.of(call, {}, caller.policy(call))
    for event, effect in effects.items():
        for step in roster.steps(event, call.tool, use):
            if step.fires:
                yield f"a `{event}` hook in {paths.name(step.handler.owner.document.path)} {effect}"
