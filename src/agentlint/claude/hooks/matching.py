"""Compares a group's matcher with the names that its event can have."""

import re

from agentlint.claude import facts, tools
from agentlint.claude.hooks import tool_matching
from agentlint.claude.hooks.dead_parts import DeadPart, DeadPartKind
from agentlint.claude.hooks.matcher import Form, Matcher
from agentlint.claude.hooks.section import MatcherGroup
from agentlint.finding import code, series
from agentlint.spelling import near_miss, respelling


def judge_parts(group: MatcherGroup) -> list[DeadPart | None]:
    """An item for each part of a valid matcher, which is None where that part may match."""
    compared, matcher = group.section.event.compared, group.matcher
    if compared == "tool":
        return tool_matching.judge_parts(group)
    if compared == "file":
        return [_files(matcher)]
    judge = {"agent": _agent, "command": _command, "model": _model, "server": _server, "value": _value}.get(compared)
    parts = matcher.alternatives if matcher.form is Form.NAMES else [matcher.text]
    return [judge(group, part) for part in parts] if judge else []


def _value(group: MatcherGroup, part: str) -> DeadPart | None:
    event = group.section.event
    if any(Matcher(part, strict_list=event.is_in("strict_lists")).matches(one) is not False for one in event.values):
        return None
    meant = near_miss(part, event.values) or next((one for one in event.values if one.startswith(part)), None)
    is_sure = meant or not event.is_in("open_values") or part in tools.TOOLS or "," in part
    remedy = f"did you mean `{meant}`?" if meant else f"write {series(map(code, event.values), 'or')}"
    others = [name for name, values in facts.load("hooks")["values"].items() if part in values]
    if others and not meant:
        remedy = f"it belongs to {series(map(code, others), 'and')}: use that event, or {remedy}"
    reason = f"{code(part)} is no value that `{event.name}` " + ("has" if is_sure else "is known to have")
    return DeadPart(
        DeadPartKind.NO_SUCH_VALUE if is_sure else DeadPartKind.UNFAMILIAR_NAME, part, reason, remedy, meant, not meant
    )


def _agent(group: MatcherGroup, part: str) -> DeadPart | None:
    session, matcher = group.owner.session, Matcher(part)
    if any(matcher.matches(name) is not False for name in session.agent_ids):
        return None
    if scoped := next((name for name, agent in session.agents.items() if matcher.matches(agent.name)), None):
        reason = f"a plugin's agent is called {code(scoped)}, not {code(part)}"
        return DeadPart(DeadPartKind.NO_SUCH_VALUE, part, reason, f"write {code(f'^{scoped}$')}")
    if part in tools.TOOLS or part in tools.ALIASES:
        reason = f"`{group.section.event.name}` compares its matcher with an agent's name, and `{part}` is a tool"
        return DeadPart(DeadPartKind.NO_SUCH_VALUE, part, reason, "name an agent, or leave the matcher out")
    name = part.strip("^$")
    meant = session.meant_agent(name)
    if not meant:
        return None
    kind = DeadPartKind.NO_SUCH_VALUE if respelling(name, [meant]) else DeadPartKind.UNFAMILIAR_NAME
    return DeadPart(kind, name, f"no agent here is called {code(name)}", f"did you mean {code(meant)}?", meant)


def _command(group: MatcherGroup, part: str) -> DeadPart | None:
    if not all(branch.lstrip("^").startswith("/") and branch[1:2] != "?" for branch in group.matcher.alternatives):
        return None
    reason = "a command's name is compared without its `/`"
    return DeadPart(DeadPartKind.NO_SUCH_VALUE, part, reason, "drop the slash", part.replace("/", ""))


def _model(group: MatcherGroup, part: str) -> DeadPart | None:
    if part.lower() not in facts.load("models")["aliases"]:
        return None
    reason = f"the matcher is compared with the model's full id, which is never just {code(part)}"
    return DeadPart(DeadPartKind.NO_SUCH_VALUE, part, reason, f"write `.*{part.lower()}.*`")


def _server(group: MatcherGroup, part: str) -> DeadPart | None:
    known = [server.id for server in group.owner.session.servers.values()]
    if any(Matcher(part).matches(name) is not False for name in known) or not (meant := near_miss(part, known)):
        return None
    return DeadPart(
        DeadPartKind.UNFAMILIAR_NAME, part, f"no server here is called {code(part)}", f"did you mean {code(meant)}?"
    )


def _files(matcher: Matcher) -> DeadPart | None:
    if re.search(r"(^|[|/])\*+[./]", matcher.text):
        reason = f"`FileChanged` watches files by their literal names, and {code(matcher.text)} is a glob"
        return DeadPart(DeadPartKind.UNFAMILIAR_NAME, matcher.text, reason, "name each file, with `|` between them")
    return None
