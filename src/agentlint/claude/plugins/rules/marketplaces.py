"""A marketplace's catalog, down to each local plugin."""

import json
import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.claude import facts, kinds, losses
from agentlint.claude.plugins.dependencies import dependencies, is_outside, name_and_marketplace, well_formed
from agentlint.claude.plugins.plugin import Catalog, Declaration, MarketplaceEntry
from agentlint.claude.plugins.rules.manifests import is_path
from agentlint.finding import Label, Problem, code
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.rules.violations import explain
from agentlint.spelling import near_miss

rule = RuleGroup("marketplaces")


@rule("invalid-marketplace", ERROR, fixable=True)
def invalid_marketplace(catalog: Catalog) -> Iterator[Problem]:
    """marketplace.json lacks `name`, `owner` or `plugins`, or has a field of the wrong type.

    The marketplace cannot be added, so none of its plugins can be installed.
    """
    for violation in catalog.violations:
        yield explain(violation, losses.of_file(catalog.document))


@rule("reserved-marketplace-name", ERROR)
def reserved_marketplace_name(catalog: Catalog) -> Iterator[Problem]:
    """A marketplace's name is reserved, or imitates an official one.

    Claude Code refuses to add it. A catalog whose owner is Anthropic may use Anthropic's names.
    """
    node, owner, known = catalog.root["name"], catalog.root["owner"], facts.load("plugins")
    name = (node.text or "").lower()
    is_anthropics = any("anthropic" in str(text.text).lower() for text in owner.strings)
    is_reserved = (
        not is_anthropics if name in known["anthropic_marketplaces"] else re.search(known["imitations"], name[:200])
    )
    if is_reserved or name in known["internal_marketplaces"]:
        yield Problem(
            node.span,
            f"the name {code(name)} is reserved, so {losses.of_file(catalog.document)}",
            "name it after your team",
        )


@rule("invalid-marketplace-entry", ERROR, fixable=True)
def invalid_marketplace_entry(entry: MarketplaceEntry) -> Iterator[Problem]:
    """A marketplace entry lacks a field, or has one of the wrong type.

    That plugin is lost and the others load. Entries are stricter than plugin.json: a string for `author` is fatal here.
    """
    for violation in entry.violations:
        if entry.is_fatal(violation) and not is_path(violation):
            yield explain(violation, entry.loss)


@rule("invalid-plugin-source", ERROR, fixable=True)
def invalid_plugin_source(entry: MarketplaceEntry) -> Iterator[Problem]:
    """An entry's `source` is a string, and no path that starts with `./`.

    A string is always a folder within the marketplace. A URL or `owner/repo` needs an object with its own `source`.
    """
    if not entry.has_valid_source:
        node = entry.root["source"]
        source = str(node.text)
        fix = edits.set_value(node, f"./{source}") if entry.plugin and ".." not in source else None
        remedy = (
            "move the plugin inside the marketplace"
            if ".." in source
            else 'start a folder with `./`, or write `{"source": "url", "url": ...}`'
        )
        yield Problem(
            node.span, f"{code(source)} is not a local path, so {entry.loss}", fix.title if fix else remedy, fix=fix
        )


@rule("source-key-ignored", WARNING)
def source_key_ignored(entry: MarketplaceEntry) -> Iterator[Problem]:
    """A git source has a key that Claude Code ignores, such as `branch`, or `path` outside `git-subdir`.

    The plugin is then taken from the root of the default branch.
    """
    source = entry.root["source"]
    remedies = {"branch": "write `ref`", "tag": "write `ref`", "commit": "write `sha`"}
    if source["source"].text in ("github", "url"):
        remedies["path"] = "use a `git-subdir` source, with `url` and `path`"
    for node in source.entries:
        if node.key in remedies:
            yield Problem(node.key_span, f"this source takes no {code(node.key)}, so it is ignored", remedies[node.key])


@rule("plugin-source-not-found", ERROR)
def plugin_source_not_found(entry: MarketplaceEntry) -> Iterator[Problem]:
    """An entry's local `source` does not exist.

    `claude plugin validate` does not notice. `metadata.pluginRoot` applies only to bare names, never to `./name`.
    """
    scope, node = entry.document.scope, entry.root["source"]
    if (
        entry.folder
        and entry.has_valid_source
        and not entry.plugin
        and not scope.workspace.is_ignored(f"{entry.folder}/")
    ):
        name, plugin_root = paths.name(entry.folder), entry.catalog.root["metadata"]["pluginRoot"].text
        is_under_root = plugin_root and scope.files.entry(paths.join(scope.root, f"{plugin_root}/{name}"))
        meant = name if is_under_root else scope.files.meant_name(entry.folder)
        remedy = f"did you mean {code(meant)}?" if meant else "correct the path, or remove the entry"
        yield Problem(node.span, f"there is no folder {code(str(node.text))}, so {entry.loss}", remedy)


