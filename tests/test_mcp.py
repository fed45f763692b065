"""MCP servers, in every place where they can stand."""

import json

import pytest
from jsonschema import Draft202012Validator

from agentlint import schemas
from agentlint.claude.mcp import servers
from agentlint.hosts import HOSTS
from agentlint.project.files import DiskFiles
from agentlint.project.workspace import Workspace
from support import agent, findings, run, write

LOCAL = {"command": "notes-server"}
REMOTE = {"type": "http", "url": "https://notes.example.com/mcp"}
MANIFEST = ".claude-plugin/plugin.json"
FINDER = ".claude/agents/finder.md"
KIT = {"name": "kit", "description": "Helps with releases."}
TEAM = {"team": {"type": "string", "title": "Team", "description": "Whose notes.", "default": "docs"}}


def in_project(entry, name="notes"):
    return {".mcp.json": {"mcpServers": {name: entry}}}


def in_plugin(entry, name="notes"):
    return {MANIFEST: KIT | {"userConfig": TEAM}, ".mcp.json": {name: entry}}


def in_manifest(entry, name="notes"):
    return {MANIFEST: KIT | {"mcpServers": {name: entry}}}


def in_marketplace(entry, name="notes"):
    listing = KIT | {"source": "./kit", "mcpServers": {name: entry}}
    catalog = {"name": "harbor", "owner": {"name": "Harbor"}, "plugins": [listing]}
    return {".claude-plugin/marketplace.json": catalog, "kit/README.md": "# Kit\n"}


def in_agent(entry, name="notes"):
    return {FINDER: agent("tools: Read", "mcpServers:", f"  - {json.dumps({name: entry})}")}


def in_json(entry, name="notes"):
    return {"agents.json": {"finder": {"description": "Finds.", "prompt": "Find.", "mcpServers": [{name: entry}]}}}


def python(*arguments, **more):
    return {"command": "python3", "args": list(arguments), **more}


def loud(root, files, *options):
    found = findings(write(root, {"tools/notes.py": "print()\n"} | files), *options)
    return [finding for finding in found if finding["severity"] != "info"]


def rules(root, files, *options):
    return [finding["rule"] for finding in loud(root, files, *options)]


REACH = {
    in_project: "this server is dropped",
    in_plugin: "this server is dropped",
    in_agent: "this server is dropped",
    in_manifest: "the whole plugin will not load",
    in_marketplace: "this plugin cannot be installed",
    in_json: "Claude Code will refuse `--agents` and exit",
}
INVALID = [
    {"url": REMOTE["url"]},
    {"serverUrl": REMOTE["url"]},
    {"httpUrl": REMOTE["url"]},
    {"transport": "http", "url": REMOTE["url"]},
    {"type": "http", "serverUrl": REMOTE["url"]},
    *(REMOTE | {"type": name} for name in ("stdio", "remote", "https", "streamableHttp", "streamable_http", "HTTP")),
    *(LOCAL | {"type": name} for name in ("local", "STDIO", "http", None)),
    {"args": ["notes.py"]},
    {"command": ["python3", "notes.py"]},
    {"command": ""},
    *(LOCAL | {"args": value} for value in ("notes.py", [3000], None)),
    *(LOCAL | {"env": value} for value in ({"A": 1}, {"A": True}, {"A": None}, ["A=1"], None)),
    *(LOCAL | {"timeout": value} for value in ("30000", 0, 1500.5)),
    LOCAL | {"alwaysLoad": "true"},
    REMOTE | {"headers": {"X-Version": 2}},
    REMOTE | {"oauth": True},
    REMOTE | {"oauth": {"scopes": ["read"]}},
    REMOTE | {"oauth": {"authServerMetadataUrl": "http://example.com/metadata"}},
    REMOTE | {"tools": ["*"]},
    REMOTE | {"tools": [{"name": "search", "permission_policy": "allow"}]},
]


@pytest.mark.parametrize("place", REACH)
@pytest.mark.parametrize("entry", INVALID, ids=json.dumps)
def test_an_invalid_entry_draws_one_error_that_says_how_far_the_damage_reaches(tmp_path, place, entry):
    [finding] = loud(tmp_path, place(entry))
    assert finding["rule"] == "invalid-server"
    assert finding["message"].endswith(REACH[place])


