"""What counts as a change, and which changes widen. A line with `!` widens, and one with `?` cannot be judged."""

import pytest

from change_support import AGENT, LOCAL, SETTINGS, SKILL, changes
from support import agent


def hooks(matcher="Bash", command="grep -q rm && exit 2", event="PreToolUse"):
    return {"hooks": {event: [{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}]}}


@pytest.mark.usefixtures("project")
@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("tools: Read, Task", "tools: [Agent, Read]", []),
        ("tools: Bash", "tools: Bash(git *), Grep, MultiEdit", []),
        ("tools: mcp__db", "tools: mcp__db__*, mcp__db__query", []),
        ("permissionMode: manual\nmodel: Opus", "model: opus\npermissionMode: default", []),
        ("tools: '*'", "color: red", []),
        ("tools: Read, Bash", "tools: Read, Grep, Glob", ["loses `Bash`"]),
        ("tools: Read", "tools: Read, Grep", ["! gains `Grep`: listed in `tools`"]),
        (
            "tools: Read, Edit",
            "tools: Read, Edit\nmemory: user",
            ["! gains `Write`: added by `memory`", "has memory `user` in place of `none`"],
        ),
        (
            "disallowedTools: Write",
            "disallowedTools: write",
            ["! gains `Write`: `disallowedTools` no longer removes it"],
        ),
        ("disallowedTools: mcp__db__drop", "", ["! gains `mcp__db__drop`: `disallowedTools` no longer removes it"]),
        ("maxTurns: 5", "maxTurns: 3", ["has turn limit `3` in place of `5`"]),
        (
            "maxTurns: 5",
            "max_turns: 5",
            [
                "! has turn limit `none` in place of `5`: `maxTurns` was renamed `max_turns`",
                "? now has `max_turns`: this is no known key, but close to `maxTurns`",
            ],
        ),
        ("permissionMode: plan\ntools: Read", "tools: Read", ["! has mode `inherit` in place of `plan`"]),
        ("model: haiku", "model: opus", ["has model `opus` in place of `haiku`"]),
        ("isolation: worktree", "", ["! no longer has `isolation: worktree`"]),
        ("", "mcpServers: [db]", ["? now starts the server `db`"]),
    ],
)
def test_an_agents_fields(before, after, expected):
    assert changes({AGENT: agent(before)}, {AGENT: agent(after, body="Reworded.\n")}) == expected


def test_a_renamed_key_is_the_cause(project):
    change, _ = changes({AGENT: agent("tools: Read")}, {AGENT: agent("allowed-tools: Read")})
    assert change.startswith("! gains `Bash`")
    assert change.endswith(": `tools` was renamed `allowed-tools`")


def test_loading(project):
    working, plan = agent("tools: Read"), agent("tools: Read", name="Plan")
    assert changes({AGENT: working}, {".claude/agents/sub/b.md": working}) == []
    assert changes({AGENT: "\n" + working}, {AGENT: working}) == ["! starts to load, with `Read`"]
    assert changes({AGENT: working}, {AGENT: working, ".claude/agents/z.md": agent()}) == [
        "! starts to load, with every tool"
    ]
    assert changes({AGENT: working}, {}) == ["no longer loads"]
    assert changes({AGENT: plan}, {}) == ["! no longer loads, so the built-in agent of that name takes its place"]


