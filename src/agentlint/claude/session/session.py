"""One session: what its settings add up to, and which agents, skills and servers are in reach.

A name may live in a layer that the session was not given, such as the user's own folder. So the `meant_…` methods take
only a near miss of a name in reach for a mistake.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from agentlint.claude import facts
from agentlint.claude.agents.agent import Agent
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.mcp import servers
from agentlint.claude.mcp.servers import Server
from agentlint.claude.session import offers
from agentlint.claude.session.offers import Offer
from agentlint.claude.settings.merged import MergedSettings, is_in_whole_session, merged_settings, whole_project
from agentlint.claude.skills.skill import Skill
from agentlint.keeping import kept
from agentlint.project.scope import Scope
from agentlint.project.workspace import Workspace
from agentlint.spelling import slip_for

if TYPE_CHECKING:
    from agentlint.claude.user.layers import UserLayers


class Session:
    """It starts in `project`. `plugins` are loaded from their folders, and `user` gives it every other layer."""

    def __init__(
        self, project: Scope, settings: MergedSettings, plugins: Sequence[Plugin] = (), user: "UserLayers | None" = None
    ) -> None:
        self.project = project
        self.settings = settings
        self.user = user
        self.user_folder = user.folder if user else None
        """The user's `~/.claude`. None if the session was not given the user's layers."""
        self.is_complete = user is not None
        """Whether every layer is known, so that a name which is not in reach exists nowhere."""
        self._plugins = plugins

    @cached_property
    def scopes(self) -> list[Scope]:
        """Where its agents, skills, hooks and servers come from, the project first."""
        return [self.project, *self._plugins, *(self.user.scopes if self.user else ())]

    @cached_property
    def agent_offers(self) -> list[Offer[Agent]]:
        return offers.agent_offers(self.scopes, self.settings)

    @cached_property
    def agents(self) -> dict[str, Agent]:
        """The agent that each id starts, apart from the built-in ones."""
        return offers.in_effect(self.agent_offers)

    @cached_property
    def agent_ids(self) -> set[str]:
        """With the built-in agents."""
        return {*self.agents, *facts.load("agents")["built_in"]}

    def meant_agent(self, name: str) -> str | None:
        """The id of the agent that a name misses: by a slip, by its plugin's prefix, or by being its file's name."""
        if name in self.agent_ids:
            return None
        bare = name.removeprefix("@agent-").removeprefix("@").rpartition("/")[2].removesuffix(".md")
        return bare if bare in self.agent_ids else self._agent_spellings.get(bare) or slip_for(bare, self.agent_ids)

    @cached_property
    def _agent_spellings(self) -> dict[str, str]:
        found = {}
        for id, agent in self.agents.items():
            for name in (agent.document.name.removesuffix(".md"), agent.name):
                found[name] = id
                if agent.plugin:
                    found[f"{agent.plugin.name}:{name}"] = id
        return found

    @cached_property
    def skill_offers(self) -> list[Offer[Skill]]:
        return offers.skill_offers(self.scopes, self.settings)

    @cached_property
    def skills(self) -> dict[str, Skill]:
        """The skill or command that each name runs, apart from the built-in ones. A plugin's have its prefix."""
        named = offers.in_effect(self.skill_offers)
        by_alias = {
            f"{skill.plugin.name}:{skill.alias}" if skill.plugin else skill.alias: skill
            for skill in reversed(named.values())
            if skill.alias
        }
        return by_alias | named

    @cached_property
    def preloadable(self) -> dict[str, Skill]:
        """By every name that an agent's `skills` may use, which need not have a prefix or a sub-folder."""
        found = {name.rpartition(":")[2]: skill for name, skill in self.skills.items()}
        found |= {name.partition(":")[2]: skill for name, skill in self.skills.items() if skill.plugin}
        return found | self.skills

    @cached_property
    def _skill_names(self) -> frozenset[str]:
        return frozenset((*self.preloadable, *facts.load("skills")["built_in"]))

    def meant_skill(self, name: str) -> str | None:
        """The skill that a name misses: by a slip, or by being a path or a slash command."""
        if name in self._skill_names:
            return None
        bare = name.removesuffix("/SKILL.md").removesuffix(".md").rstrip("/").rpartition("/")[2]
        titled = (skill.name for skill in self.skills.values() if skill.fields.get("name") == name)
        return bare if bare in self._skill_names else next(titled, None) or slip_for(bare, self._skill_names)

    @cached_property
    def servers(self) -> dict[str, Server]:
        """Every server, those of agents too, by the name between `mcp__` and `__TOOL`. Some may not start."""
        found = {name: server for scope in reversed(self.scopes) for name, server in servers.names(scope).items()}
        for offer in reversed(self.user.server_offers) if self.user else ():
            found[servers.tool_part(offer.name)] = offer.thing
        return found

    def meant_prefix(self, tool: str) -> tuple[str, str] | None:
        """For a tool's name that misses one of the servers: the part as written, and as it must be."""
        known, rest = self.servers, tool.removeprefix("mcp__")
        if rest == tool or not known or any(rest == name or rest.startswith(f"{name}__") for name in known):
            return None
        written = rest.partition("__")[0]
        if meant := self._server_spellings.get(written) or slip_for(written, known):
            return f"mcp__{written}", f"mcp__{meant}"
        glued = next((name for name in known if rest.startswith(f"{name}_")), None)
        return (f"mcp__{glued}_", f"mcp__{glued}__") if glued and rest == written else None

    @cached_property
    def _server_spellings(self) -> dict[str, str]:
        """The shorter names that people give a plugin's server."""
        found: dict[str, str] = {}
        for real, server in self.servers.items():
            if server.plugin:
                own, plugin = servers.tool_part(server.name), servers.tool_part(server.plugin.name)
                found |= dict.fromkeys((own, f"{plugin}_{own}", f"plugin_{own}", f"plugin_{plugin}"), real)
        return found


@kept
def session_of(scope: Scope) -> Session:
    """The session in which a scope's files are judged."""
    return whole_session(scope.workspace) if is_in_whole_session(scope) else Session(scope, merged_settings(scope))


@kept
def whole_session(workspace: Workspace) -> Session:
    """The one that `--user` asks about."""
    from agentlint.claude.user.layers import UserLayers

    project = whole_project(workspace)
    settings = merged_settings(project)
    return Session(project, settings, user=UserLayers(project, settings))
