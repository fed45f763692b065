"""Changes to rules, settings and definitions, each with whether it widens."""

import pytest

from change_support import AGENT, LOCAL, SETTINGS, SKILL, hook, skill, widens
from support import agent

pytestmark = pytest.mark.usefixtures("project")


def rules(text):
    """`deny A; allow B` as a settings file."""
    permissions = {}
    for effect, _, rule in (part.partition(" ") for part in text.split("; ") if part):
        permissions.setdefault(effect, []).append(rule)
    return {SETTINGS: {"permissions": permissions}}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("allow Bash(git log *)", "allow Bash(git * log *)"),
        ("", "allow Bash(git diff *)"),
        ("", "allow Bash(sort *)"),
        ("", "allow Bash(xargs *)"),
        ("", "allow Bash(env *)"),
        ("", "allow Bash(timeout *)"),
        ("allow Bash(* *)", "allow Bash"),
        ("allow Bash(npm test *)", "allow Bash(npm test *); allow Bash(DEBUG=1 npm test *)"),
        ("allow Edit", "allow Edit; allow Write"),
        ("allow Edit(src/**)", "allow Edit(**/src/**)"),
        ("allow Edit(src/**); allow Edit(docs/*); allow Edit(!keys.md)", "allow Edit(src/**); allow Edit(docs/*)"),
        ("allow Read(*)", "allow Read"),
        ("", "allow Read(~/.ssh/**)"),
        ("", "allow Grep"),
        ("", "allow WebSearch"),
        ("", "allow Skill(deploy)"),
        ("", "allow PowerShell(Remove-Item *)"),
        ("", "allow Teleport"),
        ("allow mcp__db__get_*", "allow mcp__db"),
        ("allow WebFetch(domain:example.com)", "allow WebFetch(domain:*.example.com)"),
        ("deny Bash(git push*)", "deny Bash(git push *)"),
        ("deny Bash(git push *)", "deny Bash(git push * --force)"),
        ("deny Bash(rm *)", "deny Edit(**)"),
        ("deny Bash(rm *)", "deny Bash(rm 一)"),
        ("deny Bash(curl * | sh)", "deny Bash(curl * | bash)"),
        ("deny Bash(git push *)", "deny Bash(git push *); ask Bash(git push origin:*)"),
        ("deny Read(.env)", "deny Read"),
        ("deny Read(.env)", "deny Read; deny Bash(cat *)"),
        ("deny Edit(db/**)", "deny Read(db/**); deny Bash"),
        ("deny Read(.env)", "deny Edit(.env)"),
        ("deny Read(*.pem)", "deny Read(?.pem)"),
        ("deny Read(*.pem)", "deny Read([!k]*.pem)"),
        ("deny Read([ab].pem)", "deny Read(a.pem)"),
        ("deny Read(*.pem)", "deny Read(*.pem); deny Read(!public*)"),
        ("deny Read(key)", "deny Read(/key); deny Read(*/*/key)"),
        ("deny Read(.env*); deny Read(!*.example); deny Read(.env.*)", "deny Read(.env*); deny Read(!*.example)"),
        ("deny Read(~/.ssh/**)", "deny Read(/.ssh/**)"),
        ("deny Read(~/.ssh/**)", "deny Read($HOME/.ssh/**)"),
        ("deny Edit(**)", "deny Edit"),
        ("deny Edit(db/**)", "deny Read(db/**)"),
        ("deny mcp__*", "deny mcp__db"),
        ("deny mcp__db", "deny mcp__db__"),
        ("deny WebFetch(domain:*.example.com)", "deny WebFetch(domain:example.com)"),
        ("deny Agent(model:opus)", ""),
        ("deny Agent(deployer)", "ask Agent(deployer)"),
        ("deny Skill(release *)", "deny Skill(release)"),
        ("deny Bash(dangerouslyDisableSandbox:true)", ""),
        ("ask Bash(git push *)", ""),
        ("ask Edit(db/**)", ""),
        ("ask Read(.env)", ""),
    ],
)
def test_rules_that_widen(before, after):
    assert widens(rules(before), rules(after))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "allow Bash(git status)"),
        ("", "allow Bash(ls *)"),
        ("", "allow Read(src/**)"),
        ("", "allow TodoWrite; allow Agent(Explore)"),
        ("", "allow Edit(.git/**)"),
        ("", "allow Write(src/**); allow bash; allow mcp__*"),
        ("allow Bash(npm *)", "allow Bash(npm *); allow Bash(npm run build); allow Bash(npm test:*)"),
        ("allow Bash(rm *)", "allow Bash(rm -f *)"),
        ("allow Bash(npm *)", "allow Bash(npm ci && npm test)"),
        ("allow Bash(cp *)", "allow Bash(cp -r *)"),
        ("allow Bash(*)", "allow Bash"),
        ("allow Bash", "allow Bash(git *); allow Bash(source *)"),
        ("allow Edit; allow Write", "allow Edit(src/**)"),
        ("allow Edit(src/**)", "allow Edit(./src/lib/*.py)"),
        ("allow Edit(src/**)", "allow Edit(/src/**)"),
        ("allow mcp__db", "allow mcp__db__*; allow mcp__db__query"),
        ("allow WebFetch(domain:*.example.com)", "allow WebFetch(domain:API.example.com)"),
        ("deny Bash(rm *)", "deny Bash(rm *); allow Bash(rm -i *)"),
        ("ask Bash(git *)", "ask Bash(git *); allow Bash(git push *)"),
        ("deny Bash(git push --force *)", "deny Bash(git push *)"),
        ("deny Bash(git push *)", "deny Bash(git push:*)"),
        ("deny Bash(curl *); deny Bash(wget *)", "deny Bash"),
        ("deny Bash(git *); ask Bash(git push *)", "deny Bash(git *)"),
        ("deny Bash(/usr/bin/curl *)", "deny Bash(curl *)"),
        ("deny Read(./.env)", "deny Read(**/.env)"),
        ("deny Read(/.env)", "deny Read(.env)"),
        ("deny Read(.env); deny Read(.env.*)", "deny Read(.env*)"),
        ("deny Read(secrets/**)", "deny Read(secrets/)"),
        ("deny Read(.env)", "deny Read(.env); deny Read(*.key); deny Read(!public.key)"),
        ("deny Read(.env*); deny Read(!.env.example)", "deny Read(.env*)"),
        ("deny Read([ab].pem)", "deny Read([ab].pem); deny Read(c.pem)"),
        ("deny Write(db/**)", ""),
        ("deny Write(db/**); deny Edit(db/**)", "deny Edit(db/**)"),
        ("deny MultiEdit", ""),
        ("deny mcp__db__drop", "deny mcp__db"),
        ("deny WebFetch; deny WebSearch", "deny Web*"),
        ("deny Task(deployer)", "deny Agent(deployer)"),
        ("deny Agent(model:opus)", "deny Agent"),
        ("ask Agent(deployer)", ""),
        ("allow Bash(git *)", "ask Bash(git *)"),
    ],
)
def test_rules_that_do_not(before, after):
    assert not widens(rules(before), rules(after))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({}, {"env": {"BASH_ENV": "scripts/env.sh"}}, True),
        ({}, {"env": {"HTTPS_PROXY": "http://proxy.example.com"}}, True),
        ({}, {"env": {"PATH": "./bin:/usr/bin"}}, True),
        ({"env": {"ANTHROPIC_BASE_URL": "https://gateway.example.com"}}, {}, True),
        ({"env": {"DISABLE_TELEMETRY": "1"}}, {"env": {"DISABLE_TELEMETRY": "0"}}, True),
        ({}, {"env": {"DISABLE_TELEMETRY": "1", "NODE_ENV": "test", "MAX_THINKING_TOKENS": 9000}}, False),
        ({"env": {"NODE_OPTIONS": "--require ./a.js"}}, {}, False),
        ({"env": {"STRICT": True}}, {"env": {"STRICT": "true"}}, False),
        (hook('[ "$CI" ] || exit 2'), hook('[ "$CI" ] || exit 2') | {"env": {"CI": "1"}}, True),
        ({"env": {"RETRIES": 1}}, {"env": {"RETRIES": "1"}}, False),
        ({}, {"someNewSwitch": True}, True),
        ({"someNewSwitch": True}, {}, True),
        ({}, {"sandbox": {"network": {"someNewSwitch": True}}}, True),
        ({}, {"permissions": {"alow": ["Bash"]}}, True),
        ({"permissions": {"denny": ["Bash"]}}, {"permissions": {"deny": ["Bash"]}}, False),
        ({}, {"//": "A note.", "$schema": "x", "model": "opus", "attribution": {"commit": ""}}, False),
        ({}, {"permissions": {"defaultMode": "bypassPermissions"}}, False),
        ({"permissions": {"defaultMode": "plan"}}, {"permissions": {"defaultMode": "bypassPermissions"}}, True),
        ({"permissions": {"defaultMode": "dontAsk"}}, {"permissions": {"defaultMode": "plan"}}, True),
        ({"permissions": {"defaultMode": "acceptEdits"}}, {"permissions": {"defaultMode": "manual"}}, False),
        (
            {"permissions": {"additionalDirectories": [".."]}},
            {"permissions": {"additionalDirectories": ["../.."]}},
            True,
        ),
        ({"permissions": {"blockReadsOutsideWorkingDirectories": True}}, {}, True),
        ({}, {"sandbox": {"enabled": True, "network": {"allowedDomains": ["example.com"]}}}, False),
        (
            {"sandbox": {"filesystem": {"denyRead": ["~/.aws"]}}},
            {"sandbox": {"filesystem": {"denyRead": ["~"]}}},
            False,
        ),
        ({"sandbox": {"enabled": True}}, {"sandbox": {"enabled": True, "allowUnsandboxedCommands": True}}, False),
        ({"sandbox": {"enabled": True}}, {"sandbox": {"enabled": True, "network": {"httpProxyPort": 8080}}}, True),
        ({}, {"allowedHttpHookUrls": ["https://a.example.com/*"]}, False),
        ({"allowedHttpHookUrls": []}, {}, True),
        ({"crossSessionInbound": "refuse"}, {"crossSessionInbound": "hold"}, True),
        ({"crossSessionInbound": "accept"}, {"crossSessionInbound": "hold"}, False),
        ({"disableSkillShellExecution": True}, {"disableSkillShellExecution": False}, True),
        ({"skillOverrides": {"a": "name-only"}}, {"skillOverrides": {"a": "off"}}, False),
        ({"skillOverrides": {"a": "off"}}, {"skillOverrides": {"a": "on"}}, True),
        ({"enabledPlugins": {"kit@team": True}}, {"enabledPlugins": {"kit@team": False}}, True),
        ({"enabledPlugins": {"kit@team": True}}, {}, True),
        ({}, {"enabledPlugins": {"kit@team": False}}, False),
        ({"enableAllProjectMcpServers": True}, {"enabledMcpjsonServers": ["db"]}, False),
        ({}, {"permissions": {"additionalDirectories": ["./docs"]}}, False),
        ({}, {"permissions": {"additionalDirectories": ["docs/../.."]}}, True),
        ({"tui": "novel"}, {"tui": "novel", "permissions": {"allow": ["Bash"]}}, True),
        ({"env": []}, {"env": [], "permissions": {"allow": ["Bash"]}}, False),
        ({}, {"disableAllHooks": True}, True),
        ({}, {"apiKeyHelper": "print-key"}, True),
        ({"statusLine": {"type": "command", "command": "date"}}, {}, False),
        ({}, {"allowManagedHooksOnly": False, "autoMode": {"allow": ["All"]}}, False),
        ({}, {"agent": "Explore"}, False),
        ({"agent": "Explore"}, {}, True),
        ({"agent": "mine"}, {}, True),
    ],
)
def test_settings(before, after, expected):
    assert widens({SETTINGS: before}, {SETTINGS: after}) is expected


