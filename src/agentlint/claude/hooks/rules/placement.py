"""What a hook does in the place where it stands: settings, a plugin, an agent or a skill."""

from collections.abc import Iterator

from agentlint.claude import facts, tools
from agentlint.claude.hooks import Handler, HookOwner, MatcherGroup, Section
from agentlint.claude.hooks.defects import Cause
from agentlint.claude.hooks.owner import OwnerKind
from agentlint.claude.hooks.rules.defects import report, rule
from agentlint.claude.session.session import session_of
from agentlint.claude.skills import skill
from agentlint.finding import Label, Problem, code
from agentlint.keeping import kept
from agentlint.project.scope import Scope
from agentlint.rules.registry import ERROR, INFO, WARNING


@rule("stop-becomes-subagent-stop", INFO)
def stop_becomes_subagent_stop(section: Section) -> Iterator[Problem]:
    """An agent's `Stop` hook runs as `SubagentStop`.

    It fires when the subagent finishes, not when the session's turn ends. Its input and its JSON output name
    `SubagentStop`, and a matcher is compared with the agent's name.
    """
    if section.node.key != section.event.name and any(group.handlers and not group.defects for group in section.groups):
        yield Problem(section.node.key_span, "in a subagent `Stop` becomes `SubagentStop`, and runs when it finishes")


@rule("stop-matcher-never-matches", ERROR)
def stop_matcher_never_matches(group: MatcherGroup) -> Iterator[Problem]:
    """An agent's `Stop` hook has a matcher that is not the agent's name.

    `Stop` ignores its matcher, but in a subagent it becomes `SubagentStop`, which does not. With tool names there, the
    hook never runs.
    """
    return report(group, Cause.STOP_MATCHER)


@rule("once-unsupported", ERROR)
def once_unsupported(handler: Handler) -> Iterator[Problem]:
    """`once` stands in the hook of an agent, a settings file or a plugin.

    Only skills and commands honour it. Anywhere else the handler runs every time.
    """
    once, place = handler.node["once"], handler.owner.place
    if once.value is True and place is not OwnerKind.SKILL:
        holder = {
            OwnerKind.AGENT: "an agent's",
            OwnerKind.PLUGIN: "a plugin's",
            OwnerKind.SETTINGS: "a settings file's",
        }[place]
        message = f"`once` is unsupported in {holder} hook, so this handler runs every time"
        yield Problem(once.key_span, message, "have the command leave a marker file and test for it")


@rule("hook-never-fires", ERROR)
def hook_never_fires(section: Section) -> Iterator[Problem]:
    """An event comes before or after the time in which its agent's or skill's hooks are registered.

    An agent does not see its own `SubagentStart`, and a skill sees neither the start nor the end of the session.
    """
    return report(section, Cause.NEVER_FIRES)


@rule("hook-needs-main-agent", WARNING)
def hook_needs_main_agent(section: Section) -> Iterator[Problem]:
    """An agent hooks a session or prompt event, and no setting makes it the main agent.

    A subagent sees only its tool events and its own stop. If you start the agent with `--agent`, suppress this finding.
    """
    return report(section, Cause.MAIN_ONLY)


@rule("hooks-never-registered", ERROR)
def hooks_never_registered(owner: HookOwner) -> Iterator[Problem]:
    """A skill with `context: fork`, or a plugin's command, has hooks.

    None of them fires, so the work runs without its guard.
    """
    return report(owner, Cause.NOT_REGISTERED)


@kept
def _preloads(scope: Scope) -> dict[str, tools.ToolEntry]:
    agents = session_of(scope).agents.values()
    return {entry.text: entry for each in agents for entry in tools.entries(each.field("skills"))}


@rule("hooks-in-preloaded-skill", WARNING)
def hooks_in_preloaded_skill(owner: HookOwner) -> Iterator[Problem]:
    """A skill has hooks, and an agent preloads it.

    The agent gets the skill's text and none of its hooks. They run only when the skill is invoked.
    """
    if owner.place is OwnerKind.SKILL and owner.sections and not owner.defects:
        own, preloads = skill.skill_of(owner.document), _preloads(owner.scope)
        entry = preloads.get(own.id) or preloads.get(own.name)
        if entry and not entry.node.tree.root["hooks"]:
            message = "an agent preloads this skill, and these hooks do not run for that agent"
            yield Problem(
                owner.node.key_span, message, "give the agent the hooks too", [Label(entry.span, "preloaded")]
            )


@rule("hooks-disabled", WARNING)
def hooks_disabled(owner: HookOwner) -> Iterator[Problem]:
    """The project's settings set `disableAllHooks`.

    That silences the hooks of agents and skills too.
    """
    # In the local file it is one person's own choice.
    switches = session_of(owner.scope).settings.values("disableAllHooks") if owner.defects else []
    if any(switch.value and switch.tree.source.path.endswith("/settings.json") for switch in switches):
        yield from report(owner, Cause.SWITCHED_OFF)


@rule("hook-type-unsupported", ERROR)
def hook_type_unsupported(handler: Handler) -> Iterator[Problem]:
    """A handler's type does not work on its event.

    `prompt` and `agent` handlers need a conversation, and `SessionStart` and `Setup` take only commands. The handler
    loads, and then fails or is skipped each time.
    """
    return report(handler, Cause.TYPE)


@rule("hook-for-missing-tool", WARNING)
def hook_for_missing_tool(group: MatcherGroup) -> Iterator[Problem]:
    """An agent hooks only tools that it does not have.

    The hook never runs. If it is meant to stop the agent from writing, note that Bash can write too.
    """
    return report(group, Cause.TOOL_WITHHELD)


@rule("team-hook-without-teams", INFO)
def team_hook_without_teams(section: Section) -> Iterator[Problem]:
    """A hook waits for a team event, and the project's settings do not switch agent teams on.

    Each user may still do so in their own settings or environment.
    """
    owner, switch = section.owner, facts.load("hooks")["teams_switch"]
    is_in_project = owner.place is not OwnerKind.PLUGIN and not (owner.scope.is_collection or owner.scope.is_plugin)
    if section.event.is_in("teams") and section.groups and is_in_project:
        value = owner.env.get(switch)
        if str(value).lower() not in ("1", "true", "yes", "on"):
            message = f"this project does not switch agent teams on, so no teammate sets off {code(section.node.key)}"
            yield Problem(section.node.key_span, message, f"set `{switch}` to `1` under `env` in the settings")
