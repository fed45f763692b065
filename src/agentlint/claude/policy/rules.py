"""A team's own demands, from `[[policy]]` in the configuration. They are judged on what an agent ends up with."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from agentlint.claude.agents.agent import Agent
from agentlint.claude.policy.names import forbidden_tools
from agentlint.claude.tools import CONDITIONAL, TOOLS
from agentlint.config import Policy
from agentlint.finding import Problem, code, series
from agentlint.rules.registry import ERROR, RuleGroup
from agentlint.source import Span

rule = RuleGroup("policy")


def _policies(agent: Agent) -> list[Policy]:
    """An agent that does not load ends up with nothing, and has its own finding."""
    document = agent.document
    return [
        policy
        for policy in document.scope.workspace.config.policies
        if (not policy.paths or any(map(policy.paths.cover, {document.path, document.real_path}))) and not agent.refusal
    ]


def _place(agent: Agent, key: str) -> Span:
    """The key's value, or for an absent key the agent's name."""
    node = agent.root[key] or agent.root["name"] or (agent.root if agent.is_json else None)
    return node.span if node else agent.document.source.line(1)


def _help(policy: Policy, remedy: str) -> str:
    return f"{remedy} ({policy.reason})" if policy.reason else remedy


@rule("forbidden-tool", ERROR)
def forbidden_tool(agent: Agent) -> Iterator[Problem]:
    """An agent ends up with a tool that the team's policy forbids.

    It counts whether the tool is listed, inherited because there is no `tools` list, or added by `memory` or
    `mcpServers`. As in `disallowedTools`, Bash stands for Monitor too, which also runs commands.
    """
    routes: dict[tuple[Span, str, str], tuple[Policy, dict[str, None]]] = {}
    for policy in _policies(agent):
        for forbidden in forbidden_tools(policy):
            for tool, route in _routes(agent, forbidden):
                routes.setdefault(route, (policy, {}))[1][tool] = None
    for (span, how, remedy), (policy, tools) in routes.items():
        message = f"this agent {how} {series(map(code, tools))}, which the policy forbids"
        yield Problem(span, message, _help(policy, remedy))


def _routes(agent: Agent, forbidden: str) -> Iterator[tuple[str, tuple[Span, str, str]]]:
    """Each tool that falls under a forbidden name, with where and how the agent comes by it, and the remedy."""
    tools = agent.tools
    is_open = tools.inherits and (forbidden in CONDITIONAL or forbidden not in TOOLS)
    inherited = (_place(agent, "tools"), "inherits", "list the tools that it needs in `tools`")
    if is_open and not tools.denial_of(forbidden):
        yield forbidden, inherited
    for tool, grant in tools.granted.items():
        if _overlap(tool, forbidden) and not tools.denial_of(forbidden):
            if grant.reason == "memory":
                yield tool, (_place(agent, "memory"), "gets, through `memory`,", "deny it in `disallowedTools`")
            elif grant.reason == "listed" and grant.entry:
                yield tool, (grant.entry.span, "gets", "remove it from `tools`")
            elif tool == forbidden:
                yield tool, inherited
    for item in agent.field("mcpServers").items:
        server = f"mcp__{item.text or next((entry.key for entry in item.entries), '')}"
        if _overlap(server, forbidden) and not (tools.denial_of(server) or tools.denial_of(forbidden)):
            yield server, (item.span, "gets, through `mcpServers`,", "remove the server, or use `disallowedTools`")


def _overlap(tool: str, forbidden: str) -> bool:
    """`mcp__db` and `mcp__db__*` stand for all of a server's tools, on either side."""
    parts = (name.removesuffix("__*").split("__") for name in (tool, forbidden))
    return all(one == other for one, other in zip(*parts, strict=False)) or (tool, forbidden) == ("Monitor", "Bash")


@rule("forbidden-model", ERROR)
def forbidden_model(agent: Agent) -> Iterator[Problem]:
    """An agent runs on a model that the team's policy does not allow.

    An agent without `model` runs on whatever the session uses, so it passes only if `inherit` is allowed.
    """
    for policy in _policies(agent):
        allowed = policy.allowed_models
        if allowed is not None and not any(_is_model(agent.model, pattern) for pattern in allowed):
            does = "inherits the session's model" if agent.model == "inherit" else f"runs on {code(agent.model)}"
            remedy = _help(policy, f"set `model` to {series(map(code, allowed), 'or')}")
            yield Problem(_place(agent, "model"), f"this agent {does}, which the policy does not allow", remedy)
            return


def _is_model(model: str, pattern: str) -> bool:
    """The brackets of `opus[1m]` are part of the name."""
    return fnmatchcase(model.lower(), pattern.lower().replace("[", "[[]"))


@rule("forbidden-mode", ERROR)
def forbidden_mode(agent: Agent) -> Iterator[Problem]:
    """An agent asks for a permission mode that the team's policy does not allow.

    An agent that sets no mode, or whose mode Claude Code ignores, counts as `default`.
    """
    for policy in _policies(agent):
        allowed, mode = policy.allowed_modes, agent.mode or "default"
        if allowed is not None and mode not in allowed and not (mode == "default" and "manual" in allowed):
            remedy = _help(policy, f"set `permissionMode` to {series(map(code, allowed), 'or')}")
            message = f"this agent's permission mode is {code(mode)}, which the policy does not allow"
            yield Problem(_place(agent, "permissionMode"), message, remedy)
            return


@rule("required-field", ERROR)
def required_field(agent: Agent) -> Iterator[Problem]:
    """An agent lacks a field that the team's policy requires.

    A field that is empty, or that Claude Code ignores, does not count.
    """
    required = {key: policy for policy in _policies(agent) for key in policy.required_fields}
    for key, policy in required.items():
        is_implied = agent.is_json and key == "name"
        is_custom = agent.document.scope.knows("keys", key)
        field = agent.root[key] if is_custom else agent.field(key)
        if not is_implied and (not field or field.value in (None, "")):
            state = "this one has no effect" if agent.root[key] else "this agent has none"
            message = f"the policy requires {code(key)}, and {state}"
            yield Problem(_place(agent, key), message, _help(policy, f"give {code(key)} a value that takes effect"))


@rule("turns-over-limit", ERROR)
def turns_over_limit(agent: Agent) -> Iterator[Problem]:
    """An agent may take more turns than the team's policy allows.

    An agent without a valid `maxTurns` has no limit.
    """
    limits = [(policy.max_turns, policy) for policy in _policies(agent) if policy.max_turns]
    if limits:
        limit, policy = min(limits, key=lambda pair: pair[0])
        if agent.max_turns is None or agent.max_turns > limit:
            message = f"this agent may take {agent.max_turns or 'any number of'} turns, and the policy allows {limit}"
            yield Problem(_place(agent, "maxTurns"), message, _help(policy, f"set `maxTurns: {limit}`, or less"))
