"""`enabledPlugins`, against what is installed."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from agentlint.claude.session.session import session_of
from agentlint.claude.settings.settings import Settings
from agentlint.finding import Problem, code
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup

if TYPE_CHECKING:
    from agentlint.claude.user.installed import PluginState

rule = RuleGroup("user")


def _is_beside_installation(settings: Settings) -> bool:
    """Whether the file enables plugins, and the user has asked for a look at what is installed."""
    scope = settings.document.scope
    return bool(settings.root["enabledPlugins"]) and (scope.is_private or session_of(scope).is_complete)


def _states(settings: Settings) -> list["PluginState"]:
    """Those whose deciding entry stands in this file."""
    from agentlint.claude.user.installed import Installation

    session, path = session_of(settings.document.scope), settings.document.path
    states = session.user.plugin_states if session.user else Installation(session.project, session.settings).states
    return [state for state in states if state.switch and state.switch.tree.source.path == path]


@rule("plugin-key-misspelled", ERROR, fixable=True, when=_is_beside_installation)
def plugin_key_misspelled(settings: Settings) -> Iterator[Problem]:
    """A key of `enabledPlugins` nearly misses a plugin that is installed or listed.

    It must be exactly `NAME@MARKETPLACE`. Any other key is passed over in silence, so `true` loads nothing and `false`
    turns nothing off. This is judged with `--user`, or when you name your own folder.
    """
    for state in _states(settings):
        if state.meant and (node := settings.root["enabledPlugins"][state.key]):
            effect = "loads nothing" if state.is_wanted else "turns nothing off"
            fix = None if node.parent[state.meant] else edits.rename_key(node, state.meant)
            message = f"no plugin is called {code(state.key)}, so this entry {effect}"
            yield Problem(node.key_span, message, f"did you mean {code(state.meant)}?", fix=fix)


@rule("enabled-plugin-not-loaded", WARNING, when=_is_beside_installation)
def enabled_plugin_not_loaded(settings: Settings) -> Iterator[Problem]:
    """A plugin is enabled and does not load.

    Its marketplace no longer lists it, its copy is gone or is for another project, or a dependency does not load.
    `claude plugin list` may still call it enabled. This is judged with `--user`, or when you name your own folder.
    """
    for state in _states(settings):
        if state.is_wanted and state.absence and state.is_certain and not state.meant:
            span = settings.root["enabledPlugins"][state.key].key_span
            yield Problem(span, f"{code(state.key)} does not load: {state.absence}", state.remedy)
