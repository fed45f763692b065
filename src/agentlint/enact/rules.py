"""Enact's manifest, by its own specification. Its paths are judged by the rules that it shares with Codex."""

from collections.abc import Iterator

from agentlint.codex.plugin import OtherManifest
from agentlint.finding import Problem
from agentlint.rules.registry import ERROR, RuleGroup
from agentlint.rules.violations import explain

rule = RuleGroup("other-hosts")


@rule("invalid-enact-manifest", ERROR, fixable=True)
def invalid_enact_manifest(manifest: OtherManifest) -> Iterator[Problem]:
    """`.agents/plugin.json` breaks Enact's specification.

    It needs a `name`. An `author` needs a `name` too, and an `interface` needs `displayName` and `shortDescription`.
    """
    for violation in manifest.violations:
        yield explain(violation, "this is no valid Enact manifest")