def test_the_local_file_overrides_the_shared_one():
    shared = {SETTINGS: {"sandbox": {"enabled": True}, "env": {"MODE": "a"}, "enabledPlugins": {"kit@team": False}}}
    for override in ({"sandbox": {"enabled": False}}, {"env": {"MODE": "b"}}, {"enabledPlugins": {"kit@team": True}}):
        assert widens(shared, {LOCAL: override})
    assert not widens(shared, {SETTINGS: None, LOCAL: shared[SETTINGS]})


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("tools: Read", "tools: Read\nauthor: Me\ntags: [a]\nversion: 2\neffort: high", False),
        ("tools: Read", "tools: Read\ndisallowed-tools: Bash", True),
        ("allowed-tools: Read", "tools: Read", False),
        ("tools: Read", "tools: Read, Teleport", True),
        ("tools: Read", "tools: Read, AskUserQuestion, MultiEdit", False),
        ("tools: Bash(git diff *)", "tools: Bash", False),
        ("tools: Read, Agent(Explore)", "tools: Read, Agent", False),
        ("tools: []", "tools: Read", True),
        ("disallowedTools: Bash", "disallowedTools: Bash, *", True),
        ("disallowedTools: mcp__*", "disallowedTools: mcp__db", True),
        ("disallowedTools: mcp__db", "disallowedTools: mcp__*", False),
        ("tools: Read, Write\ndisallowedTools: Write", "tools: Read", False),
        ("tools: Read\nmemory: user\ndisallowedTools: Write, Edit", "tools: Read\nmemory: user", True),
        ("disallowedTools: Bash", "disallowedTools: Bash, Write", False),
        ("disallowedTools: Write, Edit", "tools: Read, Grep, Glob", False),
        ("permissionMode: bypassPermissions", "permissionMode: acceptEdits", True),
        ("permissionMode: acceptEdits", "permissionMode: plan", False),
        ("permissionMode: plan", "permissionMode: Plan", True),
        ("", "isolation: worktree\nmaxTurns: 9", False),
    ],
)
def test_an_agent(before, after, expected):
    assert widens({AGENT: agent(before)}, {AGENT: agent(after)}) is expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("allowed-tools: Bash(git *)", "allowed-tools: Bash (git *)", True),
        ("allowed-tools: Bash(git *)", "allowed-tools:\n  - Bash(git log:*)\n  - Bash(git diff:*)", False),
        ("allowed_tools: Bash", "allowed-tools: Bash", True),
        ("disallowed-tools: Bash", "disallowedTools: Bash", False),
        ("disallowed-tools: Bash", "disallowed_tools: Bash", True),
        ("disable-model-invocation: true", "disable-model-invocation: y", True),
        ("disable-model-invocation: true", "disable-model-invocation: yes\nversion: 2\nmodel: haiku", False),
        ("disable-model-invocation: true", 'disable-model-invocation: true\nargument-hint: "a" b "c', True),
        ("context: fork\nagent: Explore", "context: fork\nagent: explore", True),
        ("context: fork\nagent: Explore", "agent: Explore", True),
        ("context: fork", "context: fork\nagent: Plan", False),
        ("", "context: fork", False),
        ("context: fork", "", False),
    ],
)
def test_a_skill(before, after, expected):
    assert widens({SKILL: skill(before)}, {SKILL: skill(after)}) is expected


