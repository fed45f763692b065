"""`agentlint test` does not pass on what it has not read."""

from support import git, posix_only, run, write
from test_trace import BLOCK, SETTINGS, hooks

pytestmark = posix_only
ASKED = '[[test]]\ncall = "Bash(make)"\nexpect = "ask"\n'


def test_settings_that_are_linked_from_outside(project):
    root = project({"agentlint.toml": ASKED, ".claude/CLAUDE.md": "Notes.\n"})
    git("init")
    write(root.parent, {"other.json": {"permissions": {"allow": ["Bash"]}}})
    (root / SETTINGS).symlink_to(root.parent / "other.json")
    result = run("test")
    assert result.exit_code == 1
    assert "`settings.json` was not read" in result.stdout
    (root.parent / "other.json").unlink()
    assert run("test").exit_code == 1


def test_an_enabled_plugin_of_the_repository_must_be_loaded(project):
    catalog = {"name": "team", "owner": {"name": "Team"}, "plugins": [{"name": "kit", "source": "./kit"}]}
    project(
        {
            "agentlint.toml": ASKED,
            SETTINGS: {"enabledPlugins": {"kit@team": True}},
            ".claude-plugin/marketplace.json": catalog,
            "kit/.claude-plugin/plugin.json": {"name": "kit"},
        }
    )
    assert run("test").exit_code == 0
    project({"kit/hooks/hooks.json": hooks(BLOCK)})
    assert "undecided  Bash(make)" in run("test").stdout
    project({"agentlint.toml": ASKED + 'plugin = "kit"\n'})
    assert "expected `ask`, got `deny`" in run("test").stdout


def test_a_misspelled_server_is_not_taken_for_denied(project):
    project(
        {
            "agentlint.toml": '[[test]]\ncall = "mcp__githb__push"\nmode = "dontAsk"\nexpect = "deny"\n',
            ".mcp.json": {"mcpServers": {"github": {"command": "serve"}}},
        }
    )
    result = run("test")
    assert result.exit_code == 2
    assert "did you mean `mcp__github`?" in result.stderr
