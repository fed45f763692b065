import os

import pytest

from support import agent, as_json, findings, rules, run

TYPO = agent("tools: Read, Grpe")
SKILL = "---\ndescription: States the rules.\n---\nValidate input.\n"
MANIFEST = ".claude-plugin/plugin.json"


def paths(*arguments):
    return [finding["path"] for finding in findings(*arguments)]


def checked(*arguments):
    return as_json("check", *arguments)["summary"]["files"]


def catalog(*entries):
    return {"name": "tools", "owner": {"name": "Platform team"}, "plugins": list(entries)}


@pytest.mark.parametrize("named", [[], ["."], ["plugins"], ["plugins/kit"], ["plugins/kit/agents"]])
def test_any_path_gives_the_verdict_of_the_file_itself(project, named):
    file = "plugins/kit/agents/finder.md"
    project({".claude-plugin/marketplace.json": catalog({"name": "kit", "source": "./plugins/kit"})})
    project({file: agent("permissionMode: bypassPermissions")})
    assert rules(file) == ["bypass-permissions-in-plugin"]
    assert findings(*named) == findings(file)


def test_stdin_is_judged_where_its_name_puts_it(project):
    project({f"kit/{MANIFEST}": {"name": "kit"}})
    found = findings("-", "--stdin-filename", "kit/agents/new.md", stdin=agent("permissionMode: plan"))
    assert [(f["rule"], f["path"]) for f in found] == [("plugin-ignores-field", "kit/agents/new.md")]


def test_only_findings_in_the_named_paths_are_reported(project):
    project({".claude/agents/a.md": TYPO, ".claude/agents/b.md": agent("tools: Read, Grpe", name="other")})
    assert paths(".claude/agents/b.md") == [".claude/agents/b.md"]


def test_two_projects_do_not_see_each_other(project):
    project({"one/.claude/agents/a.md": agent(), "two/.claude/agents/a.md": agent()})
    assert findings("one", "two") == []


def test_context_stops_at_the_git_root(project):
    project(
        {MANIFEST: {"name": "kit"}, "agents/inner/.git/HEAD": "", "agents/inner/a.md": agent("permissionMode: plan")}
    )
    assert rules("agents/inner") == []


def test_the_home_directory_is_read_only_when_named(project, monkeypatch):
    root = project({".claude/settings.json": "{,}", "code/a.md": TYPO})
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(root))
    assert rules("code") == ["unknown-tool"]  # Below a `.claude/`, this file would be no collection's agent.
    assert rules(".claude") == ["invalid-json"]


@pytest.mark.parametrize("path", ["agents/a.md", "src/agents/review/a.md", "review/a.md", "a.md"])
def test_a_collection_is_found_by_its_headers(project, path):
    project({path: TYPO, "notes.md": "# Notes\n", "post.md": "---\ntitle: A post\n---\n"})
    assert (paths(), checked()) == ([path], 1)


def test_a_broken_header_counts_only_when_it_is_named(project):
    project({"agents/a.md": "# No header\n", "agents/README.md": "# Agents\n", "agents/b.md": agent()})
    assert rules() == []
    assert paths("agents") == paths("agents/a.md") == ["agents/a.md"]


@pytest.mark.parametrize(
    "path",
    [
        *(".github/agents/a.agent.md", "opencode/agents/a.md", ".kiro/agents/a.md"),
        *("docs/ja-JP/agents/a.md", "skills/review/agents/a.md", "node_modules/kit/agents/a.md", "build/agents/a.md"),
        *("env/lib/agents/a.md", ".claude/worktrees/x/.claude/agents/a.md", "notes/a.md", ".agents/skills/a/SKILL.md"),
    ],
)
def test_look_alikes_are_left_alone(project, path):
    project(
        {".claude/settings.json": {}, ".gitignore": "build/\n", "env/pyvenv.cfg": "", "skills/review/SKILL.md": SKILL}
    )
    project({path: agent("model: sonet")})
    assert findings() == []


def test_what_claude_code_loads_is_checked_even_if_git_ignores_it(project):
    project({".gitignore": ".claude/\n*.md\n", ".claude/agents/.hidden/a.md": TYPO})
    assert rules() == ["unknown-tool"]


def test_a_gitignore_can_take_a_folder_back(project):
    project({".gitignore": "kits/*\n!kits/ours\n", "kits/ours/agents/a.md": TYPO, "kits/theirs/agents/a.md": TYPO})
    assert paths() == ["kits/ours/agents/a.md"]


