"""What a hook does in the place where it stands: settings, a plugin, an agent or a skill."""

from collections.abc import Iterator

from agentlint.claude import facts, tools
from agentlint.claude.hooks.handler import Handler
from agentlint.claude.hooks.matcher import Form
from agentlint.claude.hooks.owner import HookOwner, OwnerKind
from agentlint.claude.hooks.rules.declaring import hook_rule, rule
from agentlint.claude.hooks.section import Section
from agentlint.claude.session.session import session_of
from agentlint.claude.skills import skill
from agentlint.finding import Label, Problem, code
from agentlint.keeping import kept
from agentlint.project.scope import Scope
from agentlint.rules.registry import ERROR, INFO, WARNING


@rule("hooks-never-registered", ERROR)
def hooks_never_registered(owner: HookOwner) -> Iterator[Problem]:
    """A skill with `context: fork`, or a plugin's command, has hooks.

    None of them fires, so the work runs without its guard.
    """
    if owner.sections and (message := owner.unregistered):
        for_fork = "move them to the agent that the skill runs in, or drop `context: fork`"
        yield Problem(owner.node.key_span, message, for_fork if owner.is_forked else "make it a skill")


@rule("hooks-disabled", WARNING)
def hooks_disabled(owner: HookOwner) -> Iterator[Problem]:
    """The project's settings set `disableAllHooks`.

    That silences the hooks of agents and skills too.
    """
    if owner.sections and not owner.unregistered and (message := owner.switched_off):
        switches = session_of(owner.scope).settings.values("disableAllHooks")
        # In the local file it is one person's own choice.
        if any(switch.value and switch.tree.source.path.endswith("/settings.json") for switch in switches):
            yield Problem(owner.node.key_span, message, "remove `disableAllHooks`")


@hook_rule("hook-never-fires", ERROR, stops=True)
def hook_never_fires(section: Section) -> Iterator[Problem]:
    """An event comes before or after the time in which its agent's or skill's hooks are registered.

    An agent does not see its own `SubagentStart`, and a skill sees neither the start nor the end of the session.
    """
    owner, name, span = section.owner, section.node.key, section.node.key_span
    if not section.groups:
        return
    if name == "SubagentStart" and owner.in_subagent:
        message = "`SubagentStart` does not fire for an agent's own hooks, so these hooks never run"
        yield Problem(span, message, "move it to the settings, with the agent as its matcher")
    elif owner.place is OwnerKind.SKILL and section.event.is_in("not_in_skills"):
        matchers = (group.matcher for group in section.groups)
        if not any(each.form is not Form.EVERYTHING and each.matches("compact") for each in matchers):
            message = f"a {owner.document.kind}'s hooks are not registered when `{name}` fires, so these never run"
            yield Problem(span, message, "move it to the settings, or to a plugin's hooks.json")


@hook_rule("hook-needs-main-agent", WARNING, stops=True)
def hook_needs_main_agent(section: Section) -> Iterator[Problem]:
    """An agent hooks a session or prompt event, and no setting makes it the main agent.

    A subagent sees only its tool events and its own stop. If you start the agent with `--agent`, suppress this finding.
    """
    if section.groups and section.event.is_in("main_only") and section.owner.in_subagent:
        message = f"`{section.node.key}` does not fire in a subagent, so these hooks run only if it is the main agent"
        yield Problem(section.node.key_span, message, "move it to the settings, or start it with `--agent`")


SECTION_RULES = (hook_never_fires, hook_needs_main_agent)


@rule("once-unsupported", ERROR)
def once_unsupported(handler: Handler) -> Iterator[Problem]:
    """`once` stands in the hook of an agent, a settings file or a plugin.

    Only skills and commands honour it. Anywhere else the handler runs every time. On an event that comes once a
    session, such as `SessionStart`, it is left alone.
    """
    once, place = handler.node["once"], handler.owner.place
    is_repeated = not handler.group.section.event.is_in("once_a_session")
    if once.value is True and is_repeated and place is not OwnerKind.SKILL:
        holder = {
            OwnerKind.AGENT: "an agent's",
            OwnerKind.PLUGIN: "a plugin's",
            OwnerKind.SETTINGS: "a settings file's",
        }[place]
        message = f"`once` is unsupported in {holder} hook, so this handler runs every time"
        yield Problem(once.key_span, message, "have the command leave a marker file and test for it")


@kept
def _preloads(scope: Scope) -> dict[str, tools.ToolEntry]:
    agents = session_of(scope).agents.values()
    return {entry.text: entry for each in agents for entry in tools.entries(each.field("skills"))}


@rule("hooks-in-preloaded-skill", WARNING)
def hooks_in_preloaded_skill(owner: HookOwner) -> Iterator[Problem]:
    """A skill has hooks, and an agent preloads it.

    The agent gets the skill's text and none of its hooks. They run only when the skill is invoked.
    """
    if owner.place is OwnerKind.SKILL and owner.sections and not (owner.switched_off or owner.unregistered):
        own, preloads = skill.skill_of(owner.document), _preloads(owner.scope)
        entry = preloads.get(own.id) or preloads.get(own.name)
        if entry and not entry.node.tree.root["hooks"]:
            message = "an agent preloads this skill, and these hooks do not run for that agent"
            yield Problem(
                owner.node.key_span, message, "give the agent the hooks too", [Label(entry.span, "preloaded")]
            )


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
