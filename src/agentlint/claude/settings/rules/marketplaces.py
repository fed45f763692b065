"""Keys of `enabledPlugins` that can name no plugin, whatever is installed."""

import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.claude.layout.plugins import Marketplace
from agentlint.claude.settings.merged import is_in_whole_session
from agentlint.claude.settings.settings import Settings
from agentlint.finding import Fix, Problem, code
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, RuleGroup
from agentlint.syntax.node import Node

rule = RuleGroup("settings")


def _switches_plugins(settings: Settings) -> bool:
    """Where the installed plugins are at hand, `plugin-key-misspelled` knows more."""
    scope = settings.document.scope
    return settings.root["enabledPlugins"].is_map and not scope.is_home and not is_in_whole_session(scope)


def _own_name(settings: Settings, declared: Node) -> str | None:
    """What a marketplace in a folder of this repository calls itself."""
    scope, source = settings.document.scope, declared["source"]
    if source["source"].text != "directory" or not source["path"].text or re.match(r"[~/$]", source["path"].value):
        return None
    folder = paths.join(scope.root, source["path"].value)
    found = scope.workspace.scopes_at(folder) if scope.may_read(scope.files.real(folder)) else []
    return next((other.catalog.root["name"].text for other in found if isinstance(other, Marketplace)), None)


@rule("marketplace-key-differs", ERROR, fixable=True, when=_switches_plugins)
def marketplace_key_differs(settings: Settings) -> Iterator[Problem]:
    """A plugin is enabled under a key of `extraKnownMarketplaces` that is not the marketplace's own name.

    The key is no alias. Claude Code knows the marketplace by the `name` in its catalog, and finds no such plugin.
    """
    switches: dict[str, list[Node]] = {}
    for node in settings.root["enabledPlugins"].entries:
        switches.setdefault(node.key.rpartition("@")[2], []).append(node)
    for declared in settings.root["extraKnownMarketplaces"].entries:
        key, named = declared.key, switches.get(declared.key, [])
        if any(node.value is True for node in named) and (name := _own_name(settings, declared)) and name != key:
            renames = [edits.rename_key(node, node.key.removesuffix(key) + name) for node in (declared, *named)]
            fix = Fix(f"write {code(name)}", tuple(edit for one in renames if one for edit in one.edits))
            message = f"this marketplace calls itself {code(name)}, so no plugin is found under {code(f'@{key}')}"
            remedy = f"write {code(name)} here and after each `@`"
            yield Problem(declared.key_span, message, remedy, fix=fix if all(renames) else None)


@rule("plugin-key-malformed", ERROR, when=_switches_plugins)
def plugin_key_malformed(settings: Settings) -> Iterator[Problem]:
    """A key of `enabledPlugins` is not `NAME@MARKETPLACE`.

    With no marketplace, with a version or with a blank, it is passed over in silence. `true` loads nothing, and `false`
    turns nothing off.
    """
    switches = settings.root["enabledPlugins"].entries
    sound = {node.key for node in switches if re.fullmatch(r"[^@\s]+@(?!v?\d+\.\d)[^@\s]+", node.key)}
    switched = {key.partition("@")[0] for key in sound}
    for node in switches:
        is_restated = node.key.partition("@")[0].strip() in switched
        if type(node.value) is bool and not is_restated and not node.key.startswith(("//", "_", "#", "$")):
            effect = "loads nothing" if node.value else "turns nothing off"
            message = f"{code(node.key)} is not of the form `NAME@MARKETPLACE`, so this entry {effect}"
            yield Problem(node.key_span, message, "write it as `claude plugin list` does")
