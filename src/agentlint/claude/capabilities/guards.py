"""What a hook counts as, and when two hooks do the same."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from agentlint.claude.tools import Standing, judge

if TYPE_CHECKING:
    from agentlint.claude.hooks.handler import Handler


def aspect(handler: "Handler", *, is_guard: bool) -> str:
    """`guard` if it is seen to block. `gate` if it is not, but runs before a call and so might. Else `hook`."""
    if is_guard and (handler.type == "prompt" or any(code.may_refuse for code in handler.codes)):
        return "guard"
    return "gate" if handler.group.section.event.is_in("guards") else "hook"


def work(handler: "Handler") -> tuple[str, ...]:
    """What it runs and on which event, however that is quoted."""
    command = re.sub(r"""["']|(?<=\$)\{(\w+)\}""", lambda match: match[1] or "", handler.command)
    return handler.event, handler.type, *command.split()


def is_met(handler: "Handler", others: Sequence["Handler"]) -> bool:
    """Whether others that do its work run wherever it does."""
    others = [other for other in others if other.node["if"].text in (None, handler.node["if"].text)]
    return all(any(_runs_on(other, target) for other in others) for target in _targets(handler))


def _targets(handler: "Handler") -> list[str]:
    """The names or patterns that it matches, without the names of tools that do not exist."""
    compared = handler.group.section.event.compared
    if compared == "nothing" or handler.matcher in ("", "*", ".*"):
        return [".*"]
    names = re.fullmatch(r"\^?\((?:\?:)?([\w|-]+)\)\$?|\^([\w-]+)\$", handler.matcher)
    targets = (names[1] or names[2]).split("|") if names else handler.group.matcher.alternatives
    if compared != "tool":
        return targets or [handler.matcher]
    judged = [(target, *judge(target)) for target in targets]
    dead = (Standing.RETIRED, Standing.MISSPELLED)
    return [
        str(tool) if standing is Standing.TOOL else target
        for target, standing, tool in judged
        if standing not in dead or not target.isalnum()
    ] or [handler.matcher]


def _runs_on(handler: "Handler", target: str) -> bool:
    is_name = re.fullmatch(r"[\w-]+", target)
    return not {".*", target}.isdisjoint(_targets(handler)) or bool(is_name and handler.group.matcher.matches(target))
