"""Repositories that publish files for other tools, for scripts or for copying, beside those that Claude Code loads."""

import json

import pytest

from support import agent, as_json, git, posix_only, rules, write

BROKEN = agent("tools: Read, Grpe")
SKILL = "---\nname: tidy\ndescription: Tidies imports. Use before a commit.\n---\nSort the imports.\n"
ASIDE, UNKNOWN = ["file-set-aside"], ["unknown-tool"]
LIVE = {".claude/skills/tidy/SKILL.md": SKILL}
GEMINI = {"gemini-extension.json": {"name": "kit"}}


def repository(folder, files):
    return write(folder, files | {".git/HEAD": ""})


@pytest.mark.parametrize(
    ("path", "others", "expected"),
    [
        ("agents/finder.agent.md", {}, ASIDE),
        ("cursor/agents/finder.md", {}, ASIDE),
        ("home/dot_gemini/agents/finder.md", {}, ASIDE),
        ("templates/agents/gemini-agents/finder.md", {}, ASIDE),
        ("agents/finder.md", GEMINI, ASIDE),
        ("agents/finder.md", {".github/plugin/marketplace.json": {}}, ASIDE),
        ("agents/finder.md", GEMINI | {"CLAUDE.md": "Be brief.\n"}, UNKNOWN),
        ("for-claude/agents/finder.md", GEMINI, UNKNOWN),
        ("agents/gemini/finder.md", {}, UNKNOWN),
        (".claude/agents/finder.agent.md", GEMINI, UNKNOWN),
        ("codex/agents/finder.md", {"codex/.claude-plugin/plugin.json": {"name": "codex"}}, UNKNOWN),
    ],
)
def test_another_tools_agent_is_set_aside(tmp_path, path, others, expected):
    assert rules(repository(tmp_path, others | {path: BROKEN})) == expected


def test_another_tools_agent_can_be_checked_all_the_same(tmp_path):
    repository(tmp_path, {"agents/finder.agent.md": BROKEN})
    assert rules("--as", "agent", tmp_path / "agents/finder.agent.md") == UNKNOWN


@pytest.mark.parametrize(("path", "expected"), [("plugins/kit/.mcp.json", ASIDE), (".mcp.json", ["invalid-server"])])
def test_servers_within_another_tools_package(tmp_path, path, expected):
    servers = {"mcpServers": {"notes": {"url": "https://example.com/mcp"}}}
    assert rules(repository(tmp_path, GEMINI | {path: servers})) == expected


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("{category}/{name}", "unloaded-file"), ("*/*", "unloaded-file"), ("<name>", "skill-not-discovered")],
)
def test_skills_may_be_read_by_a_pattern(tmp_path, pattern, expected):
    files = {"CLAUDE.md": f"Read `.claude/skills/{pattern}/SKILL.md`.\n", ".claude/skills/code/tidy/SKILL.md": SKILL}
    assert rules(repository(tmp_path, files)) == [expected]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("ops/cron/run.sh", 'claude \\\n  -p "Follow .claude/agents/nightly.md"\n', "unloaded-file"),
        (".github/workflows/a.yml", "uses: anthropics/claude-code-action@v1\n# agents/nightly.md\n", "unloaded-file"),
        ("install.sh", "mkdir -p .claude/agents\ncp kit/agents/nightly.md .claude/agents\n", "no-frontmatter"),
        ("install.sh", "cp .claude/agents/nightly.md out && mkdir -p done\n", "no-frontmatter"),
    ],
)
def test_a_job_may_hand_a_file_to_claude_code(tmp_path, path, text, expected):
    files = {".claude/agents/nightly.md": "You review the day's commits.\n", path: text}
    assert rules(repository(tmp_path, files)) == [expected]


@pytest.mark.parametrize(("later", "expected"), [("v2.10", ASIDE), ("v2.2", UNKNOWN), ("v3", UNKNOWN)])
def test_a_superseded_release_is_an_archive(tmp_path, later, expected):
    files = {"releases/v2.9/.claude/agents/finder.md": BROKEN, f"releases/{later}/.claude/agents/finder.md": agent()}
    assert rules(repository(tmp_path, files)) == expected
    assert rules(tmp_path / "releases/v2.9") == UNKNOWN