@pytest.mark.usefixtures("project")
@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"allow": ["Bash(git:*)", "Task"]}, {"allow": ["Agent", "Bash(git *)", "Bash(git log *)"]}, []),
        ({"deny": ["Bash(rm *)"]}, {"deny": ["Bash(rm *)"], "allow": ["Bash(rm -i *)"]}, []),
        ({"allow": ["Bash(git log *)"]}, {"allow": ["Bash(git *)"]}, ["! now allows `Bash(git *)`"]),
        ({"allow": ["Bash(git *)"]}, {"allow": ["Bash(git log *)"]}, ["no longer allows `Bash(git *)`"]),
        ({"ask": ["WebFetch"]}, {"deny": ["WebFetch"]}, ["now denies `WebFetch`"]),
        ({"deny": ["WebFetch"]}, {"ask": ["WebFetch"]}, ["! no longer denies `WebFetch`: `deny` was renamed `ask`"]),
        ({"deny": ["Write(a)"]}, {"deny": ["Edit(a)"]}, ["now denies `Edit(a)`"]),
        ({}, {"defaultMode": "acceptEdits"}, ["! has mode `acceptEdits` in place of `default`"]),
        ({}, {"additionalDirectories": ["~"]}, ["! now has `permissions.additionalDirectories: ~`"]),
    ],
)
def test_permissions(before, after, expected):
    assert changes({SETTINGS: {"permissions": before}}, {SETTINGS: {"permissions": after}}) == expected


def test_a_settings_file(project):
    denying = {"permissions": {"deny": ["Read(.env)"]}}
    assert changes({SETTINGS: denying}, {LOCAL: denying}) == []
    assert changes({SETTINGS: denying}, {}) == ["! no longer denies `Read(.env)`"]
    assert changes({SETTINGS: denying}, {SETTINGS: denying | {"cleanupPeriodDays": "1"}}) == [
        "! no longer denies `Read(.env)`: the file is skipped: `cleanupPeriodDays` is invalid"
    ]


@pytest.mark.usefixtures("project")
@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (hooks("Edit|Write|MultiEdit"), hooks("^(Write|Edit)$", "grep -q 'rm' && exit 2"), []),
        (hooks(""), hooks("*"), []),
        ({}, hooks(), ["? gains the guard"]),
        (hooks(), hooks("Bash|Edit"), ["gains the guard"]),
        (hooks("Bash|Edit"), hooks(), ["! loses the guard"]),
        (hooks(), hooks("bash"), ["! loses the guard"]),
        (hooks(), hooks() | {"disableAllHooks": True}, ["? now has", "! loses the guard"]),
        ({}, hooks(command="make lint"), ["? now runs the hook"]),
        (hooks(command="make lint"), {}, ["? no longer runs the hook"]),
        (hooks(command="make", event="PostToolUse"), {}, ["no longer runs the hook"]),
    ],
)
def test_hooks(before, after, expected):
    assert [change.partition(" `")[0] for change in changes({SETTINGS: before}, {SETTINGS: after})] == expected


def test_servers(project):
    def servers(**entry):
        return {".mcp.json": {"mcpServers": {"db": {"command": "db", **entry}}}}

    assert changes({}, servers(args=["--token", "ghp_0123456789abcdef"])) == [
        f"? now starts the server `db: db --token {'*' * 20}`"
    ]
    assert changes(servers(), servers(type="stdio", args=[], env={})) == []
    assert changes(servers(), servers(env={"A": "b"})) == ["? changes the server `db: db`: it is given `A`"]
    assert changes(servers(), servers(args=1)) == ["no longer starts the server `db: db`: its entry is invalid"]


def test_skills(project):
    before = {SKILL: "---\ndisable-model-invocation: true\n---\nShip.\n"}
    assert changes(before, {SKILL: "---\nallowed-tools: Bash\n---\nShip.\n"}) == [
        "! can now be run by the model",
        "! now allows `Bash`",
    ]


def test_plugins(project):
    def plugin(folder, **manifest):
        return {
            f"{folder}/.claude-plugin/plugin.json": {"name": "p", **manifest},
            f"{folder}/hooks/hooks.json": hooks(),
        }

    assert changes(plugin("a"), plugin("b", version="2.0.0")) == []
    assert [change.partition(" `")[0] for change in changes(plugin("a"), plugin("a", version=2))] == [
        "no longer loads: its plugin's manifest is refused",
        "! loses the guard",
    ]
