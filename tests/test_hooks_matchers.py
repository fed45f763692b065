"""Which calls a hook is chosen for."""

import pytest

from hook_support import command, in_plugin, in_settings, on
from support import agent, loud_rules

SERVERS = {"mcpServers": {"notes": {"command": "notes-server"}}}
TOOL_MATCHERS = {
    None: [
        *("", "*", ".*", "Edit, Write", "Edit | Write", "Edit|", "^(?!Read).*", "(?<t>Bash)", "(?i:bash)", "Task"),
        *("^Task$", "mcp__notes__.*", "mcp__.*__search", "mcp__notes__search", "Notebook.*", "^(Edit|Write)$"),
        *("Edit|MultiEdit", "Bash|bash", "Edit|Write|apply_patch", ".*search.*", "Edit|mcp__.*", "(Edit|Write).*"),
        *("mcp__other__.*", "mcp__.*__(write|edit).*", "Bash ?", "(a*)*b", "Write|.*_write_.*", "[EW].*"),
    ],
    "invalid-matcher": ["*.py", "**", "Edit|*", "Bash(*)", "Write(*.py)", "(?P<t>Bash)", "* ", "(Edit|Write"],
    "matcher-is-permission-rule": [
        *("Bash(git:*)", "Edit:*.py", r"Bash\(git .*\)", "Bash.*git push", "(Edit|Write):.*py", "Edit|Bash(rm *)"),
    ],
    "matcher-unknown-tool": [
        *("all", "MultiEdit", "LS", "SlashCommand", "create_issue", "Edit|write", "edit|write", "/Bash/", "!Read"),
        *("Edit, mcp__.*", "Edit | mcp__.*", "mcp__*__search", r"\ABash\Z", 'tool == "Bash"', "^bash$", r".*\.py$"),
        *("src/.*", "(Edit | Write)", "Wirte|mcp__.*", "mcp__", "^mcp__notes$", "bash.*"),
    ],
    "matcher-unknown-value": [" "],
    "matcher-unfamiliar-name": ["Deploy", "mcp__ntoes__.*"],
    "matcher-too-wide": ['tool == "Edit" || tool == "Write"', "[Edit, Write]"],
    "matcher-glob": ["Write:*", "mcp__*", "mcp__notes__*", "Write(.*)"],
}


@pytest.mark.parametrize(("rule", "matcher"), [(rule, one) for rule, many in TOOL_MATCHERS.items() for one in many])
def test_a_tool_matcher(project, rule, matcher):
    project(in_settings(on("PostToolUse", matcher)) | {".mcp.json": SERVERS})
    assert loud_rules() == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("event", "matcher", "rule"),
    [
        ("SessionStart", "startup|resume|clear|compact", None),
        ("SessionStart", "Startup", "matcher-unknown-value"),
        ("SessionEnd", "exit", "matcher-unknown-value"),
        ("PreCompact", "automatic", "matcher-unknown-value"),
        ("Notification", "permission", "matcher-unknown-value"),
        ("Notification", "quota_reached", "matcher-unfamiliar-name"),
        ("StopFailure", "rate_limit, overloaded", "matcher-unknown-value"),
        ("PreSkillShellCommand", "release", "matcher-unknown-value"),
        ("UserPromptExpansion", "/release", "matcher-unknown-value"),
        ("UserPromptExpansion", "release", None),
        ("PreModelSwitch", "sonnet", "matcher-unknown-value"),
        ("PreModelSwitch", ".*sonnet.*", None),
        ("SubagentStart", "explore", "matcher-unknown-value"),
        ("SubagentStop", "Task", "matcher-unknown-value"),
        ("SubagentStop", "finder|Explore|from-home", None),
        ("Elicitation", "ntoes", "matcher-unfamiliar-name"),
        ("FileChanged", ".env|.envrc", None),
        ("FileChanged", "*.py", "matcher-unfamiliar-name"),
        ("PostToolBatch", "Edit", "matcher-ignored"),
        ("Stop", ".*", None),
    ],
)
def test_another_event_s_matcher(project, event, matcher, rule):
    project(in_settings(on(event, matcher)) | {".mcp.json": SERVERS, ".claude/agents/finder.md": agent()})
    assert loud_rules() == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("event", "matcher", "rule"),
    [
        ("PreToolUse", "mcp__notes__search", "matcher-server-unscoped"),
        ("PreToolUse", "mcp__notes__.*|mcp__plugin_kit_notes__.*", None),
        ("PreToolUse", "mcp__plugin_kit.*", None),
        ("SubagentStart", "^finder$", "matcher-unknown-value"),
        ("SubagentStart", "kit:finder", None),
        ("SubagentStart", "finder$", None),
    ],
)
def test_a_plugin_s_own_names_are_scoped(project, event, matcher, rule):
    project(in_plugin(on(event, matcher)) | {"kit/.mcp.json": SERVERS, "kit/agents/finder.md": agent()})
    assert loud_rules() == [rule] * bool(rule)


@pytest.mark.parametrize(
    "condition", ["Bash", "Bash(git *)", "Bash(git:*)", "Bash(*)", "Write(*.py)", "Task", "mcp__notes__search", ""]
)
def test_an_if_that_can_be_true(project, condition):
    project(in_settings(on(handler=command(if_=condition))))
    assert loud_rules() == []


@pytest.mark.parametrize(
    "condition",
    [
        *("bash", "git *", "*", "Edit|Write", "Bash(a *), Bash(b *)", "Bash(a *) && Bash(b *)", "Bash(a *|b *)"),
        *("Bash (git *)", "Bash(git *", "!Bash(git *)", "Bash(^git (push|pull))", "Write(*.{py,ts})", "Agent(finder)"),
        *("mcp__notes", "mcp__notes__*", "Bash(curl * | sh)", "tool == 'Bash'"),
    ],
)
def test_an_if_that_is_never_true(project, condition):
    project(in_settings(on(handler=command(if_=condition))))
    assert loud_rules() == ["hook-if-never-true"]


def test_an_if_for_a_tool_that_the_matcher_leaves_out(project):
    project(in_settings(on(matcher="Edit", handler=command(if_="Bash(git *)"))))
    assert loud_rules() == ["hook-if-never-true"]
