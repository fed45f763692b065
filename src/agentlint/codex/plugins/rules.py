"""A Codex plugin's manifest and its apps."""

from collections.abc import Iterator

from agentlint import paths
from agentlint.claude.layout.plugins import JSON_FIELDS, Declared
from agentlint.claude.plugins.rules.manifests import missing_path
from agentlint.codex import kinds
from agentlint.codex.plugins.plugin import PluginManifest
from agentlint.finding import Label, Problem, code, series
from agentlint.project.document import Document
from agentlint.project.files import FILE, FOLDER
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup, adopt
from agentlint.rules.violations import explain
from agentlint.schemas.validation import violations

rule = RuleGroup("other-hosts")
_DEFAULTS = {"skills": "skills", "apps": ".app.json"} | {
    field: kind.in_plugin[0] for field, kind in JSON_FIELDS.items()
}
_KINDS = {"skills": FOLDER, "hooks": FILE, "mcpServers": FILE, "apps": FILE, "logo": FILE}


def subjects(document: Document) -> list[PluginManifest]:
    return [PluginManifest(document)] if document.kind is kinds.MANIFEST else []


@rule("invalid-codex-manifest", ERROR, fixable=True)
def invalid_codex_manifest(manifest: PluginManifest) -> Iterator[Problem]:
    """A field of `.codex-plugin/plugin.json` keeps Codex from installing the plugin.

    One value of the wrong type is enough. So is a blank `version`, or `websiteURL` beside `websiteUrl`.
    """
    for violation in manifest.violations:
        if not violation.is_lenient:
            yield explain(violation, kinds.MANIFEST.loss)
    interface = manifest.root["interface"]
    for link in ("website", "privacyPolicy", "termsOfService"):
        if (first := interface[f"{link}URL"]) and (second := interface[f"{link}Url"]):
            first, second = sorted((first, second), key=lambda node: node.key_span.start)
            message = f"{code(second.key)} is the same field as {code(first.key)}, so {kinds.MANIFEST.loss}"
            yield Problem(second.key_span, message, "keep one of the two", [Label(first.key_span, "given here")])


@rule("codex-plugin-unnamed", WARNING)
def codex_plugin_unnamed(manifest: PluginManifest) -> Iterator[Problem]:
    """A Codex manifest has no `name`.

    The plugin installs, but the model sees its skills under the name of a cache folder, as in `1.0.0:review`.
    """
    name = manifest.root["name"]
    if manifest.root.is_map and (not name or (name.text is not None and not name.text.strip())):
        message = "the plugin has no `name`, so Codex names its skills after its version"
        yield Problem(name.span if name else manifest.root.key_span, message, "add `name`")


@RuleGroup("plugins")("default-folder-dropped", WARNING)
def default_folder_dropped(manifest: PluginManifest) -> Iterator[Problem]:
    """`skills` names another folder, and so switches `skills/` off.

    In Claude Code the field adds to the default folder. In Codex it replaces it.
    """
    scope, field = manifest.document.scope, manifest.root["skills"]
    default = f"{scope.root}/skills"
    listed = [each for each in manifest.paths if each.node.key == "skills" and not _is_discarded(manifest, each)]
    if not listed or any(not each.kind or paths.is_within(str(each.path), default) for each in listed):
        return
    names = [name for name in sorted(scope.files.entries(default)) if scope.files.entry(f"{default}/{name}/SKILL.md")]
    lost = [name for name in names if not any(name in scope.files.entries(str(each.path)) for each in listed)]
    if lost and manifest.plugin and not manifest.plugin.is_claudes_too:
        message = f"`skills` replaces the default folder, so Codex leaves out {series(map(code, lost), limit=4)}"
        yield Problem(field.span, message, "list `./skills/` too")


@rule("codex-field-dropped", WARNING)
def codex_field_dropped(manifest: PluginManifest) -> Iterator[Problem]:
    """Codex drops a field of the wrong type, a picture given by URL, or starter prompts past its limits."""
    for violation in manifest.violations:
        if violation.is_lenient:
            yield explain(violation, "Codex drops what does not fit")._replace(fix=None)
    for picture in (each for field in manifest.pictures for each in field.one_or_many):
        if "://" in (picture.text or ""):
            message = f"{code(picture.key)} is a URL, so Codex drops the picture"
            yield Problem(picture.span, message, "put the file in the plugin, and name it as `./assets/NAME`")


def _is_discarded(manifest: PluginManifest, declared: Declared) -> bool:
    text = str(declared.node.text)
    return manifest.document.kind is kinds.MANIFEST and (
        not text.startswith("./") or text == "./" or ".." in text.split("/")
    )


def _is_default(manifest: PluginManifest, declared: Declared) -> bool:
    return declared.path == f"{manifest.document.scope.root}/{_DEFAULTS.get(declared.node.key)}"


@rule("codex-path-discarded", ERROR, fixable=True)
def codex_path_discarded(manifest: PluginManifest) -> Iterator[Problem]:
    """A path in a Codex manifest lacks `./`, is just `./`, or holds `..`.

    Codex discards it and uses the default. Where the path is the default anyway, nothing is reported.
    """
    for declared in manifest.paths:
        if _is_discarded(manifest, declared) and not _is_default(manifest, declared):
            node, text = declared.node, str(declared.node.text)
            can_mend = declared.kind and text[:1].isalnum() and ".." not in text
            message = f"Codex discards the path {code(text)}, so what it names is not loaded"
            remedy = "start it with `./`, and name something inside the plugin"
            yield Problem(node.span, message, remedy, fix=edits.set_value(node, f"./{text}") if can_mend else None)


@rule.shared("host-path-not-found", ERROR)
def host_path_not_found(manifest: PluginManifest) -> Iterator[Problem]:
    """An Enact or Codex manifest names a component or a picture that does not exist.

    Generated manifests restate `./skills/` for plugins that have no skills, so that one path is left alone.
    """
    scope, loss = manifest.document.scope, f"{manifest.host_title} has nothing to load"
    for declared in manifest.paths:
        node, path, kind = declared
        if not path or _is_discarded(manifest, declared) or (node.key == "skills" and _is_default(manifest, declared)):
            continue
        if not kind and not scope.workspace.is_ignored(path):
            yield missing_path(declared, scope.files, loss)
        elif kind and kind != (wanted := _KINDS.get(node.key, kind)):
            yield Problem(node.span, f"{code(str(node.text))} is no {wanted}, so {loss}", f"name a {wanted}")


adopt(__name__, host_path_not_found)


@rule("invalid-apps-file", ERROR, kinds=[kinds.APPS])
def invalid_apps_file(document: Document) -> Iterator[Problem]:
    """A Codex plugin's `.app.json` is not a map of apps, each with an `id`.

    Enact does not specify the file's shape, so there it only has to be JSON.
    """
    if document.scope.host.name == "codex":
        for violation in violations(document.root, "apps"):
            yield explain(violation, "Codex loads none of these apps")._replace(fix=None)
