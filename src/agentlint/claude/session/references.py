"""Names by which one file refers to a server, a skill or an agent.

Any of them may live in the user's own configuration. So only a near miss of a name in the repository is a mistake.
"""

import re
from collections.abc import Collection

from agentlint.claude import facts
from agentlint.claude.agents import agent
from agentlint.claude.layout.plugins import Plugin
from agentlint.claude.mcp import servers
from agentlint.claude.skills import skill
from agentlint.keeping import kept
from agentlint.project.scope import Scope
from agentlint.spelling import near_miss
from agentlint.syntax.node import Node


def slip_for(name: str, known: Collection[str]) -> str | None:
    """The known name that was meant. `db2` beside `db1` is a sibling, and no slip."""
    meant = None if name in known else near_miss(name, known)
    is_sibling = meant and re.sub(r"\d", "", name) == re.sub(r"\d", "", meant)
    return None if is_sibling else meant


def meant_prefix(scope: Scope, tool: str) -> tuple[str, str] | None:
    """For a tool's name that misses one of the scope's servers: the part as written, and as it must be."""
    known, rest = servers.names(scope), tool.removeprefix("mcp__")
    if rest == tool or not known or any(rest == name or rest.startswith(f"{name}__") for name in known):
        return None
    written, spellings = rest.partition("__")[0], _server_spellings(scope)
    meant = spellings.get(written) or slip_for(written, known)
    if not meant and (glued := next((name for name in known if rest.startswith(f"{name}_")), None)) and rest == written:
        return f"mcp__{glued}_", f"mcp__{glued}__"
    return (f"mcp__{written}", f"mcp__{meant}") if meant else None


@kept
def _server_spellings(scope: Scope) -> dict[str, str]:
    """The shorter names that people give a plugin's server."""
    found: dict[str, str] = {}
    for real, server in servers.names(scope).items():
        if server.plugin:
            own, plugin = servers.tool_part(server.name), servers.tool_part(server.plugin.name)
            found |= dict.fromkeys((own, f"{plugin}_{own}", f"plugin_{own}", f"plugin_{plugin}"), real)
    return found


@kept
def agent_ids(scope: Scope) -> set[str]:
    return {*agent.by_id(scope), *facts.load("agents")["built_in"]}


def meant_agent(scope: Scope, name: str) -> str | None:
    """The id of the agent that a name misses: by a slip, by its plugin's prefix, or by being its file's name."""
    known = agent_ids(scope)
    bare = name.removeprefix("@").removeprefix("agent-" if name.startswith("@") else "")
    bare = bare.rpartition("/")[2].removesuffix(".md")
    if name in known:
        return None
    return bare if bare in known else _agent_spellings(scope).get(bare) or slip_for(bare, known)


@kept
def _agent_spellings(scope: Scope) -> dict[str, str]:
    found = {}
    for id, (first, *_) in agent.by_id(scope).items():
        for name in (first.document.name.removesuffix(".md"), first.name):
            found[name] = id
            if first.plugin:
                found[f"{first.plugin.name}:{name}"] = id
    return found


@kept
def preloadable(scope: Scope) -> dict[str, skill.Skill]:
    """Every name by which an agent's `skills` finds one of the scope's."""
    named = skill.by_any_name(scope)
    found = {name.rpartition(":")[2]: one for name, one in named.items()} | named
    return found | {f"{scope.name}:{name}": one for name, one in named.items()} if isinstance(scope, Plugin) else found


@kept
def _skill_names(scope: Scope) -> frozenset[str]:
    return frozenset((*preloadable(scope), *facts.load("skills")["built_in"]))


def meant_skill(scope: Scope, name: str) -> str | None:
    """The skill that an entry of `skills` misses: by a slip, or by being a path or a slash command."""
    known = _skill_names(scope)
    if name in known:
        return None
    bare = name.removesuffix("/SKILL.md").removesuffix(".md").rstrip("/").rpartition("/")[2]
    titled = (one.name for one in skill.by_name(scope).values() if one.fields.get("name") == name)
    return bare if bare in known else next(titled, None) or slip_for(bare, known)


@kept
def options(plugin: Plugin) -> dict[str, Node]:
    """What `${user_config.KEY}` can name."""
    of_channels = [channel["userConfig"] for field in plugin.field("channels") for channel in field.items]
    return {option.key: option for field in (*of_channels, *plugin.field("userConfig")) for option in field.entries}
