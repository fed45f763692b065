"""A session in one project: its layers of settings merged, and the answer that it gives to a call."""

import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agentlint import UserError, paths
from agentlint.claude import facts, kinds, tools
from agentlint.claude.agents import agent
from agentlint.claude.hooks.matcher import Matcher
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.layout.projects import Project
from agentlint.claude.permissions import Call, Decision, Entry, Policy, decide, mode_named
from agentlint.claude.settings.settings import Layer, Settings
from agentlint.finding import code
from agentlint.project.document import Document
from agentlint.project.files import FOLDER
from agentlint.project.scope import Scope
from agentlint.project.workspace import Workspace
from agentlint.spelling import near_miss
from agentlint.syntax.node import Node


class Answer(NamedTuple):
    decision: Decision
    mode: str
    files: Sequence[Settings]
    notes: Sequence[str]
    """What could change the decision, and cannot be told from the files."""


def managed_files(workspace: Workspace) -> list[str]:
    folders = facts.load("settings")["managed_folder"]
    folder = folders.get(sys.platform, folders["linux"])
    extras = sorted(name for name in workspace.files.entries(f"{folder}/managed-settings.d") if name.endswith(".json"))
    return [f"{folder}/managed-settings.json", *(f"{folder}/managed-settings.d/{name}" for name in extras)]