def test_paths_in_manifests_are_followed(project):
    project({".claude-plugin/marketplace.json": catalog({"name": "kit", "source": "./.kits/kit"})})
    project({f".kits/kit/{MANIFEST}": {"name": "kit", "agents": ["./crew/a.md"]}, ".kits/kit/crew/a.md": TYPO})
    assert paths() == [".kits/kit/crew/a.md"]


def test_a_linked_file_is_reported_once(project):
    root = project({MANIFEST: {"name": "kit"}, ".claude/agents/a.md": TYPO})
    os.symlink(os.path.join(".claude", "agents"), root / "agents", target_is_directory=True)
    assert (rules(), rules("agents"), checked()) == (["unknown-tool"], ["unknown-tool"], 2)


def test_another_hosts_plugin_gets_no_claims_about_claude_code(project):
    project(
        {
            ".agents/plugin.json": {"name": "kit"},
            "agents/a.md": agent("tools: Grpe", "permissionMode: bypassPermissions"),
        }
    )
    [finding] = findings()
    assert finding["message"] == "a plugin should never ask for `bypassPermissions`"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"finder": {"description": "d", "systemPrompt": "p"}}, ["invalid-agents-json"]),
        ({"agents": {"finder": {"description": "d", "prompt": "p"}}}, ["invalid-agents-json"]),
        ([{"name": "finder", "description": "d", "prompt": "p"}], ["invalid-agents-json"]),
        ({"finder": {"description": "d", "prompt": "p", "allowedTools": ["Read"]}}, ["misspelled-key"]),
        ('{"finder": {"description": "d", "prompt": "p",}}', ["invalid-json"]),
        ({"agents": [{"name": "finder", "description": "d", "downloads": 3}]}, []),
        ({"version": 2, "agents": ["finder"]}, []),
    ],
)
def test_agents_json_counts_by_its_shape(project, data, expected):
    project({"agents.json": data})
    assert rules() == expected


def test_as_names_the_kind(project):
    project({"team.json": {"finder": {"description": "d", "prompt": "p", "maxTurns": "2"}}})
    assert run("check", "team.json").exit_code == 2
    assert rules("team.json", "--as", "agents-json") == ["invalid-agents-json"]


@pytest.mark.parametrize(
    ("path", "content", "rule"),
    [
        (".claude/Agents/a.md", agent(), "agent-not-discovered"),
        (".claude/subagents/a.md", agent(), "agent-not-discovered"),
        (".claude/agents/a.MD", agent(), "agent-not-discovered"),
        (".claude/agents/a.yaml", "name: a\ndescription: d\n", "agent-not-discovered"),
        (".claude/agents/data.json", {"rows": []}, None),
        (".claude/skills/SKILL.md", SKILL, "skill-not-discovered"),
        (".claude/skills/a/SKILLS.md", SKILL, "skill-not-discovered"),
        (".claude/skills/synced/SKILL.md", SKILL, "skill-not-discovered"),
        (".claude/skills/README.md", "# Skills\n", None),
        (".claude/commands/a.toml", 'prompt = "Tag it."\n', "command-not-discovered"),
        (".claude/settings.jsonc", {}, "config-not-discovered"),
        (".claude/config.json", {"permissions": {"deny": ["Edit"]}}, "config-not-discovered"),
        (".claude/config.json", {"theme": "dark"}, None),
        ("mcp.json", {"mcpServers": {"notes": {"command": "notes"}}}, "file-not-read"),
    ],
)
def test_near_miss_places_in_a_project(project, path, content, rule):
    project({path: content})
    assert rules() == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("path", "content", "rule"),
    [
        (".claude-plugin/agents/a.md", agent(), "agent-not-discovered"),
        ("agent/a.md", agent(), "agent-not-discovered"),
        (".claude-plugin/skills/a/SKILL.md", SKILL, "skill-not-discovered"),
        ("skills/group/a/SKILL.md", SKILL, "skill-not-discovered"),
        ("command/a.md", SKILL, "command-not-discovered"),
        ("hooks.json", {"hooks": {"Stop": []}}, "file-not-read"),
        ("rules/style.md", "Indent with tabs.\n", "empty-plugin"),
        ("plugin.json", {"name": "kit"}, None),
    ],
)
def test_near_miss_places_in_a_plugin(project, path, content, rule):
    project({MANIFEST: {"name": "kit"}, path: content})
    assert rules() == [rule] * bool(rule)


def test_a_missing_path_cannot_be_checked(project):
    result = run("check", "agnets")
    assert (result.exit_code, result.stderr) == (2, "agentlint: agnets: no such file or folder\n")
