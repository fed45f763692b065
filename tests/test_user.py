"""`--user`: the session that a person really has."""

import json
import sys

import pytest

from agentlint.claude.user import places
from support import agent, as_json, findings, run, write

SKILL = "---\ndescription: Ships a release.\n---\nShip.\n"
CACHE = ".claude/plugins/cache/team/kit"


@pytest.fixture
def home(project, tmp_path, monkeypatch):
    """`home(files)` writes into the home folder. The managed folder lies beside it."""
    monkeypatch.setattr(places, "managed_folder", (tmp_path / "managed").as_posix)
    for variable in ("CLAUDE_CONFIG_DIR", "CLAUDE_CODE_PLUGIN_CACHE_DIR"):
        monkeypatch.delenv(variable, raising=False)
    return lambda files: write(tmp_path / "home", files)


def installed(root, *, enabled=True, records=({},), manifest=None, listed=("kit",)):
    """A git marketplace `team`, with `kit` 1.0.0 installed beside an older copy and a newer clone."""
    plugins = f"{root.as_posix()}/.claude/plugins"
    record = {"scope": "user", "installPath": f"{plugins}/cache/team/kit/1.0.0"}
    entries = [{"name": name, "source": f"./{name}"} for name in listed]
    return {
        ".claude/settings.json": {"enabledPlugins": {} if enabled is None else {"kit@team": enabled}},
        ".claude/plugins/installed_plugins.json": {
            "version": 2,
            "plugins": {"kit@team": [record | each for each in records]},
        },
        ".claude/plugins/known_marketplaces.json": {
            "team": {
                "source": {"source": "git", "url": "https://example.com/team.git"},
                "installLocation": f"{plugins}/marketplaces/team",
            }
        },
        ".claude/plugins/marketplaces/team/.claude-plugin/marketplace.json": {
            "name": "team",
            "owner": {"name": "Team"},
            "plugins": entries,
        },
        ".claude/plugins/marketplaces/team/kit/agents/newer.md": agent("tools: Grpe", name="newer"),
        f"{CACHE}/0.9.0/agents/older.md": agent("tools: Grpe", name="older"),
        f"{CACHE}/1.0.0/.claude-plugin/plugin.json": {"name": "kit", "version": "1.0.0", **(manifest or {})},
        f"{CACHE}/1.0.0/agents/scout.md": agent("tools: Read", name="scout"),
    }


def session():
    return as_json("show", "--user")["session"]


def names(part):
    return [row["name"] for row in session()[part]]


def reasons():
    return {row["name"]: row["reason"] for row in session()["left_out"]}


@pytest.mark.parametrize("name", ["installed_plugins.json", "known_marketplaces.json"])
def test_damaged_records_are_named(home, name):
    home(installed(home({})) | {f".claude/plugins/{name}": '{\n"a": ,}'})
    assert reasons()["kit"].startswith(f"`{name}` is damaged at line 2")


def test_only_the_recorded_copy_loads(home):
    home(installed(home({}), manifest={"defaultEnabled": False}))
    assert (names("plugins"), names("agents")) == (["kit"], ["kit:scout"])
    assert as_json("permissions", "Edit(a)", "--agent", "kit:scout")["decision"] == "deny"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"enabled": None}, "no settings file enables it"),
        ({"enabled": False}, "it is disabled"),
        ({"listed": ()}, "lists no plugin `kit`"),
        ({"records": [{"installPath": "/gone"}]}, "its folder is gone"),
        ({"records": [{"scope": "project", "projectPath": "/elsewhere"}]}, "may install it as it starts"),
        ({"manifest": {"dependencies": ["base"]}}, "it depends on `base`"),
        ({"manifest": {"dependencies": ["base@1.0.0"]}}, "it depends on `base@1.0.0`"),
        ({"manifest": {"dependencies": ["base@team@^1"]}}, "it depends on `base@team`"),
        ({"manifest": {"dependencies": ["base@~1.0"]}}, "manifest is refused"),
        ({"manifest": {"agents": 3}}, "manifest is refused"),
    ],
)
def test_it_says_why_an_installed_plugin_does_not_load(home, change, reason):
    home(installed(home({}), **change))
    assert names("agents") == []
    assert reason in reasons()["kit"]


def test_a_record_from_another_home_folder_is_found_again(home):
    home(installed(home({}), records=[{"installPath": f"/Users/earlier/{CACHE}/1.0.0"}]))
    assert names("agents") == ["kit:scout"]


