"""The kinds of file that Codex reads, apart from those that it shares with Claude Code."""

from agentlint.project.kinds import FileKind

_OF_AGENTS = ("agentlint.codex.agents.rules",)
_OF_PLUGINS = ("agentlint.codex.plugins.rules",)

AGENT = FileKind(
    "codex-agent",
    "toml",
    "codex-agent",
    in_project=(".codex/agents/",),
    checks=_OF_AGENTS,
    loss="Codex will not load this agent",
    is_prompt=True,
)
CONFIG = FileKind(
    "codex-config",
    "toml",
    "codex-config",
    in_project=(".codex/config.toml",),
    checks=_OF_AGENTS,
    loss="Codex does not start",
)
MANIFEST = FileKind(
    "codex",
    "json",
    "codex",
    in_plugin=(".codex-plugin/plugin.json",),
    checks=_OF_PLUGINS,
    loss="Codex cannot load the plugin",
)
APPS = FileKind(
    "apps",
    "json",
    "apps",
    in_plugin=(".app.json",),
    checks=_OF_PLUGINS,
    loss="the plugin's host cannot use it",
    can_be_forced=False,
)
MARKETPLACE = FileKind(
    "codex-marketplace",
    "json",
    "codex-marketplace",
    in_project=(".agents/plugins/marketplace.json",),
    checks=("agentlint.codex.plugins.marketplaces",),
    loss="Codex refuses the whole marketplace",
)
