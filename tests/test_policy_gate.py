"""A policy is a gate: it passes only what it has judged."""

import json

import pytest

from support import agent, findings, git, posix_only, run

FINDER, SETTINGS = ".claude/agents/finder.md", ".claude/settings.json"
NO_BASH = '[[policy]]\nforbidden-tools = ["Bash"]\n'


def breaches(*arguments):
    return [finding["rule"] for finding in findings("--select", "policy", *arguments)]


def covering(*patterns):
    return f"{NO_BASH}paths = {json.dumps(patterns)}\n"


@pytest.fixture
def repository(project):
    project({".git/HEAD": "", FINDER: agent("tools: Read")})
    return project


@pytest.mark.parametrize(
    ("file", "patterns", "words"),
    [
        (".github/agentlint.toml", [".claude/agents/"], "patterns count from `.github/`"),
        ("../organisation/agentlint.toml", [".claude/agents/"], "patterns count from"),
        ("ci.toml", [".claude/agnets/"], "correct the pattern"),
        ("ci.toml", [".claude/agents/", ".claude/agnets/"], "correct the pattern"),
        ("ci.toml", [".claude/{agents,skills}/"], "braces"),
        ("ci.toml", ["!drafts/"], "correct the pattern"),
        ("ci.toml", ["finder.md", "!finder.md"], "correct the pattern"),
    ],
)
@pytest.mark.parametrize("named", [[], [FINDER]])
def test_paths_that_cover_nothing_fail(repository, file, patterns, words, named):
    repository({file: covering(*patterns)})
    (found,) = findings("--config", file, *named)
    assert (found["rule"], found["severity"]) == ("policy-covers-nothing", "error")
    assert (found["path"], found["line"], words in found["help"]) == (file, 3, True)


def test_paths_that_cover_only_excluded_files_cover_nothing(repository):
    repository({"agentlint.toml": f'exclude = ["finder.md"]\n{covering(".claude/agents/")}'})
    assert breaches() == ["policy-covers-nothing"]


def test_paths_may_cover_files_that_are_not_named_or_are_linked(repository):
    root = repository({"agentlint.toml": covering("team/", "linked/agents/"), "team/notes.txt": ""})
    (root / "linked").symlink_to(".claude")
    assert breaches(FINDER) == []


def test_an_extended_files_paths_count_from_the_extending_one_and_may_cover_nothing(repository):
    repository({"../org/org.toml": covering("/.claude/agents/", "plugins/"), FINDER: agent()})
    repository({"agentlint.toml": 'extends = "../org/org.toml"'})
    assert breaches() == ["forbidden-tool"]


def test_lists_add_up_through_extends_and_the_nearer_value_wins(repository):
    repository(
        {
            "base/org.toml": f'known.tools = ["Deploy"]\nseverity.policy = "info"\n{NO_BASH}',
            "base/team.toml": 'extends = "org.toml"\nseverity.policy = "warning"\nignore = ["invalid-model"]',
            "agentlint.toml": 'extends = "base/team.toml"\n[[policy]]\nforbidden-tools = ["Deploy"]',
            FINDER: agent("tools: Bash, Deploy", "model: sonet"),
        }
    )
    assert [(each["rule"], each["severity"]) for each in findings()] == [("forbidden-tool", "warning")] * 2


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ('"gone.toml"', "no such file"),
        ('"agentlint.toml"', "circle"),
        ('".claude"', "readable file"),
        ('""', "cannot extend"),
        ('"a\\u0000"', "cannot extend"),
        ('"https://example.com/org.toml"', "opens no connection"),
        ('"pyproject.toml"', "no `[tool.agentlint]`"),
        ('["a.toml"]', "must be a string"),
    ],
)
def test_a_file_that_cannot_be_extended_stops_the_run(repository, value, words):
    repository({"agentlint.toml": f"\nextends = {value}", "pyproject.toml": "[project]"})
    result = run("check")
    assert (result.exit_code, "agentlint.toml:2: " in result.stderr, words in result.stderr) == (2, True, True)


