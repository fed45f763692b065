"""The answer that a session gives to a call, before any hook has its say."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agentlint import UserError, paths
from agentlint.claude import kinds, tools
from agentlint.claude.agents import agent
from agentlint.claude.hooks.matcher import Matcher
from agentlint.claude.permissions import Call, Decision, PermissionState
from agentlint.claude.permissions.procedure import decide
from agentlint.claude.session.session import Session
from agentlint.claude.settings.merged import MergedSettings
from agentlint.claude.settings.settings import Settings
from agentlint.finding import code
from agentlint.project.files import FOLDER


class Answer(NamedTuple):
    decision: Decision
    mode: str
    files: Sequence[Settings]
    notes: Sequence[str]
    """What could change the decision, and cannot be told from the files."""


def policy_for(session: Session, call: Call, mode: str) -> PermissionState:
    project, settings = session.scopes[0], session.settings
    policy = PermissionState(
        settings.rules, project.root, project.workspace.home, mode, follow_links=project.files.real
    )
    blocks_reads, blocks_writes = (
        any(node.value for node in settings.values("permissions", key))
        for key in ("blockReadsOutsideWorkingDirectories", "blockWritesOutsideWorkingDirectories")
    )
    # A project cannot lift a block by adding folders.
    is_blocked = blocks_writes if call.tool in tools.WRITING else blocks_reads
    written = settings.added_directories(from_project=not is_blocked)
    folders = [policy.absolute(folder).rstrip("/") for folder in written if not folder.startswith("//")]
    # A folder that is missing at the start adds nothing. One that holds the file in question is taken to exist.
    target = policy.absolute(call.argument) if call.names_file else ""
    present = [one for one in folders if not one or project.files.kind(one) == FOLDER or paths.is_within(target, one)]
    return policy._replace(directories=present, blocks_reads=blocks_reads, blocks_writes=blocks_writes)


def find_agent(session: Session, name: str) -> agent.Agent | None:
    """None for a built-in agent."""
    if name in session.agent_ids:
        return session.agents.get(name)
    defined = (one for scope in session.scopes for file in scope.of(kinds.AGENT) for one in agent.agents(file))
    if refused := next((one for one in defined if one.id == name), None):
        raise UserError(f"the agent {code(name)} does not load: {refused.refusal}")
    meant = session.meant_agent(name)
    raise UserError(f"there is no agent {code(name)}" + (f"; did you mean {code(meant)}?" if meant else ""))


def answer(session: Session, call: Call, mode_flag: str | None = None, agent_name: str | None = None) -> Answer:
    settings = session.settings
    mode = settings.starting_mode(mode_flag).name
    caller = find_agent(session, agent_name) if agent_name else None
    if caller:
        mode = caller.mode_under(mode)
    if caller and (reason := _lack(caller, call.tool)):
        return Answer(Decision("deny", reason), mode, settings.files, ())
    if call.tool == "Skill":
        skill = session.skills.get(call.parameters["skill"])
        call = call._replace(grants_tools=bool(skill and skill.allowed))
    decision = decide(call, policy_for(session, call, mode))
    notes = [*_hook_notes(settings, call, decision, caller), *_setting_notes(settings, call, decision, mode)]
    if agent_name and not caller:
        notes.append(f"{code(agent_name)} is built in, and may lack this tool")
    return Answer(decision, mode, settings.files, notes)


def _hook_notes(settings: MergedSettings, call: Call, decision: Decision, caller: agent.Agent | None) -> Iterator[str]:
    if settings.hooks_switch or (decision.entry and decision.entry.effect == "deny"):
        return
    effects = {"PreToolUse": "can allow or deny it first"}
    if decision.effect == "ask":
        effects["PermissionRequest"] = "can answer the prompt"
    for owner in [*settings.values("hooks"), *([caller.field("hooks")] if caller else [])]:
        for event, effect in effects.items():
            matchers = (Matcher(group["matcher"].text or "") for group in owner[event].items)
            if any(matcher.matches(call.tool) is not False for matcher in matchers):
                yield f"a `{event}` hook in {paths.name(owner.tree.source.path)} {effect}"


def _setting_notes(settings: MergedSettings, call: Call, decision: Decision, mode: str) -> Iterator[str]:
    if decision.effect != "ask":
        return
    has_classifier = mode == "auto" or (mode == "plan" and settings.is_on("useAutoModeDuringPlan", default=True))
    if has_classifier and not decision.is_firm:
        yield f"in `{mode}` mode a classifier may answer in your place, and its verdict cannot be predicted"
    is_sandboxed = settings.is_on("sandbox", "enabled")
    skips_prompt = is_sandboxed and settings.is_on("sandbox", "autoAllowBashIfSandboxed", default=True)
    if call.tool == "Bash" and skips_prompt and (not decision.entry or decision.entry.rule.is_whole_tool):
        yield "`sandbox.enabled` is set, so the command runs unasked if the sandbox starts"
    if any(node.value for node in settings.values("permissions", "denyInsteadOfPrompting")):
        yield "`denyInsteadOfPrompting` is set, so no prompt is shown and the call is denied"


def _lack(caller: agent.Agent, tool: str) -> str | None:
    """Why an agent does not have a tool."""
    toolset, server = caller.tools, tools.server_of(tool)
    if denial := toolset.denial_of(tool):
        return f"{code(denial.text)} in `disallowedTools` takes {code(tool)} from the agent {code(caller.id)}"
    is_inherited = toolset.inherits and (tool.startswith("mcp__") or tool in tools.CONDITIONAL | tools.SEARCH)
    is_own = tool.startswith("mcp__") and not {server, f"{server}__*"}.isdisjoint(toolset.granted)
    if tool in toolset.granted or is_inherited or is_own:
        return None
    return f"the agent {code(caller.id)} does not have {code(tool)}"
