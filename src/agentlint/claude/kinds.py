"""The kinds of file that Claude Code reads. Discovery, parsing, `--as`, the hook's filter and the editor read this."""

from agentlint.project.kinds import FileKind


def _rules_of(*subjects: str) -> tuple[str, ...]:
    return tuple(f"agentlint.claude.{subject}.rules" for subject in subjects)


def _instruction_rules(*modules: str) -> tuple[str, ...]:
    return tuple(f"agentlint.claude.instructions.rules.{module}" for module in modules)


SETTINGS = FileKind(
    "settings",
    "json",
    "settings",
    in_project=(".claude/settings.json", ".claude/settings.local.json"),
    checks=(
        *_rules_of("settings", "permissions", "hooks"),
        *_instruction_rules("settings"),
        "agentlint.claude.user.rules.plugins",
    ),
    loss="the whole file is skipped",
    may_name_scripts=True,
)
MCP = FileKind(
    "mcp",
    "json",
    "mcp",
    in_project=(".mcp.json",),
    in_plugin=(".mcp.json",),
    checks=_rules_of("mcp"),
    loss="none of these servers will start",
)
AGENT = FileKind(
    "agent",
    "frontmatter",
    "agent",
    in_project=(".claude/agents/",),
    in_plugin=("agents/",),
    checks=(*_rules_of("frontmatter", "agents", "hooks", "mcp", "references"), *_instruction_rules("prompts")),
    loss="this agent will not load",
    max_bytes=1_048_576,
    is_prompt=True,
    may_name_scripts=True,
)
AGENTS_JSON = FileKind(
    "agents-json",
    "json",
    "agents-json",
    anywhere=("agents.json",),
    checks=AGENT.checks,
    loss="Claude Code will refuse `--agents` and exit",
    is_prompt=True,
)
SKILL = FileKind(
    "skill",
    "frontmatter",
    "skill",
    in_project=(".claude/skills/",),
    in_plugin=("skills/",),
    anywhere=("SKILL.md",),
    checks=(*_rules_of("frontmatter", "skills", "hooks", "references"), *_instruction_rules("prompts", "listing")),
    loss="this skill will not load",
    max_bytes=1_000_000,
    is_prompt=True,
    may_name_scripts=True,
)
COMMAND = FileKind(
    "command",
    "frontmatter",
    "skill",
    in_project=(".claude/commands/",),
    in_plugin=("commands/",),
    checks=SKILL.checks,
    loss="this command will not load",
    is_prompt=True,
    may_name_scripts=True,
)
MEMORY = FileKind(
    "memory",
    "text",
    in_project=(".claude/agent-memory/*/MEMORY.md", ".claude/agent-memory-local/*/MEMORY.md"),
    checks=(*_rules_of("memory"), *_instruction_rules("prompts")),
    is_prompt=True,
    can_be_forced=False,
)
INSTRUCTIONS = FileKind(
    "instructions",
    "text",
    anywhere=("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"),
    checks=_instruction_rules("imports", "files"),
    loss="the model cannot read it",
    max_bytes=4_194_304,
    is_prompt=True,
    may_import=True,
)
RULE = FileKind(
    "rule",
    "frontmatter",
    "rule",
    in_project=(".claude/rules/",),
    checks=(*INSTRUCTIONS.checks, *_instruction_rules("paths")),
    loss=INSTRUCTIONS.loss,
    max_bytes=INSTRUCTIONS.max_bytes,
    is_prompt=True,
    may_import=True,
)
IMPORTED = FileKind(
    "imported", "text", loss=INSTRUCTIONS.loss, max_bytes=INSTRUCTIONS.max_bytes, is_prompt=True, can_be_forced=False
)
UNREAD = FileKind("unread-instructions", "text", checks=_instruction_rules("unread"), can_be_forced=False)
OUTPUT_STYLE = FileKind(
    "output-style",
    "frontmatter",
    "output-style",
    in_project=(".claude/output-styles/",),
    in_plugin=("output-styles/",),
    checks=_instruction_rules("styles", "prompts"),
    loss=INSTRUCTIONS.loss,
    is_prompt=True,
)
WORKFLOW = FileKind(
    "workflow",
    "text",
    in_project=(".claude/workflows/",),
    in_plugin=("workflows/",),
    checks=_instruction_rules("workflows"),
    loss="this workflow will not load",
    can_be_forced=False,
)
PLUGIN = FileKind(
    "plugin",
    "json",
    "plugin",
    in_plugin=(".claude-plugin/plugin.json",),
    anywhere=("plugin.json",),
    checks=_rules_of("plugins", "hooks", "mcp"),
    loss="the whole plugin will not load",
    may_name_scripts=True,
)
MARKETPLACE = FileKind(
    "marketplace",
    "json",
    "marketplace",
    anywhere=("marketplace.json",),
    checks=PLUGIN.checks,
    loss="the marketplace cannot be added",
    may_name_scripts=True,
)
HOOKS = FileKind(
    "hooks",
    "json",
    "hooks#/$defs/file",
    in_plugin=("hooks/hooks.json",),
    anywhere=("hooks.json",),
    checks=_rules_of("hooks"),
    loss="none of these hooks will run",
    may_name_scripts=True,
)
LSP = FileKind(
    "lsp",
    "json",
    "lsp",
    in_plugin=(".lsp.json",),
    checks=_rules_of("plugins"),
    loss="none of these language servers will start",
)
MONITORS = FileKind(
    "monitors",
    "json",
    "monitors",
    in_plugin=("monitors/monitors.json",),
    checks=_rules_of("plugins"),
    loss="none of these monitors will start",
    can_be_forced=False,
)
USER_STATE = FileKind(
    "user-state",
    "text",
    checks=("agentlint.claude.user.rules.state",),
    loss="Claude Code will not start",
    can_be_forced=False,
)

ALL = tuple(row for row in globals().values() if isinstance(row, FileKind))