@pytest.mark.parametrize("folder", ["claude/", ""])
def test_a_kit_for_the_users_folder_is_checked_as_one(tmp_path, folder):
    settings = {"permissions": {"defaultMode": "bypassPermissions", "denny": ["WebFetch"]}}
    files = {"README.md": "Link these into `~/.claude`.\n", f"{folder}settings.json": settings}
    found = rules(repository(tmp_path, files))
    assert "misspelled-setting" in found
    assert not {"file-not-read", "setting-ignored-here"} & set(found)


@pytest.mark.parametrize(("command", "expected"), [("true", "matcher-idle-name"), ("date", "matcher-unknown-tool")])
def test_a_retired_tools_group_may_repeat_a_live_one(tmp_path, command, expected):
    pairs = (("Edit", "true"), ("MultiEdit", command))
    groups = [{"matcher": tool, "hooks": [{"type": "command", "command": each}]} for tool, each in pairs]
    assert rules(repository(tmp_path, {".claude/settings.json": {"hooks": {"PostToolUse": groups}}})) == [expected]


@posix_only
def test_a_forced_style_may_be_linked_from_its_plugin(tmp_path):
    style = "---\nname: brief\nforce-for-plugin: true\n---\nBe brief.\n"
    repository(tmp_path, {"kit/.claude-plugin/plugin.json": {"name": "kit"}, "kit/output-styles/brief.md": style})
    (tmp_path / ".claude/output-styles").mkdir(parents=True)
    (tmp_path / ".claude/output-styles/brief.md").symlink_to("../../kit/output-styles/brief.md")
    assert rules(tmp_path) == []


@posix_only
def test_diff_sees_an_agent_that_is_linked_from_elsewhere_in_the_marketplace(tmp_path, monkeypatch):
    catalog = {"name": "team", "owner": {"name": "Team"}, "plugins": [{"name": "kit", "source": "./kit"}]}
    write(tmp_path, {".claude-plugin/marketplace.json": catalog, "shared/finder.md": agent("tools: Read")})
    (tmp_path / "kit/agents").mkdir(parents=True)
    (tmp_path / "kit/agents/finder.md").symlink_to("../../shared/finder.md")
    monkeypatch.chdir(tmp_path)
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(*command)
    write(tmp_path, {"shared/finder.md": agent("tools: Read, Bash")})
    changes = as_json("diff", "HEAD")["changes"]
    assert any(change["widens"] and "Bash" in json.dumps(change) for change in changes)


def test_a_kit_does_not_hide_the_servers_beside_it(tmp_path):
    servers = {"mcpServers": {"notes": {"url": "https://example.com/mcp"}}}
    files = {"README.md": "Copy to `~/.claude`.\n", "settings.json": {"permissions": {}}, ".mcp.json": servers}
    assert rules(repository(tmp_path, files)) == ["invalid-server"]


@pytest.mark.parametrize("folder", [".claude/agents", ".opencode/agent"])
@pytest.mark.parametrize(
    ("more", "expected"), [({"icon": "pen"}, []), ({"prompt": "Write."}, ["agent-not-discovered"])]
)
def test_json_among_agents_may_be_an_index(tmp_path, folder, more, expected):
    data = json.dumps({"name": "content", "description": "Writers."} | more, indent=2)
    assert rules(repository(tmp_path, LIVE | {f"{folder}/content/index.json": data})) == expected


def test_a_generators_source_is_no_agent(tmp_path):
    assert (
        rules(repository(tmp_path, LIVE | {"agents/finder.md": agent("tools: Read, Grpe", "extends: base.md")}))
        == ASIDE
    )


@pytest.mark.parametrize(("note", "expected"), [("\u274c", []), ("# wrong", []), ("", ["called-agent-not-found"])])
def test_a_call_may_be_shown_as_wrong(tmp_path, note, expected):
    command = f'---\ndescription: Finds.\n---\nTask(subagent_type: "finder") {note}\n'
    files = {".claude-plugin/plugin.json": {"name": "kit"}, "agents/finder.md": agent(), "commands/go.md": command}
    assert rules(repository(tmp_path, files)) == expected
