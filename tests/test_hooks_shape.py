"""How hooks are nested, where they stand, and how far a mistake reaches."""

import pytest
from jsonschema import Draft202012Validator

from agentlint import schemas
from agentlint.claude import facts
from agentlint.claude.hooks import is_event
from hook_support import (
    LOG,
    command,
    in_agent,
    in_agents_json,
    in_entry,
    in_manifest,
    in_plugin,
    in_settings,
    in_skill,
    on,
)
from support import agent, loud, loud_rules, rules

MALFORMED = {
    "event is a map": {"PreToolUse": {"hooks": [command()]}},
    "group is a string": {"PreToolUse": [LOG]},
    "no hooks list": {"PreToolUse": [{"matcher": "Bash"}]},
    "hooks is a map": {"PreToolUse": [{"hooks": command()}]},
    "matcher is a list": on(matcher=["Bash"]),
    "matcher is null": {"PreToolUse": [{"matcher": None, "hooks": [command()]}]},
    "handler is a string": {"PreToolUse": [{"hooks": [LOG]}]},
    "no type": on(handler={"command": LOG}),
    "unknown type": on(handler={"type": "script", "command": LOG}),
    "no url": on(handler={"type": "http"}),
    "url is a variable": on(handler={"type": "http", "url": "${HOST}/hook"}),
    "port is a variable": on(handler={"type": "http", "url": "http://localhost:${PORT}/hook"}),
    "no tool": on(handler={"type": "mcp_tool", "server": "notes"}),
    "command for prompt": on(handler={"type": "prompt", "command": "Is it safe?"}),
    "command is a list": on(handler=command(["ls"])),
    "timeout is 0": on(handler=command(timeout=0)),
    "timeout has a unit": on(handler=command(timeout="5s")),
    "async is a string": on(handler=command(async_="true")),
    "if is a list": on(handler=command(if_=["Bash"])),
    "shell is zsh": on(handler=command(shell="zsh")),
    "number in args": on(handler=command("sleep", args=[1])),
    "other onFailure": on(handler=command(onFailure="deny")),
}
every_malformed = pytest.mark.parametrize("hooks", MALFORMED.values(), ids=MALFORMED)


@every_malformed
def test_a_malformed_guard_earns_one_finding(project, hooks):
    project(in_settings(hooks))
    assert [(f["rule"], f["message"].endswith("the whole file is skipped")) for f in loud()] == [
        ("malformed-hook", True)
    ]


@pytest.mark.parametrize("hooks", [*MALFORMED.values(), [], "x", on("preToolUse")])
def test_the_agent_schema_alone_rejects_bad_hooks(hooks):
    validator = Draft202012Validator(schemas.load("agent"))
    assert validator.is_valid({"name": "a", "description": "b", "hooks": on()})
    assert not validator.is_valid({"name": "a", "description": "b", "hooks": hooks})


@pytest.mark.parametrize(
    ("place", "guard", "other"),
    [
        (in_agent, "this agent will not load", "this handler is skipped"),
        (in_skill, "this skill loads with no hooks and no `allowed-tools`", "this handler is skipped"),
        (in_plugin, "the whole plugin will not load", "this handler is skipped"),
        (in_manifest, "the whole plugin will not load", "this handler is skipped"),
        (in_entry, "this plugin cannot be installed", "this plugin cannot be installed"),
        (in_agents_json, "Claude Code will refuse `--agents` and exit", "Claude Code will refuse `--agents` and exit"),
    ],
)
def test_the_reach_depends_on_the_place_and_the_event(project, place, guard, other):
    for event, loss in (("PermissionRequest", guard), ("PostToolUse", other)):
        project(place(on(event, handler={"command": LOG})))
        assert [finding["message"].partition(", so ")[2] for finding in loud()] == [loss]