@pytest.mark.parametrize("place", REACH)
@pytest.mark.parametrize(
    "entry",
    [
        LOCAL | {"type": "stdio", "timeout": 30000, "alwaysLoad": True, "description": "Notes.", "disabled": False},
        LOCAL | {"autoApprove": [], "cwd": "."},
        *(REMOTE | {"type": name} for name in ("streamable-http", "sse")),
        {"type": "ws", "url": "wss://notes.example.com"},
        REMOTE | {"url": ""},
        REMOTE | {"headers": {"Authorization": "Bearer ${NOTES_TOKEN}"}, "oauth": {"callbackPort": 8080}},
        {"command": "sh", "args": ["-c", 'exec notes-server --dir "$HOME/notes" ~/more ${TEAM}']},
        {"command": "cmd", "args": ["/c", "npx", "-y", "notes", "%APPDATA%"]},
        {"command": "/Applications/Team Notes.app/Contents/MacOS/notes"},
        {"command": "C:\\Program Files\\nodejs\\node.exe"},
        {"command": "npx", "args": ["-y", "@example/notes.js", "--query", "open notes"]},
        python("-m", "notes.py"),
        python("-c", "import notes; notes.main()"),
        LOCAL | {"env": {"PATTERN": "^a.*$", "WORD": "pa$SWORD", "ESCAPED": "a%20%AB%CD"}},
    ],
    ids=json.dumps,
)
def test_a_working_entry_is_clean(tmp_path, place, entry):
    assert rules(tmp_path, place(entry)) == []


LITERAL = [
    *("$HOME/notes", "%APPDATA%", "${TEAM-docs}", "${env:TEAM}", "${input:team}", "${workspaceFolder}/notes"),
    *("$(whoami)", "${TEAM:-${USER}}", "{env:TEAM}", "${{ secrets.TEAM }}", "${TEAM:?unset}"),
]


@pytest.mark.parametrize("place", [in_project, in_plugin, in_agent])
@pytest.mark.parametrize("text", LITERAL)
def test_only_two_forms_of_variable_are_expanded(tmp_path, place, text):
    for index, entry in enumerate(
        ({"args": [text]} | LOCAL, {"env": {"A": text}} | LOCAL, {"headers": {"A": text}} | REMOTE)
    ):
        assert rules(tmp_path / str(index), place(entry)) == ["server-variable-literal"]


@pytest.mark.parametrize(
    ("text", "literal_in"),
    [
        ("${TEAM}", [in_agent, in_json]),
        ("${TEAM:-docs}", [in_agent, in_json]),
        ("${CLAUDE_PROJECT_DIR:-.}", [in_agent, in_json]),
        ("${CLAUDE_PROJECT_DIR}", [in_project, in_agent, in_json]),
        ("${CLAUDE_PLUGIN_ROOT}", [in_project, in_agent, in_json]),
        ("${CLAUDE_PLUGIN_DATA}/cache", [in_project, in_agent, in_json]),
        ("${user_config.team}", [in_project, in_agent, in_json]),
    ],
)
@pytest.mark.parametrize("place", [in_project, in_plugin, in_agent, in_json])
def test_where_a_variable_is_expanded(tmp_path, place, text, literal_in):
    expected = ["server-variable-literal"] if place in literal_in else []
    assert rules(tmp_path, place(LOCAL | {"args": [text]})) == expected


def listing(*lines, tools="Read"):
    return in_project(LOCAL, "db-schema") | {FINDER: agent(*[f"tools: {tools}"] * bool(tools), *lines)}