@pytest.mark.parametrize(
    "table", ["[[tool.agentlint.policy]]\nmax-turns = 5", '[[tool.agentlint.test]]\ncall = "Read(a)"\nexpect = "allow"']
)
def test_a_hidden_pyproject_fails_and_extending_it_is_the_cure(repository, table):
    repository({"pyproject.toml": table, FINDER: agent("tools: Read", "maxTurns: 5")})
    run("check", "--write-baseline", "base.json")
    repository({"agentlint.toml": 'baseline = "base.json"\nselect = ["agents"]'})
    run("check", "--write-baseline", "base.json")
    assert [(each["rule"], each["path"]) for each in findings()] == [("policy-not-read", "pyproject.toml")]
    repository({"agentlint.toml": 'extends = "pyproject.toml"'})
    assert findings() == []


def test_a_table_that_is_spelled_another_way_is_read(repository):
    repository({"pyproject.toml": "[tool]\nagentlint = { policy = [{ max-turns = 5 }] }"})
    assert breaches() == ["turns-over-limit"]


def test_select_does_not_leave_a_policy_out(repository):
    repository({"agentlint.toml": f'select = ["plugins"]\n{NO_BASH}', FINDER: agent()})
    assert [each["rule"] for each in findings()] == ["forbidden-tool"]


@pytest.mark.parametrize("named", [[], [FINDER]])
def test_a_nearer_configuration_does_not_end_the_policy(repository, named):
    repository(
        {"agentlint.toml": covering("/.claude/"), ".claude/agentlint.toml": 'select = ["agents"]', FINDER: agent()}
    )
    assert [each["rule"] for each in findings(*named)] == ["forbidden-tool"]


def test_an_outer_policy_keeps_the_names_that_its_file_makes_known(repository):
    policy = '[[policy]]\nforbidden-tools = ["Deploy"]\nrequired-fields = ["owner"]'
    repository({"agentlint.toml": f'known = {{ tools = ["Deploy"], keys = ["owner"] }}\n{policy}'})
    repository({".claude/agentlint.toml": "", FINDER: agent("tools: Deploy")})
    assert breaches() == ["required-field", "forbidden-tool"]


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_other_line_ends_and_a_byte_order_mark_change_nothing(repository, start):
    files = {"org.toml": NO_BASH, "agentlint.toml": f'extends = "org.toml"\n{covering("équipe/")}'}
    repository({name: start + text.replace("\n", "\r\n") for name, text in files.items()} | {FINDER: agent()})
    assert [(each["rule"], each["line"]) for each in findings()] == [
        ("forbidden-tool", 2),
        ("policy-covers-nothing", 4),
    ]


@pytest.mark.parametrize(
    ("demand", "accepted", "changed", "is_new"),
    [
        ('forbidden-tools = ["Bash", "Edit", "Agent"]', "disallowedTools: Bash, Write", "disallowedTools: Write", True),
        (
            'forbidden-tools = ["Bash", "Edit", "Write", "mcp__*"]',
            "disallowedTools: Bash, Write, mcp__*",
            "disallowedTools: mcp__*",
            True,
        ),
        ('forbidden-tools = ["Edit"]', "disallowedTools: Write", "", True),
        ('forbidden-tools = ["Bash", "Agent"]', "", "disallowedTools: Bash", False),
        ('required-fields = ["tools", "model"]', "model: haiku", "tools: Read", True),
        ('required-fields = ["tools", "model"]', "", "tools: Read", False),
        ('allowed-models = ["haiku"]', "model: >-\n  sonnet", "model: >-\n  opus", True),
        ("allowed-servers = []", "mcpServers: [{db: {command: one}}]", "mcpServers: [{db: {command: other}}]", True),
    ],
)
def test_a_baseline_accepts_only_the_breaches_that_it_saw(repository, demand, accepted, changed, is_new):
    repository({"agentlint.toml": f'baseline = "base.json"\n[[policy]]\n{demand}', FINDER: agent(accepted)})
    run("check", "--write-baseline", "base.json")
    assert breaches() == []
    repository({FINDER: agent(changed)})
    assert bool(breaches()) == is_new
    assert is_new or "stale" in run("check").stdout