def test_the_project_wins_an_agents_name_and_the_user_a_skills(home, project, tmp_path):
    both = {".claude/agents/finder.md": agent(), ".claude/skills/ship/SKILL.md": SKILL}
    home(both | {".claude/commands/tidy.md": SKILL})
    project(both | {".claude/skills/tidy/SKILL.md": SKILL})
    layers = {row["name"]: row["layer"] for part in ("agents", "skills") for row in session()[part]}
    assert layers == {"finder": "project", "ship": "user", "tidy": "project"}
    assert "hidden by .claude/agents/finder.md" in run("show", "--user").stdout
    write(tmp_path / "managed", {".claude/agents/finder.md": agent()})
    assert [row["layer"] for row in session()["agents"]] == ["managed"]


def test_servers_by_layer(home, project, tmp_path):
    root = project({".mcp.json": {"mcpServers": {"db": {"command": "project"}, "notes": {"command": 3}}}})
    own = {name: {"command": name} for name in ("db", "notes", "off", "barred")}
    home(installed(home({})) | {f"{CACHE}/1.0.0/.mcp.json": {"mcpServers": {"twin": {"command": "notes"}}}})
    home({".claude.json": {"mcpServers": own, "projects": {root.as_posix(): {"disabledMcpServers": ["off"]}}}})
    project({".claude/settings.json": {"deniedMcpServers": [{"serverName": "barred"}]}})
    assert {row["name"]: row["layer"] for row in session()["servers"]} == {"db": "project", "notes": "user"}
    assert reasons()["plugin:kit:twin"] == "`notes` runs the same thing"
    write(tmp_path / "managed", {"managed-mcp.json": {"mcpServers": {"only": {"command": "only"}}}})
    assert names("servers") == ["only"]


def test_the_variable_moves_the_whole_folder(home, tmp_path, monkeypatch):
    home({".claude/agents/usual.md": agent(name="usual"), ".claude.json": {"mcpServers": {"usual": {"command": "a"}}}})
    write(
        tmp_path / "moved",
        {
            "agents/moved.md": agent("tools: Read, Grpe", name="moved"),
            ".claude.json": {"mcpServers": {"moved": {"command": "a"}}},
        },
    )
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "moved"))
    assert names("agents") == names("servers") == ["moved"]
    assert [finding["path"] for finding in findings("--user")] == ["../moved/agents/moved.md"]


@pytest.mark.parametrize("key", ["kit", "Kit@team", "kit@1.0.0", "kit@team ", "kit@taem"])
def test_a_misspelled_key_is_an_error_with_and_without_the_flag(home, key):
    root = home(installed(home({})) | {".claude/settings.json": {"enabledPlugins": {key: True}}})
    for arguments in (["--user"], [root / ".claude"]):
        assert [(each["rule"], each["help"]) for each in findings(*arguments)] == [
            ("plugin-key-misspelled", "did you mean `kit@team`?")
        ]


def test_another_authors_plugin_gets_one_line_and_is_never_fixed(home):
    broken = agent("allowed-tools: Read", "model: sonet", name="scout")
    root = home(installed(home({})) | {f"{CACHE}/1.0.0/agents/scout.md": broken})
    [line] = findings("--user")
    assert (line["severity"], line["message"].partition(";")[0]) == ("info", "the installed plugin `kit` has 2 errors")
    assert len(findings(root / CACHE / "1.0.0")) == 2
    for arguments in (["--user"], [root / ".claude"], [root / CACHE / "1.0.0"]):
        run("check", "--fix", "--unsafe-fixes", *arguments)
    assert (root / CACHE / "1.0.0/agents/scout.md").read_text() == broken


def test_a_state_file_that_is_not_json_stops_the_start(home):
    home({".claude.json": '{\n  "userID": "CANARY-1",\n}'})
    assert [(each["rule"], each["line"]) for each in findings("--user")] == [("invalid-json", 3)]
    assert "will not start" in run("show", "--user").stdout


@pytest.fixture
def opened():
    """The paths that are opened or listed. An audit hook cannot be removed, so it is only told to stop."""
    seen, state = [], {"is_on": True}
    sys.addaudithook(
        lambda event, given: seen.append(str(given[0])) if state["is_on"] and event in ("open", "os.scandir") else None
    )
    yield seen
    state["is_on"] = False


