"""The kinds of file in which OpenCode finds agents."""

from agentlint.project.kinds import FileKind

AGENT = FileKind(
    "opencode-agent",
    "frontmatter",
    "opencode-agent",
    in_project=(".opencode/agent/", ".opencode/agents/"),
    loss="OpenCode ignores every field and gives this agent every tool",
    is_prompt=True,
)
CONFIG = FileKind(
    "opencode-config",
    "json",
    "opencode-config",
    in_project=("opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"),
    loss="OpenCode does not start",
    is_prompt=True,
)
