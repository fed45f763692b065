"""The order in which rules, modes and safeguards decide a call."""

from agentlint.claude.permissions.bash import BashRequest
from agentlint.claude.permissions.policy import EFFECTS, Call, Decision, PermissionState
from agentlint.claude.permissions.request import FileRequest, Request
from agentlint.finding import code


def request_for(call: Call, policy: PermissionState) -> Request:
    if call.tool == "Bash":
        return BashRequest(call, policy)
    return FileRequest(call, policy) if call.names_file else Request(call, policy)


def decide(call: Call, policy: PermissionState) -> Decision:
    request = request_for(call, policy)
    decision = _in_order(request)
    weaker = EFFECTS[EFFECTS.index(decision.effect) + 1 :]
    beaten = {id(entry): entry for effect in weaker for entry in request.matches(effect)}
    decision = decision._replace(beaten=list(beaten.values()))
    if decision.effect == "ask" and policy.mode == "dontAsk":
        return decision._replace(effect="deny", reason=f"{decision.reason}, and `dontAsk` denies what would ask")
    return decision


def _in_order(request: Request) -> Decision:
    mode = request.policy.mode
    if entry := next(request.matches("deny"), None):
        return Decision("deny", f"{entry} matches", entry)
    if reason := request.blocked():
        return Decision("deny", reason)
    if entry := next(request.matches("ask"), None):
        return Decision("ask", f"{entry} matches", entry, is_firm=True)
    if reason := request.critical():
        return Decision("ask", reason, is_firm=True)
    if mode == "bypassPermissions":
        return Decision("allow", "`bypassPermissions` allows what no deny or ask rule matches")
    if name := request.protected():
        return Decision("ask", f"{code(name)} is protected, so a write asks whatever the allow rules say")
    if mode == "plan" and request.changes_things():
        return Decision("ask", "in `plan` mode, edits and MCP tools ask whatever the allow rules say")
    return request.otherwise()
