"""Enact's manifest, by its own specification. Its paths are judged by the rules that it shares with Codex."""

from collections.abc import Iterator

from agentlint.codex.file_rules import component_in_manifest_folder
from agentlint.codex.plugins.plugin import PluginManifest
from agentlint.codex.plugins.rules import host_path_not_found
from agentlint.finding import Problem
from agentlint.project.document import Document
from agentlint.rules.registry import ERROR, RuleGroup, adopt
from agentlint.rules.violations import explain

rule = RuleGroup("other-hosts")
adopt(__name__, component_in_manifest_folder, host_path_not_found)


def subjects(document: Document) -> list[PluginManifest]:
    return [PluginManifest(document)]


@rule("invalid-enact-manifest", ERROR, fixable=True)
def invalid_enact_manifest(manifest: PluginManifest) -> Iterator[Problem]:
    """`.agents/plugin.json` breaks Enact's specification.

    It needs a `name`. An `author` needs a `name` too, and an `interface` needs `displayName` and `shortDescription`.
    """
    for violation in manifest.violations:
        yield explain(violation, "this is no valid Enact manifest")
