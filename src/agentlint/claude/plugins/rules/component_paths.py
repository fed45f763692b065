"""The paths by which a manifest or a marketplace entry names a plugin's components."""

import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.claude import kinds
from agentlint.claude.layout import definitions
from agentlint.claude.layout.excuses import is_put_away
from agentlint.claude.layout.mentions import reader_of
from agentlint.claude.layout.plugins import JSON_FIELDS, REPLACING_FIELDS, Plugin
from agentlint.claude.plugins.plugin import Declaration, Manifest
from agentlint.claude.plugins.rules.manifests import is_path, missing_path
from agentlint.finding import Problem, code, series
from agentlint.project.document import Document
from agentlint.project.files import FILE, FOLDER
from agentlint.project.scope import is_readme
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.rules.violations import explain

rule = RuleGroup("plugins")


@rule("invalid-component-path", ERROR, fixable=True)
def invalid_component_path(declaration: Declaration) -> Iterator[Problem]:
    """A component's path does not start with `./`, or names the wrong kind of thing.

    Nothing of the plugin loads. `agents` takes `.md` files and never a folder; `hooks` and `mcpServers` take `.json`
    files. Paths count from the plugin's root, and variables are not expanded.
    """
    for violation in filter(is_path, declaration.violations):
        node, problem = violation.node, explain(violation, declaration.loss)
        text = str(node.text)
        mended = "./" + re.sub(r"^(\$\{?CLAUDE_PLUGIN_ROOT\}?/|\./)", "", text.replace("\\", "/"))
        if node.key == "agents" and not text.endswith(".md"):
            is_default = mended.rstrip("/") == "./agents" and len(declaration.root["agents"].one_or_many) == 1
            remedy = "list each agent's `.md` file, starting with `./`"
            yield problem._replace(help="remove the key: `agents/` loads by default" if is_default else remedy)
        elif node.key in JSON_FIELDS and not text.endswith((".json", ".mcpb")):
            yield problem._replace(help="name a `.json` file, starting with `./`")
        elif mended != text and text and not text.startswith(("/", "..")):
            yield problem._replace(help=f"write {code(mended)}", fix=edits.set_value(node, mended))
        else:
            yield problem._replace(help="paths count from the plugin's root, and stay inside it")


@rule("component-path-outside", ERROR)
def component_path_outside(declaration: Declaration) -> Iterator[Problem]:
    """A component's path leaves the plugin, or has a backslash.

    Claude Code refuses that component and loads the rest.
    """
    for declared in declaration.paths:
        text = str(declared.node.text)
        if declared.path is None or "\\" in text:
            why, remedy = (
                ("has a backslash", "write `/`") if "\\" in text else ("leaves the plugin", "move it into the plugin")
            )
            yield Problem(declared.node.span, f"{code(text)} {why}, so it is not loaded", remedy)


@rule("component-not-found", ERROR)
def component_not_found(declaration: Declaration) -> Iterator[Problem]:
    """A manifest names a file or folder that does not exist.

    The plugin loads without it. Letter case counts, globs are not expanded, and `agents` or `commands` still switch the
    default folder off. What git ignores may be build output, and is left alone.
    """
    scope = declaration.document.scope
    for declared in declaration.paths:
        if (
            declared.path
            and not declared.kind
            and "\\" not in declared.path
            and not scope.workspace.is_ignored(declared.path)
        ):
            yield missing_path(declared, scope.files, "the plugin loads without it")


@rule("no-skill-at-path", ERROR)
def no_skill_at_path(declaration: Declaration) -> Iterator[Problem]:
    """A path under `skills` holds no skill.

    It must be a skill's folder, or a folder of those. The path of a `SKILL.md` itself loads nothing.
    """
    plugin = declaration.plugin
    for node, path, kind in declaration.paths:
        if node.key != "skills" or not plugin or not path:
            continue
        if kind == FILE:
            yield Problem(
                node.span, f"{code(str(node.text))} is a file, so no skill loads from it", "name the skill's folder"
            )
        elif kind == FOLDER and not any(
            paths.is_within(document.path, path) for document in plugin.documents if "skill" in document.name.lower()
        ):
            yield Problem(
                node.span,
                f"{code(str(node.text))} holds no `SKILL.md`, so no skill loads from it",
                "name a skill's folder, or the folder above it",
            )


def _left_out(plugin: Plugin, field: str) -> Iterator[Document]:
    """The definitions in a field's default folder that do not load. Notes and drafts do not count."""
    kind = REPLACING_FIELDS[field]
    loaded = {document.real_path for document in plugin.documents}
    for each in definitions.search(plugin, kind, f"{plugin.root}/{field}"):
        if each.kind is not kind or each.real_path in loaded or is_readme(each.path) or is_put_away(each, plugin.root):
            continue
        # A command needs no header, but without one it is more likely a note if it lies deeper or is read by its path.
        if each.root or (kind is kinds.COMMAND and not each.subfolders and not reader_of(each)):
            yield each


@rule("default-folder-dropped", WARNING)
def default_folder_dropped(manifest: Manifest) -> Iterator[Problem]:
    """Setting `agents` or `commands` switches the default folder off, and files in it are left out.

    These fields replace their folder, even as `[]`. Where the list points into the folder, nothing reports the rest.
    """
    plugin = manifest.plugin
    for node in filter(None, (manifest.root[field] for field in REPLACING_FIELDS)):
        is_faulty = any(violation.is_under(node) for violation in manifest.violations)
        is_sound = plugin and not is_faulty and all(declared.kind for declared in plugin.declared(node))
        if plugin and is_sound and (left := list(_left_out(plugin, node.key))):
            names = series((code(document.name) for document in left), limit=3)
            message = f"{code(node.key)} replaces the `{node.key}/` folder, so {names} will not load"
            folder = f"{plugin.root}/{node.key}"
            adds_nothing = all(paths.is_within(str(each.path), folder) for each in plugin.declared(node))
            remedy = "list the rest too, or remove the key" if adds_nothing and not node.is_map else "list the rest too"
            yield Problem(node.key_span, message, remedy)
