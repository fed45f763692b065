"""Each kind of agent and manifest that older guides teach, and what a user who followed them is told today."""

import pytest

from support import agent, findings, rules

GUARD = "hooks:\n  PreToolUse:\n    - matcher: Edit\n      hooks:\n        - type: command\n          command: {}"
ON_STOP = "hooks:\n  Stop:\n    - hooks:\n        - type: prompt\n          prompt: Is the list complete?"


@pytest.mark.parametrize(
    "header",
    [
        "tools: Read, Grep, Glob, Bash\nmodel: inherit",
        "tools: Bash, Read, Write\nmodel: sonnet\npermissionMode: default\nskills: house-style, sql-tips",
        "tools: Read, Write, Grep # the tools that it needs\nmodel: haiku # the quickest",
        "maxTurns: 50\nmemory: user\ncolor: blue",
        "permissionMode: acceptEdits",
        "permissionMode: plan",
    ],
)
def test_what_still_works_is_clean(project, header):
    project({".claude/agents/finder.md": agent(header)})
    assert rules() == []


@pytest.mark.parametrize(
    ("header", "severity", "told"),
    [
        ("permissionMode: delegate", "error", "`tools: Agent, Read`"),
        ("permissionMode: ignore", "error", "leave the key out"),
        ("permissionMode: dontAsk", "info", "write allow rules or `acceptEdits`"),
        ("permissionMode: bypassPermissions", "error", "`permissions.allow`"),
        ("mcpServers:\n  chat:", "warning", "list"),
        ("mcpServers:\n  wiki:\n    command: wiki-server", "error", "list"),
        ('mcpServers:\n  - wiki:\n      command: wiki\n      env:\n        KEY: "${WIKI_KEY}"', "error", "${WIKI_KEY}"),
        (GUARD.format('"${CLAUDE_PLUGIN_ROOT}/check.sh"'), "error", "CLAUDE_PLUGIN_ROOT"),
        ("tools: Read, Bash\n" + GUARD.format("'true'"), "warning", "Edit"),
        (GUARD.format("'true'") + "\n          once: true", "error", "`once`"),
        (ON_STOP, "info", "SubagentStop"),
        ("\n<example>\nContext: A rename is near.\n</example>\n\nmodel: inherit", "error", "`description: |`"),
        ("tools:", "error", "without the key it gets every tool"),
        ("tools: Read, MultiEdit", "error", "write `Edit`"),
        ("tools: Read, AskUserQuestion", "warning", "never gets"),
        ("tools: Task, TaskCreate, TeamCreate, SendMessage", "info", "`TeamCreate`"),
    ],
)
def test_what_no_longer_works_says_what_to_write(project, header, severity, told):
    project({".claude/agents/finder.md": agent(header)})
    [finding] = findings()
    assert finding["severity"] == severity
    assert told in f"{finding['message']} {finding['help']}"


def test_agents_on_the_command_line(project):
    definition = {"description": "Finds call sites.", "prompt": "List them.", "tools": ["Read"], "model": "sonnet"}
    project({"agents.json": {"finder": definition}})
    assert rules("agents.json") == []


def test_a_full_enact_plugin(project):
    interface = {"displayName": "Kit", "shortDescription": "Helps with releases.", "category": "Build"}
    components = {"skills": "./skills/", "commands": "./commands/", "hooks": "./hooks/hooks.json"}
    components |= {"mcpServers": "./.mcp.json", "apps": "./.app.json"}
    manifest = {"name": "kit", "version": "2.0.0", "description": "Release help.", "author": {"name": "Platform team"}}
    manifest |= components | {"interface": interface | {"logo": "./assets/logo.png", "capabilities": ["releases"]}}
    project(
        {".agents/plugin.json": manifest, "skills/notes/SKILL.md": "Write notes.\n", "commands/tag.md": "Tag it.\n"}
    )
    project({"hooks/hooks.json": {"hooks": {}}, ".mcp.json": {}, ".app.json": {}, "assets/logo.png": b"\x89PNG"})
    assert rules() == []