def secrets(root):
    local = {"command": "~/bin/server", "args": ["CANARY-arg"], "env": {"PLAIN": "CANARY-env"}, "disabled": True}
    remote = {"url": "https://example.com/CANARY-url", "headers": {"X-Team": "CANARY-header"}}
    servers = {"mcpServers": {"local": local, "remote": remote}}
    state = {
        "userID": "CANARY-user",
        "env": {"A": "CANARY-state"},
        "hooks": {"Stop": []},
        "projects": {"/CANARY-project": servers},
    }
    settings = {
        "enabledPlugins": {"kit@taem": True},
        "env": {"PLAIN": "CANARY-setting"},
        "pluginConfigs": {"kit@team": {"options": {"team": "CANARY-option"}}},
    }
    return installed(root) | {
        ".claude.json": json.dumps(state | servers),
        ".claude/settings.json": json.dumps(settings | servers),
        ".claude/mcp.json": json.dumps(servers),
        ".claude/.mcp.json": json.dumps(servers),
        ".claude/.credentials.json": {"pluginSecrets": "CANARY-credential"},
        ".claude/backups/.claude.json.backup.1": {"userID": "CANARY-backup"},
        ".claude/projects/-work/session.jsonl": "CANARY-transcript",
    }


def test_no_secret_is_printed_and_no_store_of_them_is_opened(home, opened):
    root = home(secrets(home({})))
    opened.clear()
    lines = [
        ["show", "--user"],
        ["show", "--user", "--format", "json"],
        ["show", root / ".claude"],
        ["check", root / ".claude.json"],
    ]
    for target in ("--user", root / ".claude"):
        lines += [
            ["check", target, "--verbose", "--format", form] for form in ("text", "json", "sarif", "github", "gitlab")
        ]
    for line in lines:
        result = run(*line)
        assert result.exit_code in (0, 1), result.output
        assert "CANARY" not in result.output
    assert [
        path
        for path in opened
        if any(name in path for name in (".credentials.json", ".claude/backups", ".claude/projects"))
    ] == []
    assert {"user-server-broken", "user-state-ignored"} <= {each["rule"] for each in findings("--user")}


def test_without_the_flag_nothing_in_the_home_folder_is_opened(home, project, opened):
    root = home(secrets(home({})))
    project(
        {
            ".claude/agents/finder.md": agent("skills: ship"),
            ".claude/settings.json": {"enabledPlugins": {"kit@taem": True}},
        }
    )
    opened.clear()
    assert (run("check").exit_code, run("show").exit_code) == (0, 0)
    assert [path for path in opened if path.startswith(root.as_posix())] == []


def test_a_copy_without_a_manifest_has_what_its_entry_declared_at_the_install(home):
    declared = {"skills": ["./extra/one"], "mcpServers": {"db": {"command": "db"}}}
    files = installed(home({}), records=[{"entryDeclarations": declared}])
    del files[f"{CACHE}/1.0.0/.claude-plugin/plugin.json"]
    home(files | {f"{CACHE}/1.0.0/extra/one/SKILL.md": SKILL})
    assert (names("skills"), names("servers")) == (["kit:one"], ["plugin:kit:db"])


@pytest.mark.parametrize(("enabled", "agents"), [(None, ["kit:own"]), (False, []), (True, ["kit:scout"])])
def test_a_plugin_that_the_settings_name_hides_one_in_the_skills_folder(home, enabled, agents):
    own = {".claude-plugin/plugin.json": {"name": "kit"}, "agents/own.md": agent(name="own"), "SKILL.md": SKILL}
    home(installed(home({}), enabled=enabled) | {f".claude/skills/kit/{name}": text for name, text in own.items()})
    assert (names("agents"), names("skills")) == (agents, ["kit"])


def test_an_override_turns_a_users_skill_off(home):
    home({".claude/skills/ship/SKILL.md": SKILL, ".claude/settings.json": {"skillOverrides": {"ship": "off"}}})
    assert (names("skills"), reasons()) == ([], {"ship": "`skillOverrides` turns it off"})


def test_a_name_that_exists_nowhere_is_reported_only_in_the_whole_session(home, project):
    fork = "---\ndescription: Audits.\ncontext: fork\nagent: auditor\n---\nAudit.\n"
    finder = agent("skills: house-style", "mcpServers: [tickets]")
    project(
        {
            ".claude/agents/finder.md": finder,
            ".claude/skills/audit/SKILL.md": fork,
            ".claude/settings.json": {"agent": "lead"},
        }
    )
    assert findings() == []
    assert [each["rule"] for each in findings("--user")] == ["name-not-in-session"] * 4
    home({f".claude/agents/{name}.md": agent(name=name) for name in ("auditor", "lead")})
    home({".claude/skills/house-style/SKILL.md": SKILL, ".claude.json": {"mcpServers": {"tickets": {"command": "a"}}}})
    assert findings("--user") == []


def test_many_plugins_that_are_merely_installed_share_a_line(home):
    files = installed(home({}), listed=[f"kit{number}" for number in range(9)], enabled=None)
    files[".claude/plugins/installed_plugins.json"]["plugins"] = {f"kit{number}@team": [] for number in range(9)}
    home(files)
    assert "9 plugins  no settings file enables them: kit0@team, " in run("show", "--user").stdout
