"""The kind of file that Gemini CLI reads as an agent."""

from agentlint.project.kinds import FileKind

AGENT = FileKind(
    "gemini-agent",
    "frontmatter",
    "gemini-agent",
    in_project=(".gemini/agents/",),
    loss="Gemini CLI will not load this agent",
    is_prompt=True,
)