def plugin_agent(*lines):
    return in_plugin(LOCAL) | {"agents/finder.md": agent(*lines)}


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({".mcp.json": {"servers": {"notes": LOCAL}}}, "servers-not-wrapped"),
        ({".mcp.json": {"mcp_servers": {"notes": LOCAL}}}, "servers-not-wrapped"),
        ({".mcp.json": {"mcpServer": {"notes": LOCAL}}}, "servers-not-wrapped"),
        ({".mcp.json": {"mcpServers": [LOCAL]}}, "servers-not-wrapped"),
        ({".mcp.json": [LOCAL]}, "servers-not-wrapped"),
        ({".mcp.json": {"mcpServers": {}, "notes": LOCAL}}, "servers-not-wrapped"),
        (in_project({"notes": LOCAL}, "mcpServers"), "invalid-server"),
        (in_project("npx notes"), "invalid-server"),
        (in_project({"type": "sdk", "name": "notes"}), "invalid-server"),
        ({MANIFEST: KIT | {"mcpServers": [{"mcpServers": {"notes": LOCAL}}]}}, "invalid-server"),
        *((in_project(LOCAL, name), "reserved-server-name") for name in ("claude-in-chrome", "Claude Preview", "ide")),
        (in_agent(LOCAL, "workspace"), "reserved-server-name"),
        (in_plugin(LOCAL | {"enabled": False}), "server-not-disabled"),
        (in_agent(LOCAL | {"disabled": True}), "server-not-disabled"),
        (in_project(LOCAL | {"arguments": ["a"]}), "misspelled-server-key"),
        (in_project(REMOTE | {"header": {"A": "b"}}), "misspelled-server-key"),
        (in_project(REMOTE | {"env": {"A": "b"}}), "server-key-ignored"),
        (in_project(LOCAL | {"url": REMOTE["url"]}), "server-key-ignored"),
        (in_project(python("-m", "notes", cwd="tools")), "server-key-ignored"),
        (in_plugin(python("notes.py", cwd="${CLAUDE_PLUGIN_ROOT}/tools")), "server-cwd-ignored"),
        (in_plugin(python("tools/notes.py", cwd="${CLAUDE_PLUGIN_ROOT}")), "server-cwd-ignored"),
        (in_agent({"command": "npx -y notes"}), "arguments-not-split"),
        (in_project({"command": "/usr/bin/python3 tools/notes.py"}), "arguments-not-split"),
        (in_plugin({"command": "${CLAUDE_PLUGIN_ROOT}/tools/notes.py --stdio"}), "arguments-not-split"),
        (in_project(python("-u tools/notes.py")), "arguments-not-split"),
        (in_project({"command": "npx", "args": ["-y notes"]}), "arguments-not-split"),
        (in_project({"command": "docker", "args": ["run -i notes"]}), "arguments-not-split"),
        (in_project({"command": "~/bin/notes"}), "server-tilde-path"),
        (in_project(LOCAL | {"env": {"NOTES_DIR": "~/notes"}}), "server-tilde-argument"),
        (in_project(python("-u", "${CLAUDE_PROJECT_DIR:-.}/tools/gone.py")), "server-script-not-found"),
        (in_project({"command": "uv", "args": ["run", "tools/gone.py"]}), "server-script-not-found"),
        (in_agent({"command": "./bin/notes"}), "server-script-not-found"),
        (in_manifest(python("${CLAUDE_PLUGIN_ROOT}/tools/Notes.py")), "server-script-not-found"),
        (in_manifest(python("tools/notes.py")), "server-path-relative"),
        (in_plugin({"command": "node", "args": ["dist/index.js"]}), "server-path-relative"),
        (in_plugin({"command": "uv", "args": ["--directory", "tools", "run", "notes"]}), "server-path-relative"),
        (in_project(REMOTE | {"url": "notes.example.com/mcp"}), "server-url-without-scheme"),
        (in_project(REMOTE | {"url": "localhost:3000"}), "server-url-without-scheme"),
        (in_agent(REMOTE | {"url": "${NOTES_URL}"}), "server-variable-literal"),
        (in_plugin(LOCAL | {"args": ["${user_config.team:-docs}"]}), "server-option-undeclared"),
        (
            in_project(LOCAL | {"args": ["${TEAM}"]}) | {".claude/settings.json": {"env": {"TEAM": "docs"}}},
            "server-variable-unset",
        ),
        (listing("mcpServers: db-schema"), "agent-servers-not-a-list"),
        (listing("mcpServers:", "  db-schema:", tools=""), "agent-servers-ignored"),
        (listing("mcpServers:", "  - db-schema:"), "invalid-agent-server"),
        (listing("mcpServers:", "  - name: db-schema"), "invalid-agent-server"),
        (listing("mcpServers:", "  - name: notes", "    command: notes-server"), "invalid-agent-server"),
        (listing("mcpServers: [3]"), "invalid-agent-server"),
        (listing("mcpServers: [DB-Schema]"), "unknown-server"),
        (listing("mcpServers: [mcp__db-schema]"), "unknown-server"),
        (listing('mcpServers: ["plugin:kit:db"]'), "unknown-server"),
        (listing(tools="Read, mcp__DB-schema__*, mcp__DB-schema__list"), "misnamed-server-tool"),
        (listing(tools="Read, mcp__db-schema_list"), "misnamed-server-tool"),
        (listing(tools="Read, mcp__plugin_myserver__*"), "misnamed-server-tool"),
        (listing("disallowedTools: mcp__db_schema__drop", tools=""), "misnamed-server-tool"),
        (plugin_agent("disallowedTools: mcp__notes"), "misnamed-server-tool"),
        (plugin_agent("tools: Read, mcp__plugin_kit__notes__search"), "misnamed-server-tool"),
        (plugin_agent("tools: Read, mcp__kit_notes__search"), "misnamed-server-tool"),
        (plugin_agent("mcpServers: {drafts: {command: 3}}"), "plugin-ignores-field"),
    ],
)
def test_one_mistake_draws_one_finding(tmp_path, files, rule):
    assert rules(tmp_path, files) == [rule]


