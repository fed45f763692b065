"""The kinds of file that only Enact reads. The rest of its plugins is laid out as Codex's are."""

from agentlint.project.kinds import FileKind

MANIFEST = FileKind(
    "enact", "json", "enact", in_plugin=(".agents/plugin.json",), loss="the plugin's host cannot use it"
)
