"""How a hook's answer about a call meets the rules and the mode."""

from agentlint.claude.permissions import Call, Decision
from agentlint.claude.permissions.bash import BashRequest
from agentlint.claude.permissions.caller import Caller
from agentlint.claude.permissions.procedure import request_for
from agentlint.claude.permissions.request import Request

_READING = ("Read", "Glob", "Grep", "WebFetch", "WebSearch")


def with_hook(caller: Caller, call: Call, said: str | None, hook: str = "a hook") -> Decision:
    """The decision, where PreToolUse said `allow`, `ask` or nothing."""
    ruling = caller.decide(call)
    if not said:
        return ruling
    if said == "ask" and call.tool == "Agent" and ruling.effect == "deny":
        return Decision("ask", f"{hook} asks, though even an approved call is then refused: {ruling.reason}")
    request = request_for(call, caller.policy(call))
    is_held_for_plan = caller.mode == "plan" and ruling.effect == "ask" and _may_change_things(request)
    if is_held_for_plan or (ruling.effect != "allow" and safeguard(caller, call)):
        return ruling._replace(reason=f"{ruling.reason}, whatever {hook} says")
    if said == "allow":
        return Decision("allow", f"{hook} allows the call")
    if caller.mode == "bypassPermissions" and request.protected():
        return Decision("allow", f"{hook} asks, but `bypassPermissions` drops that ask for a protected path")
    return Decision("ask", f"{hook} asks", is_firm=True)


def safeguard(caller: Caller, call: Call) -> str | None:
    """What holds a call back for more than the want of an allow rule, whatever the mode."""
    policy = caller.policy(call)._replace(mode="default")
    ruling = caller.decide(call, policy)
    is_firm = ruling.effect == "deny" or ruling.is_firm or request_for(call, policy).protected()
    return ruling.reason if is_firm else None


def _may_change_things(request: Request) -> bool:
    if not isinstance(request, BashRequest):
        return request.call.tool not in _READING
    writes = any(access.writes for _, access in request.accesses)
    is_opaque = request.unreadable or request.grouping or request.moves_before_git
    return writes or bool(is_opaque) or not all(part.is_read_only for part in request.parts)
