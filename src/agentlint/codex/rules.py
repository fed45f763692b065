"""Manifests for Enact and Codex, by each host's own specification."""

from collections.abc import Iterator

from agentlint.claude.layout.plugins import JSON_FIELDS, Declared
from agentlint.claude.plugins.rules.manifests import missing_path
from agentlint.codex import kinds
from agentlint.codex.plugin import OtherManifest
from agentlint.finding import Problem, code
from agentlint.project.document import Document, Stray
from agentlint.project.files import FILE, FOLDER
from agentlint.project.kinds import STRAY
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.rules.violations import explain
from agentlint.schemas.validation import violations

rule = RuleGroup("other-hosts")
_DEFAULTS = {"skills": "skills", "apps": ".app.json"} | {
    field: kind.in_plugin[0] for field, kind in JSON_FIELDS.items()
}
_KINDS = {"skills": FOLDER, "hooks": FILE, "mcpServers": FILE, "apps": FILE, "logo": FILE}


def subjects(document: Document) -> list[OtherManifest]:
    is_manifest = document.kind not in (kinds.APPS, STRAY)
    return [OtherManifest(document)] if is_manifest else []


@RuleGroup("layout")("component-in-manifest-folder", ERROR)
def component_in_manifest_folder(stray: Stray) -> Iterator[Problem]:
    """A component of an Enact or Codex plugin lies beside the manifest.

    Components belong in the plugin's root, next to `.agents/` or `.codex-plugin/`.
    """
    if stray.evidence:
        yield Problem(stray.evidence, f"{stray.why}, so it is not part of the plugin", stray.remedy)


@rule("invalid-codex-manifest", ERROR, fixable=True, kinds=[kinds.MANIFEST])
def invalid_codex_manifest(manifest: OtherManifest) -> Iterator[Problem]:
    """A field of `.codex-plugin/plugin.json` has a type that makes the whole manifest unreadable to Codex."""
    for violation in manifest.violations:
        if not violation.is_lenient:
            yield explain(violation, "Codex cannot load the plugin")


@rule("codex-field-dropped", WARNING)
def codex_field_dropped(manifest: OtherManifest) -> Iterator[Problem]:
    """Codex drops a field of the wrong type, or starter prompts past its limits of three and 128 characters."""
    for violation in manifest.violations:
        if violation.is_lenient:
            yield explain(violation, "Codex drops what does not fit")._replace(fix=None)


def _is_discarded(manifest: OtherManifest, declared: Declared) -> bool:
    text = str(declared.node.text)
    return manifest.document.kind is kinds.MANIFEST and (
        not text.startswith("./") or text == "./" or ".." in text.split("/")
    )


def _is_default(manifest: OtherManifest, declared: Declared) -> bool:
    return declared.path == f"{manifest.document.scope.root}/{_DEFAULTS.get(declared.node.key)}"


@rule("codex-path-discarded", ERROR, fixable=True)
def codex_path_discarded(manifest: OtherManifest) -> Iterator[Problem]:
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


@rule("host-path-not-found", ERROR)
def host_path_not_found(manifest: OtherManifest) -> Iterator[Problem]:
    """An Enact or Codex manifest names a component or a picture that does not exist.

    Generated manifests restate `./skills/` for plugins that have no skills, so that one path is left alone.
    """
    scope, loss = manifest.document.scope, f"{manifest.host} has nothing to load"
    for declared in manifest.paths:
        node, path, kind = declared
        if not path or _is_discarded(manifest, declared) or (node.key == "skills" and _is_default(manifest, declared)):
            continue
        if not kind and not scope.workspace.is_ignored(path):
            yield missing_path(declared, scope.files, loss)
        elif kind and kind != (wanted := _KINDS.get(node.key, kind)):
            yield Problem(node.span, f"{code(str(node.text))} is no {wanted}, so {loss}", f"name a {wanted}")


@rule("invalid-apps-file", ERROR, kinds=[kinds.APPS])
def invalid_apps_file(document: Document) -> Iterator[Problem]:
    """A Codex plugin's `.app.json` is not a map of apps, each with an `id`.

    Enact does not specify the file's shape, so there it only has to be JSON.
    """
    if document.scope.host.name == "codex":
        for violation in violations(document.root, "apps"):
            yield explain(violation, "Codex loads none of these apps")._replace(fix=None)