@rule("duplicate-marketplace-entry", ERROR)
def duplicate_marketplace_entry(entry: MarketplaceEntry) -> Iterator[Problem]:
    """Two entries have one name. The first wins, silently."""
    name = entry.root["name"]
    first = entry.catalog.by_name.get(name.text or "", entry)
    if first is not entry:
        message = f"an earlier entry is also called {code(str(name.text))}, so this one is never used"
        yield Problem(name.span, message, "keep one entry a name", [Label(first.root["name"].span, "this one wins")])


@rule("strict-conflict", ERROR)
def strict_conflict(entry: MarketplaceEntry) -> Iterator[Problem]:
    """An entry with `strict: false` lists components, and the plugin has a plugin.json.

    Installing reports success, and the plugin never loads.
    """
    if clash := entry.clash:
        message = (
            f"`strict: false` forbids listing {code(clash.key)} beside a plugin.json, so this plugin will not load"
        )
        yield Problem(entry.root["strict"].span, message, "remove `strict`", [Label(clash.key_span, "listed here")])


@rule("entry-component-ignored", ERROR)
def entry_component_ignored(entry: MarketplaceEntry) -> Iterator[Problem]:
    """An entry declares hooks or servers in a form that Claude Code ignores.

    In an entry, `hooks` works only inline, and `mcpServers` and `lspServers` only where the plugin has no plugin.json.
    """
    plugin = entry.plugin
    loaded = (
        {document.path for document in plugin.of(kinds.HOOKS, kinds.MCP, kinds.LSP)}
        if plugin and entry.paths
        else set()
    )
    redundant = {declared.node.pointer for declared in entry.paths if declared.path in loaded}
    for node in entry.root["hooks"].one_or_many:
        if node.text and node.pointer not in redundant and not entry.clash:
            yield Problem(
                node.span,
                "an entry's `hooks` works only inline, so these hooks never run",
                "name the file in plugin.json" if plugin and plugin.manifest else "write the hooks here, inline",
            )
    for node in (entry.root["mcpServers"], entry.root["lspServers"]):
        if (
            node
            and node.value
            and plugin
            and plugin.manifest
            and not plugin.manifest.root[node.key]
            and node.pointer not in redundant
        ):
            default = ".mcp.json" if node.key == "mcpServers" else ".lsp.json"
            if not plugin.files.entry(f"{plugin.root}/{default}"):
                message = f"beside a plugin.json an entry's {code(node.key)} is ignored, so these servers never start"
                yield Problem(node.key_span, message, "move them into plugin.json")


@rule("version-mismatch", WARNING)
def version_mismatch(entry: MarketplaceEntry) -> Iterator[Problem]:
    """An entry and its plugin.json give different versions.

    plugin.json wins, so a release that only the entry announces reaches nobody.
    """
    announced = entry.root["version"]
    actual = entry.plugin.manifest.root["version"] if announced and entry.plugin and entry.plugin.manifest else None
    if actual and actual.text and announced.text not in (None, actual.text):
        message = f"plugin.json wins, so this plugin loads as {code(actual.text)}"
        yield Problem(announced.span, message, "keep the version in one place", [Label(actual.span, "this one counts")])


@rule("dependency-not-listed", ERROR)
def dependency_not_listed(declaration: Declaration) -> Iterator[Problem]:
    """A plugin depends on one that its marketplace does not list.

    A dependency without a marketplace is looked up in the same one. If it is absent, the dependent plugin never loads.
    In `name@1.0.0` the version is taken for a marketplace, with the same result.
    """
    for node in well_formed(declaration):
        name, market = name_and_marketplace(node)
        if node.text and market and re.fullmatch(r"v?\d+(\.[\w-]+)*|latest", market):
            message = f"{code(market)} is taken for the name of a marketplace, so this plugin will not load"
            written = {"name": name} if market == "latest" else {"name": name, "version": market}
            yield Problem(node.span, message, f"write {code(json.dumps(written))}")
    for dependency in dependencies(declaration):
        if not dependency.is_listed:
            meant = near_miss(dependency.name, dependency.catalog.by_name)
            remedy = f"did you mean {code(meant)}?" if meant else "list it, or write `NAME@MARKETPLACE`"
            message = f"the marketplace lists no {code(dependency.name)}, so this plugin will not load"
            yield Problem(dependency.node.span, message, remedy)


@rule("dependency-out-of-range", ERROR)
def dependency_out_of_range(declaration: Declaration) -> Iterator[Problem]:
    """A plugin needs a version of another that its marketplace does not have.

    The dependent plugin never loads. Only the `version` key is enforced, and not the short form `name@^1.0`.
    """
    for dependency in dependencies(declaration):
        wanted, version = dependency.node["version"], dependency.version
        if wanted.text and version and is_outside(version, wanted.text):
            message = f"{code(dependency.name)} is at {code(version)}, outside this range, so this plugin will not load"
            yield Problem(wanted.span, message, "widen the range, or release a version within it")