@pytest.mark.parametrize(
    ("forbidden", "lines", "messages"),
    [
        (["Bash", "Edit", "Write"], ["tools: Read, PowerShell, NotebookEdit"], ["with `Bash`", "`Edit` and `Write`"]),
        (["Bash"], ["tools: PowerShell", "disallowedTools: Bash"], ["`PowerShell`"]),
        (["Write"], ["tools: Edit"], ["gets `Edit`, which the policy forbids along with `Write`"]),
        (["Edit", "Write"], ["disallowedTools: Edit, Write"], ["inherits `NotebookEdit`"]),
        (["NotebookEdit", "Monitor"], ["tools: Edit, Bash"], []),
        (["mcp__prod_db"], ["tools: Read", "mcpServers: [{prod.db: {command: db}}]"], ["`mcp__prod_db`"]),
        (["mcp__prod_db"], ["tools: Read", "mcpServers: [prod db]"], ["`mcp__prod_db`"]),
        (["mcp__prod.db"], ["tools: mcp__prod_db__query"], ["`mcp__prod_db__query`"]),
        (["mcp__db__drop"], ["tools: mcp__plugin_kit_db", "disallowedTools: mcp__db"], ["`mcp__plugin_kit_db`"]),
        (["mcp__db__drop"], ["tools: mcp__plugin_kit_db__query"], []),
        (["mcp__prod_db"], ["mcpServers: [prod.db]", "disallowedTools: mcp__prod_db"], []),
    ],
)
def test_a_tool_is_forbidden_under_any_name(repository, forbidden, lines, messages):
    repository({"agentlint.toml": f"[[policy]]\nforbidden-tools = {json.dumps(forbidden)}", FINDER: agent(*lines)})
    found = findings("--select", "policy")
    assert all(words in each["message"] for words, each in zip(messages, found, strict=True))


def test_a_comment_excuses_only_from_the_repositorys_own_policy(repository):
    repository({FINDER: agent("# agentlint: ignore[forbidden-tool]", "tools: Bash"), "agentlint.toml": NO_BASH})
    assert findings() == []
    repository({"org.toml": NO_BASH, "agentlint.toml": 'ignore = ["all"]', ".claude/agentlint.toml": "exclude = ['*']"})
    assert [each["rule"] for each in findings("--config", "org.toml")] == ["forbidden-tool"]
    repository({"agentlint.toml": 'extends = "org.toml"', ".claude/agentlint.toml": ""})
    assert [each["rule"] for each in findings()] == ["forbidden-tool"]


@pytest.mark.parametrize(
    ("folder", "cover"),
    [("team", {".gitignore": "team/"}), (".team", {}), ("team", {"team/pyvenv.cfg": ""}), ("node_modules/team", {})],
)
def test_a_committed_agent_cannot_be_kept_from_the_walk(project, folder, cover):
    project({"org.toml": NO_BASH, f"{folder}/{FINDER}": agent("model: sonet"), **cover})
    git("init")
    assert findings("--config", "org.toml") == []
    git("add", "--force", ".")
    assert [each["rule"] for each in findings("--config", "org.toml")] == ["forbidden-tool"]


@posix_only
@pytest.mark.parametrize("link", [FINDER, ".claude/agents", ".claude"])
def test_an_agent_that_is_linked_from_outside_fails_and_no_baseline_accepts_that(project, link):
    root = project({".git/HEAD": "", "agentlint.toml": NO_BASH, f"../outside/{FINDER}": agent()})
    (root / link).parent.mkdir(parents=True, exist_ok=True)
    (root / link).symlink_to(root.parent / "outside" / link)
    assert set(breaches()) == set(breaches("--write-baseline", "base.json")) == {"policy-not-checked"}


