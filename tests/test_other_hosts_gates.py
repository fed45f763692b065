"""`show`, `diff`, policy and the hook on the agents of Codex, OpenCode, Copilot CLI and Gemini CLI."""

import json
import subprocess
import sys
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlint.opencode.permissions import LOOSENESS, OpenCodeRule, action_for, is_no_looser
from support import agent, as_json, commit, findings, run

CODEX, CONFIG = ".codex/agents/finder.toml", ".codex/config.toml"
GEMINI, OPENCODE, COPILOT = ".gemini/agents/finder.md", ".opencode/agents/finder.md", ".github/agents/finder.agent.md"
CATALOG = ".agents/plugins/marketplace.json"
FINDER = 'name = "finder"\ndescription = "Finds call sites."\ndeveloper_instructions = "List them."\n'
NO_SHELL = "[features]\nshell_tool = false\n"
WIDENS, UNSURE, HARMLESS = "widens", "unsure", "harmless"


def verdict(project, before, after):
    project(before)
    commit()
    project(after)
    widening = [each for each in as_json("diff")["changes"] if each["widens"]]
    return HARMLESS if not widening else WIDENS if any(each["certain"] for each in widening) else UNSURE


@pytest.mark.parametrize(
    ("path", "before", "after", "expected"),
    [
        (GEMINI, "tools: [read_file]", "tools: [read_file, run_shell_command]", WIDENS),
        (GEMINI, "tools: [read_file]", "", WIDENS),
        (GEMINI, "tools: [mcp_db_query]", "tools: [mcp_db_*]", WIDENS),
        (GEMINI, "tools: [mcp_db_*]", "tools: [mcp_db_query]", HARMLESS),
        (GEMINI, "max_turns: 5", "max_turns: 50", WIDENS),
        (GEMINI, "", "mcp_servers: {db: {command: db}}", UNSURE),
        (COPILOT, "tools: [read]", "allowed-tools: [read]", WIDENS),
        (COPILOT, "tools: [read, search]", "tools: Read, Grep, Glob", HARMLESS),
        (COPILOT, "tools: [read]", "tools: [read, runTasks]", WIDENS),
        (COPILOT, "tools: [read]", "tools: [read, execute]\ninfer: yes", WIDENS),
        (COPILOT, "infer: false", "", WIDENS),
        (COPILOT, "", "hooks: {Stop: [{command: make}]}", UNSURE),
        (OPENCODE, "permission: {bash: deny}", "permission: {bash: ask}", WIDENS),
        (OPENCODE, "permission: {bash: ask}", "permission: {bash: deny}", HARMLESS),
        (OPENCODE, "permission: {bash: ask}", "permission: {bash: allow}", WIDENS),
        (OPENCODE, "permission: {bash: ask}", "", WIDENS),
        (OPENCODE, "", "permission: {external_directory: allow}", WIDENS),
        (OPENCODE, "tools: {write: false}", "permission: {edit: deny}", HARMLESS),
        (OPENCODE, "permission: {edit: deny}", "permission: {edit: deny}\nmode: all\nmode: all", WIDENS),
        (OPENCODE, 'permission: {bash: {"*": ask}}', 'permission: {bash: {"*": ask, "rm *": deny}}', HARMLESS),
        (OPENCODE, 'permission: {bash: {"*": ask}}', 'permission: {bash: {"*": ask, "ls *": allow}}', WIDENS),
        (OPENCODE, "permission: {bash: {a*: ask, ab*: deny}}", "permission: {bash: {ab*: deny, a*: ask}}", UNSURE),
        (OPENCODE, "permission: {bash: {a*: ask, b*: deny}}", "permission: {bash: {b*: deny, a*: ask}}", HARMLESS),
    ],
)
def test_a_change_to_an_agents_header(project, path, before, after, expected):
    assert verdict(project, {path: agent(before)}, {path: agent(after)}) == expected


def listing(**entry):
    return {CATALOG: {"name": "team", "plugins": [{"name": "kit"} | entry]}}


SERVED = {"opencode.json": {"mcp": {"db": {"command": ["python", "db.py"]}}}, "db.py": "print(1)\n"}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({CODEX: FINDER + NO_SHELL}, {CODEX: FINDER}, WIDENS),
        ({CODEX: FINDER}, {CODEX: FINDER + NO_SHELL}, HARMLESS),
        ({CODEX: FINDER}, {CODEX: FINDER.replace("them", "all")}, HARMLESS),
        ({CODEX: FINDER + 'sandbox_mode = "read-only"'}, {CODEX: FINDER}, UNSURE),
        ({CODEX: FINDER}, {CODEX: FINDER + "[features]\nnovelty = true"}, UNSURE),
        ({CONFIG: 'approval_policy = "untrusted"'}, {CONFIG: 'approval_policy = "never"'}, UNSURE),
        ({CONFIG: "[agents]\nmax_depth = 1"}, {CONFIG: "[agents]\nmax_depth = 2"}, UNSURE),
        ({CONFIG: 'model = "a"'}, {CONFIG: '# Ours.\nmodel="a"'}, HARMLESS),
        ({"opencode.json": {}}, {"opencode.json": {"plugin": ["kit"]}}, UNSURE),
        ({"opencode.json": {}}, {"opencode.json": {"$schema": "https://opencode.ai/config.json"}}, HARMLESS),
        (
            {"opencode.json": {"permission": {"bash": {"*": "allow", "rm *": "deny"}}}},
            {"opencode.json": {"permission": {"bash": {"rm *": "deny", "*": "allow"}}}},
            UNSURE,
        ),
        (SERVED, {"db.py": "print(2)\n"}, UNSURE),
        ({"opencode.json": {"agent": {"finder": {"tools": {"bash": False}}}}}, {OPENCODE: agent()}, HARMLESS),
        ({"opencode.json": {"agent": {"build": {"disable": True}}}}, {"opencode.json": {}}, WIDENS),
        (listing(source="./kit"), listing(source={"source": "url", "url": "https://example.com/kit.git"}), UNSURE),
    ],
)
def test_a_change_to_other_files(project, before, after, expected):
    assert verdict(project, before, after) == expected