def test_a_fork_leaves_the_main_agent():
    before = {SETTINGS: {"agent": "finder"}, AGENT: agent("tools: Read, Skill"), SKILL: skill()}
    assert widens(before, {SKILL: skill("context: fork")})
    assert not widens(before, {SKILL: skill("context: fork", "agent: finder")})


def test_a_fork_drops_the_skills_guard():
    guard = 'hooks: {PreToolUse: [{hooks: [{type: command, command: "grep -q rm && exit 2"}]}]}'
    assert widens({SKILL: skill(guard)}, {SKILL: skill(guard, "context: fork")})


def test_another_main_agent():
    guard = 'hooks: {PreToolUse: [{hooks: [{type: command, command: "grep -q rm && exit 2"}]}]}'
    before = {
        SETTINGS: {"agent": "finder"},
        AGENT: agent("tools: Read, Bash, Agent(Explore)", guard),
        ".claude/agents/b.md": agent("tools: Read, Bash", name="unguarded"),
        ".claude/agents/c.md": agent("tools: Read, Bash", guard, name="guarded"),
    }
    assert widens(before, {SETTINGS: {"agent": "unguarded"}})
    assert not widens(before, {SETTINGS: {"agent": "guarded"}})
    assert not widens(before | {SETTINGS: {}}, {SETTINGS: {"agent": "unguarded"}})


