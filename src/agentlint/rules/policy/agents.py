"""A policy's demands on an agent, of any host."""

from collections.abc import Iterator
from typing import NamedTuple

from agentlint.config import POLICY_GROUP, Policy
from agentlint.finding import Problem, code, series
from agentlint.project.document import Document
from agentlint.project.governed import GovernedAgent, HeldTool
from agentlint.rules.policy.patterns import is_model, shared_tools
from agentlint.rules.registry import ERROR, RuleGroup
from agentlint.source import Span

rule = RuleGroup(POLICY_GROUP)


class BoundAgent(NamedTuple):
    """An agent with the policies that cover it."""

    agent: GovernedAgent
    document: Document
    policies: list[Policy]

    def key(self, field: str) -> str:
        """What the agent's host calls one of Claude Code's fields."""
        return self.agent.keys.get(field, field)

    def place(self, field: str) -> Span:
        node = self.agent.root[self.key(field)]
        return node.span if node else self.agent.anchor

    def remedy(self, policy: Policy, field: str, remedy: str) -> str:
        if field not in self.agent.keys:
            remedy = (
                f"{self.document.scope.host.title} has no such setting; leave this file out of the policy's `paths`"
            )
        return policy.with_reason(remedy)


class _ToolBreach(NamedTuple):
    policy: Policy
    forbidden: str
    held: HeldTool
    is_peer: bool
    """Whether the tool only has the forbidden one's power."""

    @property
    def name(self) -> str:
        return self.forbidden if self.held.name == "mcp__*" else self.held.written or self.held.name


def _choices(field: str, allowed: tuple[str, ...]) -> str:
    return f"set {code(field)} to {series(map(code, allowed), 'or')}" if allowed else "remove this agent"


@rule("forbidden-tool", ERROR)
def forbidden_tool(bound: BoundAgent) -> Iterator[Problem]:
    """An agent ends up with a tool that the team's policy forbids.

    It counts whether the tool is listed, inherited because there is no `tools` list, or added by `memory` or
    `mcpServers`. A tool covers those with the same power: Bash stands for PowerShell and Monitor too, and Edit and
    Write for each other and for NotebookEdit.
    """
    routes: dict[tuple[Span, str, str], list[_ToolBreach]] = {}
    for breach in _tool_breaches(bound):
        routes.setdefault((breach.held.span, breach.held.how, breach.held.remedy), []).append(breach)
    for (span, how, remedy), breaches in routes.items():
        # Beside a tool that the policy names, those with its power need no mention.
        named = {each.forbidden: None for each in breaches if not each.is_peer}
        names = {each.name for each in breaches if not each.is_peer}
        peers = [each for each in breaches if each.forbidden not in named and each.name not in names]
        told = {each.name: None for each in breaches if not each.is_peer or each in peers}
        message = f"this agent {how} {series(map(code, told))}, which the policy forbids"
        if peers:
            message += f" along with {series(dict.fromkeys(code(each.forbidden) for each in peers))}"
        all_names = tuple(sorted({each.name for each in breaches}))
        yield Problem(span, message, breaches[0].policy.with_reason(remedy), breaches=all_names)


def _tool_breaches(bound: BoundAgent) -> Iterator[_ToolBreach]:
    hosts = bound.document.scope.workspace.hosts
    for policy in bound.policies:
        for written in (setting.text() for setting in policy.forbidden_tools):
            forbidden, *peers = next(filter(None, (host.tools_covered_by(written) for host in hosts)), [written])
            for held in bound.agent.tools:
                if forbidden.startswith("mcp__"):
                    shared = shared_tools(held.name, forbidden)
                    is_covered = shared is not None and not bound.agent.denies(shared)
                else:
                    is_covered = held.name == forbidden or (held.is_certain and held.name in peers)
                if is_covered:
                    yield _ToolBreach(policy, forbidden, held, is_peer=held.name in peers)


@rule("forbidden-model", ERROR)
def forbidden_model(bound: BoundAgent) -> Iterator[Problem]:
    """An agent runs on a model that the team's policy does not allow.

    An agent without `model` runs on whatever the session uses, so it passes only if `inherit` is allowed.
    """
    model = bound.agent.model
    for policy in bound.policies:
        allowed = policy.allowed_models
        if allowed is not None and not any(is_model(model, pattern) for pattern in allowed):
            does = "inherits the session's model" if model == "inherit" else f"runs on {code(model)}"
            message = f"this agent {does}, which the policy does not allow"
            remedy = bound.remedy(policy, "model", _choices(bound.key("model"), allowed))
            yield Problem(bound.place("model"), message, remedy, breaches=(model,))
            return


@rule("forbidden-mode", ERROR)
def forbidden_mode(bound: BoundAgent) -> Iterator[Problem]:
    """An agent asks for a permission mode that the team's policy does not allow.

    An agent that sets no mode, or whose mode Claude Code ignores, counts as `default`.
    """
    mode = bound.agent.mode
    for policy in bound.policies:
        allowed = policy.allowed_modes
        if allowed is not None and mode not in allowed and not (mode == "default" and "manual" in allowed):
            message = f"this agent's permission mode is {code(mode)}, which the policy does not allow"
            remedy = bound.remedy(policy, "permissionMode", _choices(bound.key("permissionMode"), allowed))
            yield Problem(bound.place("permissionMode"), message, remedy, breaches=(mode,))
            return


@rule("required-field", ERROR)
def required_field(bound: BoundAgent) -> Iterator[Problem]:
    """An agent lacks a field that the team's policy requires.

    A field that is empty, or that Claude Code ignores, does not count. Another host's agent needs only the fields
    that its host has.
    """
    required = {field: policy for policy in bound.policies for field in policy.required_fields}
    for field, policy in required.items():
        key = bound.key(field)
        if bound.document.scope.knows("keys", field):
            is_met = bool(bound.agent.root[key]) and bound.agent.root[key].value not in (None, "")
        else:
            is_met = field not in bound.agent.keys or bound.agent.takes_effect(key)
        if not is_met:
            state = "this one has no effect" if bound.agent.root[key] else "this agent has none"
            remedy = policy.with_reason(f"give {code(key)} a value that takes effect")
            yield Problem(bound.place(field), f"the policy requires {code(key)}, and {state}", remedy, breaches=(key,))


@rule("turns-over-limit", ERROR)
def turns_over_limit(bound: BoundAgent) -> Iterator[Problem]:
    """An agent may take more turns than the team's policy allows.

    An agent without a valid `maxTurns` has no limit.
    """
    limits = [(policy.max_turns, policy) for policy in bound.policies if policy.max_turns]
    if limits:
        limit, policy = min(limits, key=lambda pair: pair[0])
        if bound.agent.max_turns is None or bound.agent.max_turns > limit:
            turns = str(bound.agent.max_turns or "any number of")
            message = f"this agent may take {turns} turns, and the policy allows {limit}"
            remedy = bound.remedy(policy, "maxTurns", f"set `{bound.key('maxTurns')}: {limit}`, or less")
            yield Problem(bound.place("maxTurns"), message, remedy, breaches=(turns,))
