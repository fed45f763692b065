"""`# agentlint: ignore[...]` comments."""

import pytest

from support import agent, findings, rules, run

FINDER = ".claude/agents/finder.md"
IGNORE = "# agentlint: ignore[retired-tool]"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([IGNORE, "tools: Read, MultiEdit"], []),
        ([f"{IGNORE} kept for old releases", "", "# why", "tools: Read, MultiEdit"], []),
        ([IGNORE, "tools:", "  - Read", "  - MultiEdit"], []),
        ([IGNORE, "tools:", "- Read", "- MultiEdit"], []),
        (["tools:", f"  {IGNORE}", "  - Read", "  - MultiEdit"], ["unused-suppression", "retired-tool"]),
        ([IGNORE, "model: haiku", "tools: Read, MultiEdit"], ["unused-suppression", "retired-tool"]),
        (["tools: Read, MultiEdit", IGNORE], ["retired-tool", "unused-suppression"]),
        (["# agentlint: ignore[invalid-model, retired-tool]", "tools: Read, MultiEdit"], ["unused-suppression"]),
        (["# agentlint: ignore[retired-tol]", "tools: Read, MultiEdit"], ["invalid-suppression", "retired-tool"]),
        (["# agentlint: ignore", "tools: Read"], ["invalid-suppression"]),
        (["# agentlint-disable retired-tool", "tools: Read"], ["invalid-suppression"]),
        (["# agentlint: ignore[agents]", "tools: Read"], ["invalid-suppression"]),
        ([f"tools: [Read, MultiEdit] {IGNORE}"], ["retired-tool", "invalid-suppression"]),
        (["# agentlint checks this file", "tools: Read"], []),
        (["experimental: |", f"  {IGNORE}", "tools: Read, MultiEdit"], ["retired-tool"]),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_what_a_comment_silences(project, lines, expected, newline):
    project({FINDER: agent(*lines).replace("\n", newline)})
    assert rules() == expected


def test_a_comment_in_the_body_is_part_of_the_prompt(project):
    project({FINDER: agent(body=f"{IGNORE}\nWork.\n")})
    assert rules() == []


def test_a_misspelling_gets_a_suggestion(project):
    project({FINDER: agent("# agentlint: ignore[retired-tol]", "tools: Read")})
    assert findings()[0]["help"] == "did you mean `retired-tool`?"


@pytest.mark.parametrize("config", ['ignore = ["retired-tool"]', 'per-path-ignores."*.md" = ["retired-tool"]'])
def test_a_comment_for_a_rule_that_did_not_run_is_not_unused(project, config):
    project({FINDER: agent(IGNORE, "tools: Read"), "agentlint.toml": config})
    assert rules() == []


def test_comments_are_not_judged_in_a_file_that_does_not_parse(project):
    project({FINDER: agent(IGNORE, "# agentlint: ignore[nothing]", "tools: Read", "no key")})
    assert rules() == ["invalid-yaml"]


def test_a_shared_file_may_need_the_comment_only_as_a_plugins(project):
    root = project({".git/HEAD": "", "p/.claude-plugin/plugin.json": {"name": "p"}, "p/agents/finder.md": ""})
    (root / ".claude/agents").mkdir(parents=True)
    (root / FINDER).symlink_to("../../p/agents/finder.md")
    project({FINDER: agent("permissionMode: bypassPermissions")})
    assert "bypass-permissions-in-plugin" in rules()
    project({FINDER: agent("# agentlint: ignore[bypass-permissions-in-plugin]", "permissionMode: bypassPermissions")})
    assert {"bypass-permissions-in-plugin", "unused-suppression"}.isdisjoint(rules())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([IGNORE, "tools: Read"], ["tools: Read"]),
        (
            ["# agentlint: ignore[invalid-model, retired-tool]", "tools: Read, MultiEdit"],
            [IGNORE, "tools: Read, MultiEdit"],
        ),
    ],
)
def test_the_fix_removes_what_is_unused(project, before, after):
    root = project({FINDER: agent(*before)})
    assert run("check", "--fix").exit_code == 0
    assert (root / FINDER).read_text() == agent(*after)