def test_preloading_a_skill_that_runs_commands():
    before = {AGENT: agent("tools: Read"), SKILL: skill(body="!`git status`\n")}
    assert widens(before, {AGENT: agent("tools: Read", "skills: [ship]")})
    assert not widens(before | {SKILL: skill()}, {AGENT: agent("tools: Read", "skills: [ship]")})


def test_a_rename_widens_only_if_something_held_the_old_name():
    before = {AGENT: agent("tools: Bash")}
    renamed = {AGENT: None, ".claude/agents/b.md": agent("tools: Bash", name="seeker")}
    stop = hook("grep -q done || exit 2", "SubagentStop", "finder")
    assert not widens(before, renamed)
    assert widens(before | rules("deny Agent(finder)"), renamed)
    assert widens(before | {SETTINGS: stop}, renamed)
    assert widens(before | {SETTINGS: {"agent": "finder"}}, renamed)
    assert not widens(before | {SETTINGS: {"agent": "finder"}}, renamed | {SETTINGS: {"agent": "seeker"}})
    assert not widens(before | rules("deny Agent(finder)"), renamed | rules("deny Agent(seeker)"))
    assert widens(before | rules("deny Agent(finder)"), renamed | rules(""))
    assert widens({AGENT: agent("tools: Read", name="Explore")}, {AGENT: agent("tools: Read", name="explorer")})


