"""The kinds of file that only Enact reads. The rest of its plugins is laid out as Codex's are."""

from dataclasses import replace

from agentlint.codex import kinds

MANIFEST = replace(
    kinds.MANIFEST,
    name="enact",
    schema="enact",
    in_plugin=(".agents/plugin.json",),
    checks=(*kinds.MANIFEST.checks, "agentlint.enact.rules"),
)
