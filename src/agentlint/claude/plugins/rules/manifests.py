"""Claude Code's plugin.json, and the same fields in a marketplace entry."""

import re
from collections.abc import Iterator

from agentlint.claude import facts, kinds, losses
from agentlint.claude.layout.plugins import REPLACING_FIELDS, Declared
from agentlint.claude.plugins.plugin import Declaration, Manifest
from agentlint.finding import Problem, code
from agentlint.project.document import Document
from agentlint.project.files import Files
from agentlint.project.scope import is_readme
from agentlint.rules.registry import ERROR, INFO, WARNING, RuleGroup, style
from agentlint.rules.violations import explain, unknown_key
from agentlint.schemas.validation import Breach, Violation, violations

rule = RuleGroup("plugins")


def is_path(violation: Violation) -> bool:
    return violation.breach is Breach.BAD_VALUE and "path" in violation.schema.get("x-expects", "")


def missing_path(declared: Declared, files: Files, consequence: str) -> Problem:
    """For a path at which there is nothing, with the name beside it that was probably meant."""
    text, path = str(declared.node.text), str(declared.path)
    meant = files.meant_name(path)
    remedy = "globs are not expanded: list each path" if "*" in text else "correct the path, or restore what it names"
    return Problem(
        declared.node.span,
        f"{code(text)} does not exist, so {consequence}",
        f"did you mean {code(meant)}?" if meant else remedy,
    )


@rule("invalid-manifest", ERROR, fixable=True)
def invalid_manifest(manifest: Manifest) -> Iterator[Problem]:
    """A field of plugin.json is missing or malformed in a way that Claude Code refuses.

    One such fault, a numeric `version` or an unknown key in a `userConfig` option, and nothing of the plugin loads.
    """
    for violation in manifest.violations:
        if manifest.is_fatal(violation) and not is_path(violation):
            yield explain(violation, manifest.loss)


@rule("invalid-option-choices", ERROR)
def invalid_option_choices(declaration: Declaration) -> Iterator[Problem]:
    """A `userConfig` option has `options` that Claude Code refuses.

    They are only for a plain single string, may not repeat a value, and must contain the default. Only a required
    option may lack one.
    """
    for node, why in declaration.bad_choices():
        yield Problem(node.span, f"{why}, so {declaration.loss}")


@rule("manifest-field-dropped", WARNING, fixable=True)
def manifest_field_dropped(manifest: Manifest) -> Iterator[Problem]:
    """A descriptive field of plugin.json, such as `author`, is malformed.

    The plugin loads without the field. `claude plugin validate` fails it, and older releases refused the plugin.
    """
    for violation in manifest.violations:
        if violation.is_lenient and violation.breach is not Breach.UNKNOWN_KEY:
            yield explain(violation, "Claude Code drops the field", safe=True)


def _ignored_keys(manifest: Manifest) -> Iterator[tuple[Violation, str | None]]:
    """Each unknown key, with the absent field that it stands for if that field does anything."""
    known = facts.load("plugins")
    for violation in manifest.violations:
        key = violation.node.key
        if (
            violation.breach is Breach.UNKNOWN_KEY
            and len(violation.node.pointer) == 1
            and not manifest.document.scope.knows("keys", key)
        ):
            meant = known["meant"].get(key, violation.meant)
            yield violation, meant if meant and meant not in known["descriptive"] and not manifest.root[meant] else None


@rule("misspelled-manifest-key", ERROR, fixable=True)
def misspelled_manifest_key(manifest: Manifest) -> Iterator[Problem]:
    """A key of plugin.json is a misspelling of a field.

    Claude Code ignores unknown keys without a message, so `mcp_servers` or `command` silently loses a component.
    """
    for violation, meant in _ignored_keys(manifest):
        if not meant:
            continue
        problem = unknown_key(violation.node, meant, "what it declares is lost")
        if any(not each.is_lenient for each in violations(violation.node, f"plugin#/properties/{meant}")):
            remedy = f"the field is {code(meant)}, but correct the value too, or Claude Code refuses the whole plugin"
            yield problem._replace(help=remedy, fix=None)
        elif meant in REPLACING_FIELDS and manifest.plugin and manifest.plugin.of(REPLACING_FIELDS[meant]):
            remedy = f"the field is {code(meant)}, which must then list the files in `{meant}/` too"
            yield problem._replace(help=remedy, fix=None)
        else:
            yield problem


@style("inert-manifest-key", WARNING)
def inert_manifest_key(manifest: Manifest) -> Iterator[Problem]:
    """plugin.json has a key that Claude Code ignores, such as a marketplace entry's `category`."""
    for violation, meant in _ignored_keys(manifest):
        if not meant:
            yield Problem(
                violation.node.key_span, f"Claude Code ignores {code(violation.node.key)} in plugin.json", "remove it"
            )


@rule("invalid-plugin-file", ERROR, fixable=True, kinds=[kinds.LSP, kinds.MONITORS])
def invalid_plugin_file(document: Document) -> Iterator[Problem]:
    """A plugin's `.lsp.json` or monitors file is malformed.

    One fault drops the whole file, with the entries that are right. An unknown key is a fault too.
    """
    for violation in violations(document.root, document.kind.name):
        yield explain(violation, losses.of_file(document))


@rule("plugin-off-by-default", INFO)
def plugin_off_by_default(manifest: Manifest) -> Iterator[Problem]:
    """`defaultEnabled: false` keeps a plugin off, even under `--plugin-dir`."""
    if manifest.root["defaultEnabled"].value is False:
        yield Problem(
            manifest.root["defaultEnabled"].span,
            "this plugin stays off until a user enables it, even under `--plugin-dir`",
        )


@rule("plugin-setting-ignored", WARNING)
def plugin_setting_ignored(manifest: Manifest) -> Iterator[Problem]:
    """A manifest's `settings` holds a key other than `agent` and `subagentStatusLine`.

    A plugin cannot set permissions, hooks or variables this way.
    """
    for node in manifest.root["settings"].entries:
        if node.key not in ("agent", "subagentStatusLine"):
            yield Problem(
                node.key_span,
                f"a plugin cannot set {code(node.key)}, so it has no effect",
                "tell users in the README what to set",
            )


@style("plugin-name-style", WARNING)
def plugin_name_style(manifest: Manifest) -> Iterator[Problem]:
    """A plugin's name is not kebab-case, or starts like one of Anthropic's.

    It loads, but `claude plugin validate` objects.
    """
    name = manifest.root["name"].text
    if name and re.match(facts.load("plugins")["reserved_plugin_names"], name):
        yield Problem(
            manifest.root["name"].span, f"names like {code(name)} are kept for Anthropic's plugins", "choose another"
        )
    elif name and not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
        yield Problem(
            manifest.root["name"].span, f"{code(name)} is not lower case with hyphens", "write it like `release-kit`"
        )


@style("readme-without-permissions", WARNING)
def readme_without_permissions(manifest: Manifest) -> Iterator[Problem]:
    """A plugin has agents, hooks or servers, and its README does not state the permissions that it needs."""
    plugin = manifest.plugin
    if plugin and plugin.of(kinds.AGENT, kinds.HOOKS, kinds.MCP):
        readmes = (
            plugin.read(f"{plugin.root}/{name}") for name in plugin.files.entries(plugin.root) if is_readme(name)
        )
        if not any(readme and "permission" in readme.text.lower() for readme in readmes):
            yield Problem(
                manifest.root["name"].span,
                "the README does not say which permissions this plugin needs",
                "add a section on them",
            )