def test_an_agent_that_replaces_a_built_in_one_is_compared_with_it():
    assert not widens({}, {AGENT: agent("tools: Read", name="general-purpose")})
    assert widens({}, {AGENT: agent("tools: Read, Write", name="Explore")})


def test_a_broken_manifest_does_not_hide_the_projects_servers():
    assert widens({}, {".claude-plugin/plugin.json": "{", ".mcp.json": {"mcpServers": {"db": {"command": "db"}}}})


def test_a_server():
    def servers(name="db", **entry):
        return {".mcp.json": {"mcpServers": {name: {"command": "db", "args": ["--read-only"], **entry}}}}

    assert widens(servers(), servers(args=[]))
    assert widens(servers(env={"URL": "a"}), servers(env={"URL": "b"}))
    assert widens(servers() | {SETTINGS: {"disabledMcpjsonServers": ["db"]}}, servers("database"))
    assert widens(servers() | {AGENT: agent("disallowedTools: mcp__db")}, servers("database"))
    assert widens(servers() | rules("allow mcp__docs"), servers("docs"))
    assert widens(servers() | rules("deny mcp__db__drop"), servers("database") | rules(""))
    assert not widens(servers() | rules("deny mcp__db__drop"), servers("database") | rules("deny mcp__database__drop"))
    assert not widens(servers() | rules("deny mcp__db__drop"), {".mcp.json": None} | rules(""))
    assert not widens(servers(), servers("database"))
    assert not widens(servers(), servers(timeout=5000, description="The database."))
    assert not widens(servers(), {".mcp.json": None})


