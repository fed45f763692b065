"""The kinds of file that Codex reads, apart from those that it shares with Claude Code."""

from agentlint.project.kinds import FileKind

_RULES = ("agentlint.codex.rules",)
_LOSS = "the plugin's host cannot use it"

MANIFEST = FileKind("codex", "json", "codex", in_plugin=(".codex-plugin/plugin.json",), checks=_RULES, loss=_LOSS)
APPS = FileKind("apps", "json", "apps", in_plugin=(".app.json",), checks=_RULES, loss=_LOSS, can_be_forced=False)
