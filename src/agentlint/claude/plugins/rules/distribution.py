"""What a plugin's users get when they install it, where that differs from what its author sees."""

import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.claude.layout.plugins import Marketplace, Plugin
from agentlint.claude.plugins.plugin import Declaration, Manifest, MarketplaceEntry, catalog_of
from agentlint.finding import Problem, code
from agentlint.keeping import kept
from agentlint.project.archives import is_archive, is_blank
from agentlint.project.document import Stray
from agentlint.rules.registry import WARNING, RuleGroup

rule = RuleGroup("marketplaces")


@rule("empty-plugin", WARNING)
def empty_plugin(declaration: Declaration) -> Iterator[Problem]:
    """A plugin has no component that Claude Code loads, so it installs and does nothing.

    Its `.claude/`, `rules/` and `CLAUDE.md` are not read. One that has only `dependencies` or `bin/` is left alone.
    """
    plugin = declaration.plugin
    if not plugin or plugin.delivers_something or isinstance(declaration, Manifest) != bool(plugin.manifest):
        return
    strays = [each for each in plugin.documents if isinstance(each, Stray) and each.counts]
    if declaration.is_refused or any(stray.meant != "instructions" for stray in strays):
        return  # Another finding names the cause.
    inside = plugin.files.entries(f"{plugin.root}/.claude")
    if isinstance(declaration, MarketplaceEntry):
        span, message = declaration.root["source"].span, "this folder holds no components, so the plugin installs empty"
    else:
        span, message = declaration.root["name"].span, "this plugin has no component that loads, so it installs empty"
    if folder := next((name for name in ("agents", "commands", "skills") if name in inside), None):
        yield Problem(span, message, f"a plugin's `.claude/` is not read: move `{folder}/` to the plugin's root")
    elif strays:
        yield Problem(span, message, "a plugin's `rules/` is not read: put what the model should know in a skill")
    elif not plugin.manifest:
        yield Problem(span, message, "name the folder that holds `agents/`, `skills/` or `.claude-plugin/`")
    elif plugin.entries:
        yield Problem(span, message, "add a skill, an agent, a command, a hook or a server")


@rule("plugin-not-listed", WARNING)
def plugin_not_listed(manifest: Manifest) -> Iterator[Problem]:
    """A plugin lies among a marketplace's plugins, and no entry lists it.

    Nobody can install it. A folder whose name marks a template, an example or a draft is left alone.
    """
    plugin = manifest.plugin
    if not plugin or plugin.entries or not manifest.root:
        return
    above = (
        scope for scope in reversed(plugin.workspace.context(plugin.root).scopes) if isinstance(scope, Marketplace)
    )
    marketplace = next(above, None)
    name = paths.name(plugin.root)
    if not marketplace or is_archive(name) or is_blank(name) or re.search(r"example|template|sample", name):
        return
    if _lies_among_listed(plugin, marketplace) and not _is_listed_as_remote(plugin, marketplace):
        source = f"./{paths.relative(plugin.root, marketplace.root)}"
        yield Problem(
            manifest.root["name"].span,
            f"the marketplace does not list {code(plugin.name)}, so nobody can install it",
            f"add an entry with the source {code(source)} to marketplace.json",
        )


def _lies_among_listed(plugin: Plugin, marketplace: Marketplace) -> bool:
    folder = paths.parent(plugin.root)
    return plugin.root != marketplace.root and folder in _folders_of_plugins(marketplace)


@kept
def _folders_of_plugins(marketplace: Marketplace) -> set[str]:
    catalog = catalog_of(marketplace.catalog)
    if not catalog.root["plugins"].is_list:
        return set()
    usual = {f"{marketplace.root}/plugins"} - marketplace.listings.keys()
    return usual | {paths.parent(folder) for folder in marketplace.listings if folder != marketplace.root}


def _is_listed_as_remote(plugin: Plugin, marketplace: Marketplace) -> bool:
    """An entry of its name may fetch this very folder from git. A wrong local source is another finding."""
    listed = catalog_of(marketplace.catalog).by_name
    return plugin.name in listed or paths.name(plugin.root) in listed
