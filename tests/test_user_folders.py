"""A user's own folder is judged as the user's, whatever it is called."""

import pytest

from support import agent, findings, posix_only, rules, run, write

USER_ONLY = {"skipDangerousModePermissionPrompt": True}
DOTFILES = {".zshrc": "", ".gitconfig": ""}
BROKEN = agent("tools: Grpe, Read")


@pytest.mark.parametrize(
    "files",
    [
        DOTFILES | {".claude/settings.json": USER_ONLY},
        DOTFILES | {"claude/settings.json": USER_ONLY},
        {"zsh/.zshrc": "", "tmux/.tmux.conf": "", "claude/.claude/settings.json": USER_ONLY},
        {"mac-dotfiles/claude/settings.json": USER_ONLY},
        {"dot_zshrc": "", "dot_vimrc": "", "dot_claude/settings.json": USER_ONLY},
        {"agentlint.toml": 'user-folder = "home/.claude"', "home/.claude/settings.json": USER_ONLY},
        {"agentlint.toml": 'user-folder = ".config/ai"', ".config/ai/settings.json": USER_ONLY},
        {
            "mine/settings.json": USER_ONLY | {"statusLine": {"type": "command", "command": "~/.claude/line.sh"}},
            "mine/line.sh": "#!/bin/sh\n",
        },
    ],
)
def test_a_copy_is_recognised_or_named(tmp_path, monkeypatch, files):
    folder = next(name for name in files if name.endswith("settings.json")).removesuffix("settings.json")
    monkeypatch.chdir(write(tmp_path, files | {f"{folder}agents/finder.md": BROKEN, ".git/HEAD": ""}))
    assert rules() == ["unknown-tool"]
    assert rules(f"{folder}settings.json") == []


@pytest.mark.parametrize(
    "others", [{}, {".gitconfig": ""}, DOTFILES | {"claude/settings.json": {}}, {"docs/zsh/a": "", "docs/vim/a": ""}]
)
def test_a_project_stays_a_project(tmp_path, others):
    assert rules(write(tmp_path, others | {".claude/settings.json": USER_ONLY})) == ["setting-ignored-here"]


def test_a_schema_of_the_settings_makes_its_folder_no_copy(tmp_path):
    schema = {"type": "object", "properties": {"permissions": {"type": "object"}}}
    files = {"README.md": "It reads `~/.claude`.", ".git/HEAD": "", ".claude/settings.json": {}}
    assert rules(write(tmp_path, files | {"schemas/settings.json": schema, "schemas/hooks.json": schema})) == []


def test_a_copy_is_shared_so_its_credentials_are_reported(tmp_path):
    settings = {"env": {"GITHUB_TOKEN": "ghp_" + "a1B2c3D4e5F6" * 3}}
    assert rules(write(tmp_path, DOTFILES | {"claude/settings.json": settings})) == ["literal-credential"]


@pytest.mark.parametrize("name", [".claude", "elsewhere"])
def test_the_live_folder_is_checked_without_its_caches(tmp_path, monkeypatch, name):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "" if name == ".claude" else str(tmp_path / name))
    files = {"settings.json": USER_ONLY, "agents/finder.md": BROKEN}
    for cache in ("plugins/cache/m/kit/1", "projects/p", "backups/b"):
        files |= {f"{cache}/.claude-plugin/plugin.json": {"name": "kit"}, f"{cache}/agents/finder.md": BROKEN}
    assert rules(write(tmp_path / name, files)) == ["unknown-tool"]


def test_the_users_servers_are_sent_to_the_users_own_place(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    servers = {"mcpServers": {"notes": {"type": "http", "url": "https://example.com/mcp"}}}
    write(tmp_path, {".claude.json": servers})
    assert "does not read" not in run("check", tmp_path / ".claude.json").output
    write(tmp_path, {".claude/.mcp.json": {"mcpServers": {"other": {"command": "npx"}}}})
    assert "does not read" not in run("check", tmp_path / ".claude.json").output
    assert ["--scope user" in each["help"] for each in findings(tmp_path / ".claude")] == [True]


@posix_only
def test_what_may_work_on_its_owners_machine_is_no_error(tmp_path):
    write(tmp_path, DOTFILES | {"claude/agents/finder.md": agent(), "claude/skills/tidy/skill.md": agent(name="tidy")})
    (tmp_path / "claude/agents/shared.md").symlink_to("/Users/sam/shared/judge.md")
    assert rules(tmp_path) == ["file-set-aside", "unloaded-file"]