GROUPS = on()["PreToolUse"]
BROKEN = [
    ("malformed-hook", in_settings(GROUPS)),
    ("malformed-hook", in_settings("./hooks.json")),
    ("malformed-hook", in_agent("./hooks.json")),
    ("malformed-hook", in_plugin([])),
    ("malformed-hook", in_skill("lint.sh")),
    ("hook-without-group", in_plugin({"Stop": [command()]})),
    ("misplaced-hooks", in_settings({"hooks": on()})),
    ("misplaced-hooks", in_manifest(GROUPS)),
    ("misplaced-hooks", in_manifest([{"event": "Stop", "command": LOG}])),
    ("misplaced-hooks", in_agent({"hooks": on("Stop")})),
    ("misplaced-hooks", in_manifest([on(), {"matcher": "Bash", "hooks": [command()]}])),
    ("misplaced-hooks", {".claude/settings.json": on("Stop")}),
    ("misplaced-hooks", {".claude/agents/finder.md": agent("PreToolUse:", "  - hooks: [{type: command}]")}),
    ("misplaced-hooks", {".claude/settings.json": {"permissions": on()}}),
    ("misplaced-hooks", {**in_plugin({}), "kit/hooks/hooks.json": on("Stop") | on("SessionStart")}),
    ("misplaced-hooks", {**in_plugin({}), "kit/hooks/hooks.json": {"events": on("Stop")}}),
    ("unknown-hook-event", in_agent(on("pre_tool_use"))),
    ("unknown-hook-event", in_skill(on("PostEdit"))),
    ("unknown-hook-event", in_manifest(on("SubAgentStop"))),
    ("unfamiliar-hook-event", in_settings({"_comment": "Guards."})),
    ("unfamiliar-hook-event", in_settings({"Stop": None})),
    ("hook-filter-ignored", in_settings(on(**{"if": "Bash(git *)"}))),
    ("hook-filter-ignored", in_settings(on(matchers=["Edit"]))),
    ("hook-filter-ignored", in_agent(on(handler=command(matcher="Bash")))),
    ("hook-filter-ignored", in_plugin(on(handler=command(disabled=True)))),
    ("hook-filter-ignored", in_settings(on(handler=command(condition="test -e x")))),
    ("hook-key-ignored", in_settings(on(handler=command(cwd="web")))),
    ("hook-key-ignored", in_settings(on(timeout=5))),
    ("once-unsupported", in_plugin(on(handler=command(once=True)))),
    ("once-unsupported", in_agents_json(on(handler=command(once=True)))),
    ("stop-matcher-never-matches", in_agents_json(on("Stop", "Bash"))),
    ("stop-matcher-never-matches", in_agent(on("SubagentStop", "Explore"))),
    ("matcher-ignored", in_agent(on("Stop", "Bash")) | {".claude/settings.json": {"agent": "finder"}}),
    ("hook-needs-main-agent", in_agent(on("UserPromptSubmit"))),
    ("hook-never-fires", in_skill(on("SessionEnd"))),
    ("hooks-never-registered", in_skill(on(), "context: fork")),
    ("hooks-never-registered", in_manifest({}) | in_skill(on(), path="kit/commands/finder.md")),
    ("hook-type-unsupported", in_settings(on("SessionStart", handler={"type": "http", "url": "http://localhost/"}))),
    ("hook-type-unsupported", in_plugin(on("Setup", handler={"type": "mcp_tool", "server": "a", "tool": "b"}))),
    ("hook-type-unsupported", in_settings(on("PreModelSwitch", handler={"type": "prompt", "prompt": "Sure?"}))),
    ("hook-for-missing-tool", in_agent(on(matcher="Write"), "disallowedTools: Write")),
    ("plugin-ignores-field", in_manifest({}) | in_skill(on("Stop", "Bash", command(once=1)), path="kit/agents/a.md")),
]


@pytest.mark.parametrize(("rule", "files"), BROKEN)
def test_a_mistake_earns_its_one_finding(project, rule, files):
    project(files)
    assert loud_rules() == [rule]


@pytest.mark.parametrize(
    "files",
    [
        in_settings([]),
        in_settings(on(), env={"PreToolUse": "1"}),
        in_settings(on(description="Logs.", enabled=True)),
        in_agent(None),
        in_agent(on("SessionStart")) | {".claude/settings.json": {"agent": "finder"}},
        in_agent(on(matcher="Write"), "tools: Read, Write"),
        in_agent(on(matcher="Grep")),
        in_skill(on(handler=command(once=True))),
        in_plugin(on("SessionStart", handler=command(once=True))),
        in_skill(on("SessionStart", "compact")),
        in_manifest([on(), on("Stop")]),
        in_entry(on()),
        in_plugin({}) | {"kit/hooks/hooks.json": {"modules": ["./hooks.js"]}},
        in_agent(on()) | {".claude/settings.local.json": {"disableAllHooks": True}},
    ],
)
def test_what_works_is_left_alone(project, files):
    project(files)
    assert loud_rules() == []


def test_stop_in_an_agent_is_worth_knowing_unless_it_is_dead(project):
    project(in_agent(on("Stop")))
    assert rules() == ["stop-becomes-subagent-stop"]
    project(in_agent(on("Stop", "Edit")))
    assert rules() == ["stop-matcher-never-matches"]


def test_the_facts_name_only_real_events():
    known = facts.load("hooks")
    lists = [value for key, value in known.items() if isinstance(value, list) and key != "free_keys"]
    lists += [*known["compared"].values(), known["values"], known["foreign"]]
    assert [name for names in lists for name in names if not is_event(name)] == []