RULES = st.lists(
    st.builds(
        OpenCodeRule,
        st.sampled_from(["*", "bash"]),
        st.sampled_from(["*", "a", "a*", "a *", "a b", "a?", "*b", "b*", "ab*"]),
        st.sampled_from(["allow", "ask", "deny"]),
        st.none(),
    ),
    max_size=4,
)
COMMANDS = ["".join(letters) for length in (1, 2, 3) for letters in product("ab ", repeat=length)]


@given(RULES, RULES, RULES)
def test_rules_that_are_called_no_looser_let_no_call_through(shared, old, new):
    old, new = shared + old, shared + new
    if is_no_looser(old, new):
        for call in product(("bash", "edit"), COMMANDS):
            assert LOOSENESS[action_for(new, *call)] <= LOOSENESS[action_for(old, *call)]


def test_show_gives_each_agent_its_host_and_its_tools(project):
    project(
        {
            CODEX: FINDER + NO_SHELL,
            GEMINI: agent("tools: [read_file, search_file_content]"),
            OPENCODE: agent('permission: {"*": deny, read: allow}'),
            COPILOT: agent("tools: [search, changes]"),
        }
    )
    shown = as_json("show")["definitions"]
    assert {each["host"]: each["tools"] for each in shown} == {
        "codex": ["apply_patch"],
        "gemini": ["grep_search", "read_file"],
        "opencode": ["read"],
        "copilot": ["glob", "grep"],
    }
    assert run("show", "--agent", "finder").exit_code == 0


@pytest.mark.parametrize(
    ("path", "unlimited", "limited"),
    [
        (CODEX, FINDER + 'sandbox_mode = "read-only"', FINDER + NO_SHELL),
        (GEMINI, agent(), agent("tools: [read_file]")),
        (OPENCODE, agent("permission: {Bash: deny}"), agent("permission: {bash: deny}")),
        (COPILOT, agent("tools: [runCommands]"), agent("tools: [read]")),
    ],
)
def test_a_policy_forbids_each_hosts_shell(project, path, unlimited, limited):
    project({"agentlint.toml": '[[policy]]\nforbidden-tools = ["Bash"]\n', path: unlimited})
    assert [each["rule"] for each in findings("--select", "policy")] == ["forbidden-tool"]
    project({path: limited})
    assert findings("--select", "policy") == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (CODEX, FINDER + "color = 1"),
        (GEMINI, agent("color: blue")),
        (OPENCODE, agent("color: blue")),
        (COPILOT, agent("tools: [serach]")),
        ("opencode.jsonc", '{"agent": {"finder": {"color": "blue"}}}'),
    ],
)
def test_the_hook_reports_on_an_edited_file(project, path, text):
    root = project({path: text})
    event = {"hook_event_name": "PostToolUse", "tool_input": {"file_path": str(root / path)}}
    assert path in run("hook", stdin=json.dumps(event)).stdout


def test_a_repository_without_their_folders_imports_only_their_tables(project):
    project({".claude/agents/finder.md": agent("tools: Read"), ".github/workflows/ci.yml": "", ".agents/a.md": ""})
    command = [sys.executable, "-X", "importtime", "-m", "agentlint", "check"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    folders = ("agent_files", "codex", "enact", "opencode", "copilot", "gemini")
    theirs = {name.split(".")[2] for name in loaded for folder in folders if name.startswith(f"agentlint.{folder}.")}
    assert theirs == {"host", "kinds"}


def test_rules_are_listed_by_group_and_by_host():
    def listed(*names):
        return as_json("rules", *names)["rules"]

    assert {rule["group"] for rule in listed("hooks")} == {"hooks"}
    assert {rule["host"] for rule in listed("gemini") if not rule["any_host"]} == {"gemini"}
    [shared] = listed("invalid-yaml")
    assert [(rule["host"], rule["severity"]) for rule in (shared, *shared["other_hosts"])] == [
        ("claude", "error"),
        ("opencode", "error"),
        ("copilot", "warning"),
        ("gemini", "error"),
    ]
    assert "observed on OpenCode" in run("explain", "invalid-yaml", "--host", "opencode").output
    assert run("explain", "invalid-toml", "--host", "gemini").exit_code == 2
