"""Each form of a mistake in a settings file earns one finding, and working files earn none."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agentlint import schemas
from support import findings, rules

SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"


def listing(**lists):
    return {"permissions": lists}


MISTAKES = {
    "invalid-setting": [
        [],
        {"cleanupPeriodDays": 0},
        {"includeCoAuthoredBy": "false"},
        {"statusLine": {"command": "date"}},
        {"enabledPlugins": ["a@b"]},
        {"enabledPlugins": {"a@b": "true"}},
        {"attribution": ""},
        {"model": None},
        {"enableAllProjectMcpServers": "yes"},
        {"enabledMcpjsonServers": ""},
        {"extraKnownMarketplaces": {"a": {"source": {"source": "local", "path": "."}}}},
        {"sandbox": {"filesystem": {"deny": "secrets"}}},
        {"sandbox": {"network": {"allowedDomains": "a.org"}}},
        {"permissions": ["Read"]},
        listing(disableAutoMode=True),
    ],
    "ignored-setting-value": [
        {"teammateMode": "split"},
        {"effortLevel": "max"},
        {"extraKnownMarketplaces": {"a": {"source": {"source": "github"}}}},
        {"extraKnownMarketplaces": {"a": {"source": {"source": 1}}}},
        listing(deny=[7]),
    ],
    "misspelled-setting": [{"Permissions": {"deny": ["Bash"]}}, listing(Deny=["Bash"]), listing(mode="plan")],
    "misplaced-setting": [
        {"permissionMode": "plan"},
        {"disallowedTools": ["Bash"]},
        {"permissions.deny": ["Bash"]},
        {"mcpServers": {"a": {"command": "a"}}},
        listing(env={"A": "1"}),
    ],
    "setting-ignored-here": [
        {"claudeMd": "Be brief."},
        listing(defaultMode="auto"),
        listing(denyInsteadOfPrompting=True),
    ],
    "env-not-expanded": [{"env": {"DATA": "${CLAUDE_PROJECT_DIR}/data"}}, {"env": {"TOKEN": "$GITHUB_TOKEN"}}],
    "misplaced-hooks": [{"Hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]}}],
    "env-value-literal": [{"env": {"HOSTS": ["a", "b"]}}],
    "directory-not-added": [listing(additionalDirectories=[folder]) for folder in ("$HOME/a", "//srv/a", "../*")],
    "needless-dead-rule": [
        listing(allow=["LS"]),
        listing(allow=["Grep(**)"]),
        listing(allow=["Edit(**)", "Write(src/**)"]),
        listing(deny=["Read(.env)", "Write(.env)"]),
    ],
    "exception-without-effect": [listing(deny=["Read(!.env.example)", "Read(.env*)"])],
    "protected-path-allowed": [listing(allow=["Edit(.mcp.json)"]), listing(allow=["Edit(**/.vscode/*.json)"])],
    "shadowed-allow-rule": [listing(allow=["Read(.env.example)"], deny=["Read(.env*)"])],
}
WORKING = [
    listing(ask=["Bash(git push origin main)"], deny=["Bash(git push *)"]),
    {"$schema": "x", "//": "note", "attribution": False, "enabledMcpjsonServers": "a", "env": {"N": 3}},
    {"env": {"PS1": "$USER", "PRICE": "$5", "SALT": "a$B"}},
    listing(defaultMode="manual", additionalDirectories=["~/a", "../b", "/srv/c"]),
    listing(allow=["Read(.env.example)"], deny=["Read(.env*)", "Read(!.env.example)"]),
    listing(allow=["Edit(.claude/agent-memory/**)", "Edit(.github/**)", "Edit(/lib/**)"]),
    listing(deny=["Edit", "Write", "Bash(rm -rf)", "Bash(rm *)"]),
]


@pytest.mark.parametrize(("rule", "data"), [(rule, data) for rule, forms in MISTAKES.items() for data in forms])
def test_one_mistake_one_finding(project, rule, data):
    project({SHARED: data})
    assert rules() == [rule]


@pytest.mark.parametrize("data", WORKING)
def test_working_files_are_clean(project, data):
    project({SHARED: data})
    assert rules() == []


def test_a_key_counts_from_its_own_layer_on(project):
    data = {"useAutoModeDuringPlan": True} | listing(defaultMode="bypassPermissions")
    project({SHARED: data, LOCAL: data, f"../home/{SHARED}": data})
    assert [finding["path"] for finding in findings(".", "../home/.claude")] == [SHARED, SHARED, LOCAL]


@pytest.mark.parametrize(
    ("allowing", "denying", "rule"), [(LOCAL, SHARED, "shadowed-allow-rule"), (SHARED, LOCAL, "overridden-rule")]
)
def test_shadowing_across_files(project, allowing, denying, rule):
    project({allowing: listing(allow=["Bash(git push origin docs)"]), denying: listing(deny=["Bash(git push:*)"])})
    assert [(finding["rule"], finding["path"]) for finding in findings(allowing)] == [(rule, allowing)]


@pytest.mark.parametrize("key", ["enableAllProjectMcpServers", "disableAutoMode", "effortLevel"])
def test_a_null_that_claude_code_drops_leaves_the_file_in_force(project, key):
    project({LOCAL: listing(allow=["Bash(make)"]), SHARED: listing(deny=["Bash"]) | {key: None}})
    assert rules() == ["shadowed-allow-rule"]


def test_a_skipped_file_shadows_nothing(project):
    project({LOCAL: listing(allow=["Bash(make)"]), SHARED: listing(deny=["Bash"], defaultMode="ask")})
    assert rules() == ["invalid-setting"]


def test_only_a_near_miss_of_a_server_is_reported(project):
    servers = {"mcpServers": {"issue-tracker": {"command": "tracker"}}}
    project(
        {".mcp.json": servers, SHARED: listing(deny=["mcp__issue_tracker__delete", "mcp__mail", "mcp__issue-tracker"])}
    )
    assert [(finding["rule"], finding["line"]) for finding in findings(SHARED)] == [("rule-target-misspelled", 4)]


SCHEMA = schemas.load("settings")["properties"]
KEYS = st.sampled_from(["permissions", "env", "agent", "sandbox", *SCHEMA["permissions"]["properties"]])
VALUES = st.recursive(
    st.sampled_from([None, True, 1, "", "auto", "Read(", "Read(!)", "Edit(/)", "Bash(*)", "$A"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(VALUES)
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_any_value_anywhere_is_checked(project, value):
    project({SHARED: {"permissions": value, "env": value, "agent": value}, LOCAL: [value]})
    assert "invalid-setting" in rules("--select", "all")
