"""Compares a group's matcher with the names that its event can have."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from agentlint.claude import facts, tools
from agentlint.claude.hooks import tool_matching
from agentlint.claude.hooks.defects import Cause, Defect
from agentlint.claude.hooks.matcher import Form, Matcher
from agentlint.claude.hooks.misses import Miss, as_defects
from agentlint.finding import code, series
from agentlint.spelling import fold, near_miss, respelling

if TYPE_CHECKING:
    from agentlint.claude.hooks.section import MatcherGroup


def defects(group: "MatcherGroup") -> list[Defect]:
    event, matcher, node = group.section.event, group.matcher, group.node["matcher"]
    if event.compared == "nothing":
        if matcher.matches("") or fold(matcher.text) in (fold(event.name), "all", "always"):
            return []
        message = f"`{event.name}` ignores its matcher, so these hooks run every time"
        remedy = "remove it, and test the input in the hook itself"
        return [Defect(Cause.MATCHER_IGNORED, node.span, message, remedy, is_fatal=False)]
    if event.compared in ("", "file"):
        return as_defects(group, list(_files(matcher))) if event.compared else []
    if matcher.is_invalid:
        message = f"{code(matcher.text)} is not a valid JavaScript regular expression, so these hooks never run"
        return [tool_matching.invalid(group, message)]
    if matcher.form is Form.REGEX and "" in matcher.alternatives:
        message = "an empty alternative matches everything, so these hooks run every time"
        return [Defect(Cause.TOO_WIDE, node.span, message, "write names with one `|` between them", is_fatal=False)]
    if not matcher.text.strip(" ,|"):
        message = "this matcher holds no name, so these hooks never run"
        return [Defect(Cause.NO_SUCH_VALUE, node.span, message, "leave it out to match everything")]
    if event.compared == "tool":
        return tool_matching.defects(group)
    if event.name == "SubagentStop" and group.owner.in_subagent:
        return list(_own_stop(group))
    judge = {"agent": _agent, "command": _command, "model": _model, "server": _server, "value": _value}[event.compared]
    parts = matcher.alternatives if matcher.form is Form.NAMES else [matcher.text]
    return as_defects(group, [judge(group, part) for part in parts])


def _own_stop(group: "MatcherGroup") -> Iterator[Defect]:
    agent = group.owner.agent
    if agent and group.matcher.matches(agent.name) is False:
        message = (
            f"in a subagent this is `SubagentStop`, whose matcher is compared with {code(agent.name)}, "
            "so these hooks never run"
        )
        yield Defect(Cause.STOP_MATCHER, group.node["matcher"].span, message, "remove the matcher")


def _value(group: "MatcherGroup", part: str) -> Miss | None:
    event = group.section.event
    if any(Matcher(part, strict_list=event.is_in("strict_lists")).matches(one) is not False for one in event.values):
        return None
    meant = near_miss(part, event.values) or next((one for one in event.values if one.startswith(part)), None)
    is_sure = meant or not event.is_in("open_values") or part in tools.TOOLS or "," in part
    remedy = f"did you mean `{meant}`?" if meant else f"write {series(map(code, event.values), 'or')}"
    reason = f"{code(part)} is no value that `{event.name}` " + ("has" if is_sure else "is known to have")
    return Miss(Cause.NO_SUCH_VALUE if is_sure else Cause.UNFAMILIAR_NAME, part, reason, remedy, meant, not meant)


def _agent(group: "MatcherGroup", part: str) -> Miss | None:
    from agentlint.claude.session.session import session_of

    owner, matcher = group.owner, Matcher(part)
    session = session_of(owner.plugin or owner.scope)
    if any(matcher.matches(name) is not False for name in session.agent_ids):
        return None
    if scoped := next((name for name, agent in session.agents.items() if matcher.matches(agent.name)), None):
        reason = f"a plugin's agent is called {code(scoped)}, not {code(part)}"
        return Miss(Cause.NO_SUCH_VALUE, part, reason, f"write {code(f'^{scoped}$')}")
    if part in tools.TOOLS or part in tools.ALIASES:
        reason = f"`{group.section.event.name}` compares its matcher with an agent's name, and `{part}` is a tool"
        return Miss(Cause.NO_SUCH_VALUE, part, reason, "name an agent, or leave the matcher out")
    name = part.strip("^$")
    meant = session.meant_agent(name)
    if not meant:
        return None
    cause = Cause.NO_SUCH_VALUE if respelling(name, [meant]) else Cause.UNFAMILIAR_NAME
    return Miss(cause, name, f"no agent here is called {code(name)}", f"did you mean {code(meant)}?", meant)


def _command(group: "MatcherGroup", part: str) -> Miss | None:
    if not all(branch.lstrip("^").startswith("/") and branch[1:2] != "?" for branch in group.matcher.alternatives):
        return None
    reason = "a command's name is compared without its `/`"
    return Miss(Cause.NO_SUCH_VALUE, part, reason, "drop the slash", part.replace("/", ""))


def _model(group: "MatcherGroup", part: str) -> Miss | None:
    if part.lower() not in facts.load("models")["aliases"]:
        return None
    reason = f"the matcher is compared with the model's full id, which is never just {code(part)}"
    return Miss(Cause.NO_SUCH_VALUE, part, reason, f"write `.*{part.lower()}.*`")


def _server(group: "MatcherGroup", part: str) -> Miss | None:
    from agentlint.claude.mcp import servers

    known = [server.id for server in servers.names(group.owner.plugin or group.owner.scope).values()]
    if any(Matcher(part).matches(name) is not False for name in known) or not (meant := near_miss(part, known)):
        return None
    return Miss(Cause.UNFAMILIAR_NAME, part, f"no server here is called {code(part)}", f"did you mean {code(meant)}?")


def _files(matcher: Matcher) -> Iterator[Miss]:
    if re.search(r"(^|[|/])\*+[./]", matcher.text):
        reason = f"`FileChanged` watches files by their literal names, and {code(matcher.text)} is a glob"
        yield Miss(Cause.UNFAMILIAR_NAME, matcher.text, reason, "name each file, with `|` between them")