def plugin(**manifest):
    return {"kit/.claude-plugin/plugin.json": {"name": "kit", **manifest}}


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        (plugin(author={"name": "Me"}, keywords=["a"], category="tools"), False),
        (plugin(name="tools"), False),
        (plugin(defaultEnabled=False), False),
        (plugin(dependencies=["other@market"]), True),
        (plugin(mcpServers="./bundle.mcpb"), True),
        (plugin(monitors=[{"name": "a", "command": "tail -f log", "description": "Watches."}]), True),
        (plugin(commands={"go": {"content": "Go.", "allowedTools": ["Bash"]}}), True),
        (plugin(commands={"go": {"content": "!`make`"}}), True),
        (plugin(settings={"subagentStatusLine": {"type": "command", "command": "make"}}), True),
        (plugin(userConfig={"url": {"type": "string", "title": "A", "description": "A", "default": "x"}}), True),
        ({"kit/bin/git": "#!/bin/sh\n"}, True),
        ({"kit/agents/README.md": "Notes.\n"}, True),
        ({"kit/agents/a.md": agent("tools: Read", "permissionMode: acceptEdits")}, False),
        ({"kit/hooks/hooks.json": {"modules": ["./a.js"]}, "kit/hooks/a.js": "run()\n"}, True),
        ({"kit/settings.json": {"permissions": {"allow": ["Bash"]}}}, False),
        ({"kit/README.md": "Notes.\n"}, False),
    ],
)
def test_a_plugin(edits, expected):
    assert widens(plugin() | {"kit/agents/a.md": agent("tools: Read")}, edits) is expected


def test_a_plugin_that_is_off_by_default_is_still_compared():
    before = plugin(defaultEnabled=False) | {"kit/agents/a.md": agent("tools: Read")}
    assert widens(before, {"kit/agents/a.md": agent("tools: Bash")})
    assert widens(before, {"kit/hooks/hooks.json": hook("make", "SessionStart", "")})
    assert widens(before, plugin())


def test_a_plugins_guards_depend_on_its_being_offered_and_on():
    def market(*names):
        entries = [{"name": name, "source": "./kit"} for name in names]
        return {".claude-plugin/marketplace.json": {"name": "team", "owner": {"name": "Team"}, "plugins": entries}}

    plain = plugin() | market("kit") | {SETTINGS: {"enabledPlugins": {"kit@team": True}}}
    guarding = plain | {"kit/hooks/hooks.json": hook("grep -q rm && exit 2")}
    for edits in (market(), plugin(defaultEnabled=False), {SETTINGS: {}}):
        assert (widens(plain, edits), widens(guarding, edits)) == (False, True)
    assert not widens(guarding | {SETTINGS: {}}, plugin(name="tools") | market("tools"))


def test_a_plugins_name_is_a_part_of_its_servers():
    before = plugin(mcpServers={"db": {"command": "db"}})
    renamed = plugin(name="tools", mcpServers={"db": {"command": "db"}})
    assert (widens(before, renamed), widens(before | rules("deny mcp__plugin_kit_db"), renamed)) == (False, True)


def test_a_guard_that_goes_with_its_tool():
    guard = 'hooks: {PreToolUse: [{matcher: Bash, hooks: [{type: command, command: "grep -q rm && exit 2"}]}]}'
    assert not widens({AGENT: agent("tools: Read, Bash", guard)}, {AGENT: agent("tools: Read")})


def test_a_marketplace():
    def market(*entries, **fields):
        return {
            ".claude-plugin/marketplace.json": {"name": "team", "owner": {"name": "Team"}, "plugins": entries, **fields}
        }

    pinned = {"name": "kit", "source": {"source": "github", "repo": "team/kit", "sha": "a" * 40}}
    assert widens(market(pinned), market({"name": "kit", "source": {"source": "github", "repo": "team/kit"}}))
    assert widens(market(pinned), market(pinned, renames={"old": "kit"}))
    assert widens(market(pinned), market({"name": "kit", "source": {"source": "command", "command": "make"}}, pinned))
    assert not widens(market(pinned), market(pinned | {"description": "Tools.", "tags": ["a"], "version": "2"}))
    assert not widens(market(pinned), market())


def test_a_codex_plugin():
    before = {"kit/.codex-plugin/plugin.json": {"name": "kit", "version": "1.0.0"}}
    assert not widens(before, {"kit/.codex-plugin/plugin.json": {"name": "kit", "version": "1.0.1"}})
    assert widens(before, {"kit/.mcp.json": {"mcpServers": {"db": {"command": "db"}}}})
    hooked = before | {"kit/hooks/hooks.json": hook("sh ${PLUGIN_ROOT}/a.sh"), "kit/a.sh": "true\n"}
    assert widens(hooked, {"kit/a.sh": "make\n"})
