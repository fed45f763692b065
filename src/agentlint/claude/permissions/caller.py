"""Whoever makes a call, and what the rules and the mode say to it before any hook does."""

from collections.abc import Iterator

from agentlint import UserError, paths
from agentlint.claude import facts, kinds, tools
from agentlint.claude.agents.agent import Agent, agents
from agentlint.claude.permissions import Call, Decision, PermissionState
from agentlint.claude.permissions.procedure import decide
from agentlint.claude.plugins.plugin import default_agent
from agentlint.claude.session.session import Session
from agentlint.claude.skills.skill import Skill
from agentlint.finding import code
from agentlint.project.files import FOLDER
from agentlint.spelling import fold


class Caller:
    """The main conversation of a session, or the subagent that is named."""

    def __init__(self, session: Session, mode_flag: str | None = None, subagent: str | None = None) -> None:
        self.session = session
        self.is_subagent = bool(subagent)
        self.main_agent = _main_agent(session)
        self.agent = _find_agent(session, subagent) if subagent else self.main_agent
        """None for a built-in agent, and for a main conversation that runs as no agent."""
        self.name = self.agent.id if self.agent else subagent
        self.mode = session.settings.starting_mode(mode_flag).name
        if self.agent and subagent:
            self.mode = self.agent.mode_under(self.mode)

    def lack(self, call: Call) -> str | None:
        """Why it does not have the tool, or the skill."""
        lack_of_skill = self._lack_of_skill(call.parameters["skill"]) if call.tool == "Skill" else None
        return lack_of_skill or self._lack_of_tool(call.tool)

    def _skill(self, name: str) -> Skill | None:
        from agentlint.claude.references.resolution import Reach

        return Reach(self.session).skills.get(name)

    def _lack_of_skill(self, name: str) -> str | None:
        skill = self._skill(name)
        if skill and not skill.model_may_run:
            return f"the skill {code(skill.id)} has `disable-model-invocation`, so only the user can start it"
        override = self.session.settings.value("skillOverrides", skill.id if skill else name)
        if override and override.text in ("off", "user-invocable-only") and not (skill and skill.plugin):
            return f"`skillOverrides` keeps the skill {code(name)} from the model"
        return None

    def _lack_of_tool(self, tool: str) -> str | None:
        if not self.agent:
            return None
        toolset, server, name = self.agent.tools, tools.server_of(tool), code(self.agent.id)
        if denial := toolset.denial_of(tool):
            return f"{code(denial.text)} in `disallowedTools` takes {code(tool)} from the agent {name}"
        is_inherited = toolset.inherits and (tool.startswith("mcp__") or tool in tools.CONDITIONAL | tools.SEARCH)
        is_own = tool.startswith("mcp__") and not {server, f"{server}__*"}.isdisjoint(toolset.granted)
        if tool in toolset.granted or is_inherited or is_own or (tool in tools.MAIN_ONLY and not self.is_subagent):
            return None
        return f"the agent {name} does not have {code(tool)}"

    def policy(self, call: Call) -> PermissionState:
        project, settings = self.session.project, self.session.settings
        policy = PermissionState(
            settings.rules, project.root, project.workspace.home, self.mode, follow_links=project.files.real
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
        present = [
            one for one in folders if not one or project.files.kind(one) == FOLDER or paths.is_within(target, one)
        ]
        return policy._replace(directories=present, blocks_reads=blocks_reads, blocks_writes=blocks_writes)

    def decide(self, call: Call, policy: PermissionState | None = None) -> Decision:
        """Under its own policy, or under a variant of it."""
        if reason := self.lack(call):
            return Decision("deny", reason)
        if call.tool == "Skill":
            skill = self._skill(call.parameters["skill"])
            call = call._replace(grants_tools=bool(skill and skill.allowed))
        return decide(call, policy or self.policy(call))

    def doubts(self, call: Call, decision: Decision) -> Iterator[str]:
        """What could change the decision, apart from hooks."""
        settings = self.session.settings
        if self._may_run_in_sandbox(call, decision):
            yield "`sandbox.enabled` is set, so the command runs unasked if the sandbox starts"
        if decision.effect == "ask":
            yield from self._doubts_about_prompt(decision)
        if self.name and not self.agent and decision.effect != "deny":
            yield f"{code(self.name)} is built in, and may lack this tool"
        if decision.effect != "deny" and (absence := self.absence(call)):
            yield f"{absence}, and a call of one that does not exist is refused"
        skill = self._skill(call.parameters["skill"]) if call.tool == "Skill" else None
        if skill and skill.waits_for_paths and decision.effect != "deny":
            yield f"the skill {code(skill.id)} is refused until a file that matches its `paths` is touched"
        uncompared = (one for one in settings.rules if one.rule.tool == "PowerShell" and not one.rule.is_whole_tool)
        if call.tool == "PowerShell" and not self.lack(call) and (entry := next(uncompared, None)):
            yield f"agentlint does not read PowerShell, so it cannot tell whether the {entry} matches"

    def _may_run_in_sandbox(self, call: Call, decision: Decision) -> bool:
        """The sandbox spares a command its prompt, and also runs what `dontAsk` would deny for want of a rule."""
        settings = self.session.settings
        is_unasked = self.mode == "dontAsk" and decision.effect == "deny" and not self.lack(call)
        is_sandboxed = settings.is_on("sandbox", "enabled")
        skips_prompt = is_sandboxed and settings.is_on("sandbox", "autoAllowBashIfSandboxed", default=True)
        is_open = not decision.entry or (decision.entry.effect == "ask" and decision.entry.rule.is_whole_tool)
        return call.tool == "Bash" and skips_prompt and is_open and (decision.effect == "ask" or is_unasked)

    def _doubts_about_prompt(self, decision: Decision) -> Iterator[str]:
        """What could answer in place of the user."""
        settings, mode = self.session.settings, self.mode
        has_classifier = mode == "auto" or (mode == "plan" and settings.is_on("useAutoModeDuringPlan", default=True))
        if has_classifier and not decision.is_firm:
            yield f"in `{mode}` mode a classifier may answer in your place, and its verdict cannot be predicted"
        if any(node.value for node in settings.values("permissions", "denyInsteadOfPrompting")):
            yield "`denyInsteadOfPrompting` is set, so no prompt is shown and the call is denied"

    def absence(self, call: Call) -> str | None:
        """Says so if the call names an agent or a skill that the session does not have."""
        if call.tool == "Agent" and call.argument and fold(call.argument) not in map(fold, self.session.agent_ids):
            return f"no agent {code(call.argument)} is in reach"
        if call.tool == "Skill" and not self._has_skill(name := call.parameters["skill"]):
            return f"no skill {code(name)} is in reach"
        return None

    def _has_skill(self, name: str) -> bool:
        """A workflow is called as a skill is."""
        from agentlint.claude.instructions.limits import Limits
        from agentlint.claude.instructions.skill_listing import SkillListing

        if self._skill(name) or name in facts.load("skills")["built_in"]:
            return True
        return any(entry.name == name for entry in SkillListing(self.session, Limits(self.session.settings)).wanted)


def _find_agent(session: Session, name: str) -> Agent | None:
    if name in session.agent_ids:
        return session.agents.get(name)
    defined = (one for scope in session.scopes for file in scope.of(kinds.AGENT) for one in agents(file))
    if refused := next((one for one in defined if one.id == name), None):
        raise UserError(f"the agent {code(name)} does not load: {refused.refusal}")
    meant = session.meant_agent(name)
    raise UserError(f"there is no agent {code(name)}" + (f"; did you mean {code(meant)}?" if meant else ""))


def _main_agent(session: Session) -> Agent | None:
    from_plugins = (node.text for scope in session.scopes for node in default_agent(scope) if node.text)
    name = session.settings.main_agent or next(from_plugins, None)
    if not name:
        return None
    return session.agents.get(name) or next((one for one in session.agents.values() if one.name == name), None)