class Session:
    """It starts in the nearest project at or above `folder`. `flagged` is the file given with `--settings`."""

    def __init__(
        self, workspace: Workspace, folder: str, flagged: str | None = None, rules: Sequence[Entry] = ()
    ) -> None:
        self.workspace = workspace
        host = workspace.host_of(kinds.SETTINGS)
        around = workspace.context(folder).scopes[::-1]
        self.project = next(
            (scope for scope in around if isinstance(scope, Project)), Project(workspace, folder, folder, host)
        )
        # The user's own files may be links to anywhere.
        home = Project(workspace, workspace.home, "", host)
        self.scopes = [self.project, *(scope for scope in around if isinstance(scope, Plugin)), home]
        claude = f"{self.project.root}/.claude"
        places: list[tuple[Layer, str | None, Scope]] = [
            ("user", f"{home.root}/.claude/settings.json", home),
            ("project", None if self.project.is_home else f"{claude}/settings.json", self.project),
            ("local", f"{claude}/settings.local.json", self.project),
            ("flag", flagged, home),
        ]
        places += [("managed", path, home) for path in managed_files(workspace)]
        self.files = [
            Settings(Document(kinds.SETTINGS, path, scope), layer)
            for layer, path, scope in reversed(places)
            if path and workspace.files.entry(path)
        ]
        """The strongest first."""
        self._flag_rules = rules
        if flagged:
            given = next((file for file in self.files if file.layer == "flag"), None)
            if cause := given.refusal if given else f"there is no file {paths.relative(flagged, folder)}":
                raise UserError(f"--settings: {cause}")

    def values(self, *keys: str) -> list[Node]:
        """What each file that counts says, the strongest first."""
        return [node for file in self.files if (node := file.get(*keys))]

    def _is_on(self, *keys: str, default: bool = False) -> bool:
        return next((bool(node.value) for node in self.values(*keys)), default)

    def mode(self, flag: str | None) -> str:
        """A project's `bypassPermissions` or `auto` is ignored, and takes the other project file's mode with it."""
        files = [file for file in self.files if not file.refusal and file.root["permissions"]["defaultMode"]]
        if files and not files[0].get("permissions", "defaultMode"):
            files = [file for file in files if file.layer == "user"]
        is_disabled = {
            "bypassPermissions": self.values("permissions", "disableBypassPermissionsMode"),
            "auto": self.values("permissions", "disableAutoMode") or self.values("disableAutoMode"),
        }
        wanted = [flag, *(file.get("permissions", "defaultMode").text for file in files[:1])]
        return mode_named(next((mode for mode in wanted if mode and not is_disabled.get(mode)), "default"))

    def _entries(self) -> list[Entry]:
        if self._is_on("allowManagedPermissionRulesOnly"):
            managed = [entry for file in self.files if file.layer == "managed" for entry in file.entries]
            return managed + [entry for entry in self._flag_rules if entry.effect != "allow"]
        return [*(entry for file in self.files for entry in file.entries), *self._flag_rules]

    def policy(self, call: Call, mode: str) -> Policy:
        files = self.workspace.files
        policy = Policy(self._entries(), self.project.root, self.workspace.home, mode, follow_links=files.real)
        blocks_reads, blocks_writes = (
            any(node.value for node in self.values("permissions", key))
            for key in ("blockReadsOutsideWorkingDirectories", "blockWritesOutsideWorkingDirectories")
        )
        # A project cannot lift a block by adding folders.
        is_blocked = blocks_writes if call.tool in tools.WRITING else blocks_reads
        adding = (file for file in self.files if not is_blocked or file.layer not in ("project", "local"))
        written = [str(item.text) for file in adding for item in file.get("permissions", "additionalDirectories").items]
        folders = [policy.absolute(folder).rstrip("/") for folder in written if not folder.startswith("//")]
        # A folder that is missing at the start adds nothing. One that holds the file in question is taken to exist.
        target = policy.absolute(call.argument) if call.names_file else ""
        present = [one for one in folders if not one or files.kind(one) == FOLDER or paths.is_within(target, one)]
        return policy._replace(directories=present, blocks_reads=blocks_reads, blocks_writes=blocks_writes)

    def find_agent(self, name: str) -> agent.Agent | None:
        """None for a built-in agent."""
        known = {id: found[0] for scope in self.scopes[::-1] for id, found in agent.by_id(scope).items()}
        built_in = facts.load("agents")["built_in"]
        if name in known or name in built_in:
            return known.get(name)
        defined = (one for scope in self.scopes for file in scope.of(kinds.AGENT) for one in agent.agents(file))
        if refused := next((one for one in defined if one.id == name), None):
            raise UserError(f"the agent {code(name)} does not load: {refused.refusal}")
        meant = near_miss(name, [*known, *built_in]) or next((id for id in known if id.endswith(f":{name}")), None)
        raise UserError(f"there is no agent {code(name)}" + (f"; did you mean {code(meant)}?" if meant else ""))

    def answer(self, call: Call, mode_flag: str | None = None, agent_name: str | None = None) -> Answer:
        mode = self.mode(mode_flag)
        caller = self.find_agent(agent_name) if agent_name else None
        if caller:
            mode = caller.mode_under(mode)
        if caller and (reason := _lack(caller, call.tool)):
            return Answer(Decision("deny", reason), mode, self.files, ())
        if call.tool == "Skill":
            call = call._replace(grants_tools=self._grants_tools(call.parameters["skill"]))
        decision = decide(call, self.policy(call, mode))
        notes = [*self._hook_notes(call, decision, caller), *self._setting_notes(call, decision, mode)]
        if agent_name and not caller:
            notes.append(f"{code(agent_name)} is built in, and may lack this tool")
        return Answer(decision, mode, self.files, notes)

    def _grants_tools(self, skill: str) -> bool:
        places = (f"/skills/{skill}/SKILL.md", f"/commands/{skill.replace(':', '/')}.md")
        documents = (document for scope in self.scopes for document in scope.of(kinds.SKILL, kinds.COMMAND))
        return any(
            tools.entries(document.root["allowed-tools"]) for document in documents if document.path.endswith(places)
        )

    def _hook_notes(self, call: Call, decision: Decision, caller: agent.Agent | None) -> Iterator[str]:
        if decision.entry and decision.entry.effect == "deny":
            return
        owners = [*self.values("hooks"), *([caller.field("hooks")] if caller else [])]
        effects = {"PreToolUse": "can allow or deny it first"}
        if decision.effect == "ask":
            effects["PermissionRequest"] = "can answer the prompt"
        for owner in () if self._is_on("disableAllHooks") else owners:
            for event, effect in effects.items():
                if any(
                    Matcher(group["matcher"].text or "").matches(call.tool) is not False for group in owner[event].items
                ):
                    yield f"a `{event}` hook in {paths.name(owner.tree.source.path)} {effect}"

    def _setting_notes(self, call: Call, decision: Decision, mode: str) -> Iterator[str]:
        if decision.effect != "ask":
            return
        has_classifier = mode == "auto" or (mode == "plan" and self._is_on("useAutoModeDuringPlan", default=True))
        if has_classifier and not decision.is_firm:
            yield f"in `{mode}` mode a classifier may answer in your place, and its verdict cannot be predicted"
        is_sandboxed = self._is_on("sandbox", "enabled") and self._is_on(
            "sandbox", "autoAllowBashIfSandboxed", default=True
        )
        if call.tool == "Bash" and is_sandboxed and (not decision.entry or decision.entry.rule.is_whole_tool):
            yield "`sandbox.enabled` is set, so the command runs unasked if the sandbox starts"
        if any(node.value for node in self.values("permissions", "denyInsteadOfPrompting")):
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