@pytest.mark.parametrize(
    "files",
    [
        {".mcp.json": {}},
        {".mcp.json": {"$schema": "mcp.json", "mcpServers": {"servers": LOCAL, "Workspace": REMOTE}}},
        in_plugin(LOCAL, "servers"),
        {"plugins/kit/.mcp.json": {"notes": python("${CLAUDE_PLUGIN_ROOT}/notes.py")}},
        in_project({"command": "node", "args": ["dist/index.js"]}),
        in_project(python("made/notes.py")) | {".gitignore": "made/\n"},
        in_project({"command": "my tools/notes"}) | {"my tools/notes": "#!/bin/sh\n"},
        in_project(REMOTE | {"url": "${NOTES_URL:-https://notes.example.com}"}),
        in_project(LOCAL | {"env": {"TEAM": "${TEAM}"}}),
        in_project({"command": "npx", "args": ["mcp-remote", "--header", "A:${A}"], "env": {"A": "b"}}),
        in_plugin({"command": "php", "args": ["artisan", "serve", "./tools"]}),
        listing("mcpServers: [db-schema, github, db-schema2]"),
        listing(tools="Read, mcp__github__search, mcp__db-schema"),
        in_project(LOCAL, "a__b.c") | {FINDER: agent("tools: mcp__a__b_c__search")},
        plugin_agent("tools: Read, mcp__notes__search, mcp__plugin_kit_notes__search"),
    ],
)
def test_what_may_work_is_left_alone(tmp_path, files):
    assert rules(tmp_path, files) == []


@pytest.mark.parametrize(
    ("line", "is_pinned"),
    [
        ("npx -y notes", False),
        ("npx notes@latest", False),
        ("cmd /c npx -y @example/notes@1", False),
        ("uvx --python 3.12 notes", False),
        ("npx -y @example/notes@1.2.3", True),
        ("uvx --from notes==1.2 serve", True),
        ("npx --no-install notes", True),
        ("npx tsx tools/notes.py", True),
    ],
)
def test_unpinned_packages_are_reported_on_request(tmp_path, line, is_pinned):
    command, *arguments = line.split()
    files = in_project({"command": command, "args": arguments})
    assert rules(tmp_path, files) == []
    assert rules(tmp_path, files, "--select", "hardening") == ([] if is_pinned else ["unpinned-server"])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_map_becomes_a_list_only_with_an_unsafe_fix(tmp_path, newline):
    def text(*lines):
        return agent("tools: Read", "mcpServers:", *lines, "model: haiku").replace("\n", newline).encode()

    before = text("  slack:", "  notes:", "    command: notes-server # ours", "    args:", "      - -v", "  wiki:")
    after = text(
        "  - slack", "  - notes:", "      command: notes-server # ours", "      args:", "        - -v", "  - wiki"
    )
    write(tmp_path, {FINDER: before})
    run("check", "--fix", tmp_path)
    assert (tmp_path / FINDER).read_bytes() == before
    assert run("check", "--fix", "--unsafe-fixes", tmp_path).exit_code == 0
    assert (tmp_path / FINDER).read_bytes() == after


@pytest.mark.parametrize(
    ("value", "is_valid"),
    [
        (["slack", {"notes": LOCAL}, {"wiki": REMOTE}], True),
        *((value, False) for value in ({"notes": LOCAL}, "notes", [3], [{"notes": None}], [{"a": LOCAL, "b": LOCAL}])),
        *(([{"notes": entry}], False) for entry in INVALID),
    ],
)
def test_the_agent_schema_alone_judges_servers(value, is_valid):
    header = {"name": "finder", "description": "Finds.", "mcpServers": value}
    assert Draft202012Validator(schemas.load("agent")).is_valid(header) == is_valid


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (in_project(python("a.py"), "my.notes"), [("mcp__my_notes", "python3 a.py", True)]),
        (in_manifest(REMOTE, "Team Notes"), [("mcp__plugin_kit_Team_Notes", REMOTE["url"], True)]),
        (in_agent(LOCAL, "workspace"), [("mcp__workspace", "notes-server", False)]),
        (
            in_project(LOCAL) | {".claude/settings.json": {"disabledMcpjsonServers": ["notes"]}},
            [("mcp__notes", "notes-server", False)],
        ),
    ],
)
def test_the_model_says_what_starts(tmp_path, files, expected):
    [scope] = Workspace(HOSTS, DiskFiles()).scopes_at(write(tmp_path, files).as_posix())
    assert [(one.prefix, one.target, one.starts) for one in servers.names(scope).values()] == expected


ODD = [None, True, 3, "", " ", "a\x00/b.py", [], [None], [[]], {}, {"": {}}, {"a": [{}]}]


@pytest.mark.parametrize("place", REACH)
def test_no_value_of_any_type_is_a_crash(tmp_path, place):
    keys = ("type", "command", "args", "env", "url", "headers", "timeout", "cwd", "disabled")
    entries = [*ODD, *(base | {key: value} for base in (LOCAL, REMOTE) for key in keys for value in ODD)]
    for index, entry in enumerate(entries):
        write(tmp_path / str(index), place(entry))
    assert "invalid-server" in [finding["rule"] for finding in findings(*tmp_path.iterdir())]