def test_an_agent_past_a_limit_fails_and_a_file_that_no_policy_concerns_does_not(repository):
    deep = "[" * 200 + "]" * 200
    repository({"agentlint.toml": NO_BASH, FINDER: agent(f"notes: {deep}"), ".mcp.json": deep})
    assert breaches() == ["policy-not-checked"]


@pytest.mark.parametrize(
    ("pattern", "name", "entry", "is_allowed"),
    [
        ("notes", "notes", {"command": "anything"}, True),
        ("team-*", "notes", {"command": "team-notes"}, False),
        ("npx -y @team/*", "a", {"command": "npx", "args": ["-y", "@team/notes"]}, True),
        ("npx -y @team/*", "npx -y @team/notes", {"command": "other"}, False),
        ("https://*.example.com/*", "a", {"type": "http", "url": "https://Notes.example.com"}, True),
        ("https://*.example.com/*", "a", {"type": "http", "url": "https://other.example/.example.com/"}, False),
        ("https://*.example.com/*", "a", {"type": "http", "url": "https://${HOST}.example.com/"}, False),
        ("https://example.com*", "a", {"type": "http", "url": "https://example.com@other.example/"}, False),
        ("https://example.com/team/*", "a", {"type": "http", "url": "https://example.com/team/../other"}, False),
    ],
)
def test_allowed_servers_wherever_one_is_defined(repository, pattern, name, entry, is_allowed):
    repository(
        {
            "agentlint.toml": f'[[policy]]\nallowed-servers = ["{pattern}"]',
            ".mcp.json": {"mcpServers": {name: entry}},
            FINDER: agent(f"mcpServers: {json.dumps([{name: entry}])}"),
            ".claude/agents/caller.md": agent(f"mcpServers: {json.dumps([name])}", name="caller"),
            "kit/.claude-plugin/plugin.json": {"name": "kit", "mcpServers": {name: entry}},
        }
    )
    assert breaches() == ([] if is_allowed else ["forbidden-server"] * 4)


def test_a_packed_server_is_judged_by_its_address(repository):
    manifest = {"name": "kit", "mcpServers": ["https://example.com/a.mcpb", "https://other.example/b.mcpb"]}
    repository({"agentlint.toml": '[[policy]]\nallowed-servers = ["https://example.com/*"]'})
    repository({"kit/.claude-plugin/plugin.json": manifest})
    assert breaches() == ["forbidden-server"]


def added(**source):
    return {"extraKnownMarketplaces": {"tools": {"source": source}}, "enabledPlugins": {"kit@tools": True}}


@pytest.mark.parametrize(
    ("files", "total"),
    [
        ({SETTINGS: added(source="github", repo="team/tools")}, 0),
        ({SETTINGS: added(source="github", repo="other/tools")}, 1),
        ({SETTINGS: added(source="directory", path="team/tools")}, 1),
        ({SETTINGS: added(source="git", url="https://other.example/a.git", repo="team/tools")}, 1),
        ({SETTINGS: {"additionalMarketplaces": added(source="github", repo="a/b")["extraKnownMarketplaces"]}}, 1),
        ({SETTINGS: {"enabledPlugins": {"a@official": True, "b@other": False, "c@other": True}}}, 1),
        ({"kit/.claude-plugin/plugin.json": {"name": "kit", "dependencies": ["a", "b@official", "c@other"]}}, 1),
        ({"kit/.claude-plugin/plugin.json": {"name": "kit", "dependencies": ["a@^1", "b@official@^1", "c@2x"]}}, 1),
    ],
)
def test_allowed_marketplaces(repository, files, total):
    repository({"agentlint.toml": '[[policy]]\nallowed-marketplaces = ["team/*", "official"]', **files})
    assert breaches() == ["forbidden-marketplace"] * total
