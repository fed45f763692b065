"""A policy's demands on where servers and plugins come from."""

from collections.abc import Iterator
from typing import NamedTuple

from agentlint.config import POLICY_GROUP, Policy
from agentlint.credentials import mask
from agentlint.finding import Problem, code, series
from agentlint.project.governed import GovernedMarketplace, GovernedServer
from agentlint.rules.policy.patterns import is_allowed
from agentlint.rules.registry import ERROR, RuleGroup

rule = RuleGroup(POLICY_GROUP)


class BoundSource(NamedTuple):
    """A server or a marketplace with the policies that cover its file."""

    source: GovernedServer | GovernedMarketplace
    policies: list[Policy]


@rule("forbidden-server", ERROR)
def forbidden_server(bound: BoundSource) -> Iterator[Problem]:
    """A file defines an MCP server, or gives an agent one, that is not in the policy's `allowed-servers`.

    It counts in `.mcp.json`, in a plugin's manifest, in a marketplace's entry and in an agent, whether or not a setting
    has switched the server off.
    """
    if isinstance(bound.source, GovernedServer):
        yield from _not_allowed(bound, "server", [policy.allowed_servers for policy in bound.policies])


@rule("forbidden-marketplace", ERROR)
def forbidden_marketplace(bound: BoundSource) -> Iterator[Problem]:
    """A file adds a marketplace, or takes a plugin from one, that is not in the policy's `allowed-marketplaces`.

    It counts in `extraKnownMarketplaces`, in `enabledPlugins` and in a plugin's `dependencies`.
    """
    if isinstance(bound.source, GovernedMarketplace):
        yield from _not_allowed(bound, "marketplace", [policy.allowed_marketplaces for policy in bound.policies])


def _not_allowed(bound: BoundSource, noun: str, lists: list[tuple[str, ...] | None]) -> Iterator[Problem]:
    name, span, target = bound.source
    for policy, allowed in zip(bound.policies, lists, strict=True):
        if allowed is not None and not any(is_allowed(name, target, pattern) for pattern in allowed):
            choices = f"only {series(map(code, allowed))}" if allowed else "none"
            message = f"the policy does not allow the {noun} {code(name)}"
            remedy = policy.with_reason(f"remove it: `allowed-{noun}s` has {choices}")
            yield Problem(span, message, remedy, breaches=(mask(f"{name} {target}"),))
            return
