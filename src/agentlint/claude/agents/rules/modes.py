"""An agent's permission mode."""

from collections.abc import Iterator

from agentlint.claude import kinds
from agentlint.claude.agents.agent import Agent
from agentlint.claude.agents.rules.fields import ignored_values
from agentlint.claude.session.session import session_of
from agentlint.finding import Label, Problem, code
from agentlint.project.document import Document
from agentlint.rules.registry import ERROR, INFO, WARNING, RuleGroup

rule = RuleGroup("agents")
_ALLOW_INSTEAD = "remove it: `permissions.allow` in the settings can approve single calls, for the whole session"


@rule("invalid-permission-mode", ERROR, fixable=True, when=Agent.breaks_schema)
def invalid_permission_mode(agent: Agent) -> Iterator[Problem]:
    """`permissionMode` is not a mode.

    Claude Code ignores it, and the agent keeps its parent's mode and all its tools. That includes `delegate`, which
    older guides recommend for team leads: give the lead a `tools` list instead.
    """
    return ignored_values(agent, "permissionMode")


@RuleGroup("security")("bypass-permissions-in-plugin", ERROR, kinds=[kinds.AGENT])
def bypass_permissions_in_plugin(document: Document) -> Iterator[Problem]:
    """An agent of a distributed plugin asks for `bypassPermissions`.

    A plugin runs on other people's machines, and should never ask to skip their permission checks. Today's Claude Code
    ignores the request, so the agent does not get what its author counted on either.
    """
    if document.scope.is_plugin and (mode := document.root["permissionMode"]).text == "bypassPermissions":
        message = "a plugin should never ask for `bypassPermissions`"
        if document.is_native:
            message += ", and Claude Code ignores the request"
        remedy = "remove it, and name the permissions that the plugin needs in its README"
        yield Problem(mode.span, message, remedy)


@rule("bypass-not-granted", ERROR)
def bypass_not_granted(agent: Agent) -> Iterator[Problem]:
    """An agent asks for `bypassPermissions`.

    A subagent cannot raise itself above its parent. The mode is refused unless the session already bypasses
    permissions, so the line changes nothing.
    """
    if agent.mode == "bypassPermissions":
        message = "an agent cannot give itself `bypassPermissions`, so its calls still need approval"
        yield Problem(agent.root["permissionMode"].span, message, _ALLOW_INSTEAD)


@rule("dont-ask-denies", INFO)
def dont_ask_denies(agent: Agent) -> Iterator[Problem]:
    """`dontAsk` denies whatever would have asked.

    Older guides present it as a way to skip prompts. The calls that it spares you are refused, not approved.
    """
    if agent.mode == "dontAsk":
        message = "`dontAsk` denies every call that no rule allows; to skip prompts, write allow rules or `acceptEdits`"
        yield Problem(agent.root["permissionMode"].span, message)


@rule("mode-overridden", WARNING)
def mode_overridden(agent: Agent) -> Iterator[Problem]:
    """The project's `defaultMode` overrides the mode that an agent asks for.

    Under a parent in `acceptEdits`, a subagent's own mode is ignored, so `plan` is no read-only guarantee. Only the
    tool lists hold under every parent.
    """
    if agent.mode not in ("plan", "dontAsk") or not agent.tools.can_change_things:
        return
    mode, parent = session_of(agent.document.scope).settings.starting_mode()
    if parent and mode == "acceptEdits":
        message = f"the session starts in `acceptEdits`, which overrides {code(str(agent.mode))}, so edits are approved"
        yield Problem(
            agent.root["permissionMode"].span, message, "limit the agent with `tools`", [Label(parent.span, "set here")]
        )
