"""The kinds of file that Copilot CLI reads as agents."""

from agentlint.project.kinds import FileKind

_LOSS = "Copilot CLI will not load this agent"

AGENT = FileKind(
    "copilot-agent", "frontmatter", "copilot-agent", in_project=(".github/agents/",), loss=_LOSS, is_prompt=True
)
BORROWED = FileKind("copilot-claude-agent", "frontmatter", "copilot-agent", loss=_LOSS, can_be_forced=False)
"""A file in `.claude/agents/`, where `also-read-by` says that Copilot CLI loads it too."""
