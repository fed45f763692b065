"""The agents of Codex, OpenCode, Copilot CLI and Gemini CLI, and Codex's plugins: what each form of a fault draws."""

import pytest

from support import agent, findings, write

CODEX, CONFIG = ".codex/agents/finder.toml", ".codex/config.toml"
GEMINI, OPENCODE, COPILOT = ".gemini/agents/finder.md", ".opencode/agents/finder.md", ".github/agents/finder.agent.md"
MANIFEST, CATALOG = ".codex-plugin/plugin.json", ".agents/plugins/marketplace.json"
HEAD, PROMPT = 'name = "finder"\ndescription = "Finds call sites."\n', 'developer_instructions = "List them."\n'
SKILL = "---\nname: rules\ndescription: States the rules. Use when adding a handler.\n---\nValidate input.\n"


def cases(*rows):
    return pytest.mark.parametrize(("given", "expected"), rows, ids=lambda value: ascii(value)[:50])


def drawn(project, files):
    """The errors and warnings, as `rule` and `rule?`."""
    project(files)
    marks = {"error": "", "warning": "?"}
    return " ".join(each["rule"] + marks[each["severity"]] for each in findings() if each["severity"] in marks)


@cases(
    ('model = "gpt-6-luna"\nmodel_reasoning_effort = "max"', ""),
    ('model = "gpt-6-luna"\nmodel_reasoning_effort = "ultra"', "unsupported-effort"),
    ('model = "openai/gpt-5.5-mini"\nmodel_reasoning_effort = "max"', "unsupported-effort"),
    ('model_reasoning_effort = "minimal"', "unsupported-effort"),
    ('model = "gpt-5.4"\nmodel_reasoning_effort = "minimal"', "unfamiliar-model?"),
    ('model = ""', "invalid-model"),
    ('model = "inherit"', "invalid-model"),
    ("nickname_candidates = []", "invalid-agent-field"),
    ('nickname_candidates = ["Ada", "Ada"]', "invalid-agent-field"),
    ('nickname_candidates = ["Zoë"]', "invalid-agent-field"),
    ('sandbox_mode = "readonly"', "invalid-agent-field"),
    ('sandbox_mode = "workspace-write"', ""),
    ('default_permissions = ":read-only"', "agent-setting-ignored?"),
    ("web_search = true", "invalid-agent-field"),
    ('web_search = "disabled"', "agent-setting-ignored?"),
    ('[mcp_servers.notes]\ncommand = "notes"', "agent-setting-ignored?"),
    ("[mcp_servers.notes]\nenabled = false", "invalid-agent-field"),
    ('mcp_servers = ["notes"]', "invalid-agent-field"),
    ('tools = ["shell"]', "invalid-agent-field"),
    ('tools = "Read, Grep"', "copied-claude-agent"),
    ('[[skills.config]]\npath = "/a"\nenabled = false', ""),
    ('reasoning_effort = "high"', "misspelled-key"),
    ("shell_tool = false", "invalid-agent-field"),
    ("[features]\nshell = false", "agent-setting-ignored?"),
    ("[features]\nsomething_new = true", ""),
    ('[features]\nshell_tool = false\nmodel = "gpt-5.5"', "key-inside-table"),
    ("features = {\n  shell_tool = false,\n}", ""),
    ('[auto_review]\nmodel = "gpt-5.5"', ""),
    ('name = "again"', "invalid-toml"),
)
def test_a_codex_agents_keys(project, given, expected):
    assert drawn(project, {CODEX: f"{HEAD}{PROMPT}{given}\n"}) == expected


ROLE = '[agents.finder]\ndescription = "Finds call sites."\n'


@cases(
    ({CODEX: f"[agent]\n{HEAD}{PROMPT}"}, "key-inside-table"),
    ({CODEX: f'{HEAD}prompt = "List them."\n'}, "misspelled-key"),
    ({CODEX: f'{HEAD}developer_instructions = " "\n'}, "invalid-agent-field"),
    ({CODEX: (HEAD + PROMPT).encode() + b"# caf\xe9\n"}, "wrong-encoding"),
    ({CODEX: (HEAD + PROMPT).replace("finder", "explorer")}, ""),
    ({".codex/agents/deep/er/finder.toml": HEAD + PROMPT}, ""),
    ({".codex/agent/finder.toml": HEAD + PROMPT}, "agent-not-discovered"),
    ({CODEX: HEAD + PROMPT, ".codex/agents/finder.md": agent(), ".codex/agents/README.md": "Agents.\n"}, ""),
    ({CODEX: HEAD + PROMPT + 'sandbox_mode = "read-only"', CONFIG: 'sandbox_mode = "read-only"'}, ""),
    ({CONFIG: f"[agents]\nmax_depth = 1\n{ROLE}"}, ""),
    ({CONFIG: '[agents.finder]\nconfig_file = "agents/finder.toml"', CODEX: HEAD}, ""),
    ({CONFIG: '[agents.finder]\nconfig_file = "agents/finder.toml"', CODEX: PROMPT}, "missing-description"),
    ({CONFIG: f'{ROLE}config_file = "{CODEX}"', CODEX: PROMPT}, "agent-file-not-found"),
    ({CONFIG: f'{ROLE}config_file = "{CODEX}"', CODEX: HEAD + PROMPT}, ""),
    ({CONFIG: f'{ROLE}config_file = "~/roles/finder.toml"'}, ""),
    ({CONFIG: f'{ROLE}config_file = "a.toml"', ".codex/a.toml": 'color = "red"'}, "invalid-agent-field"),
    ({CONFIG: f'{ROLE}config = "a.toml"'}, "misspelled-key"),
    ({CONFIG: ROLE, CODEX: HEAD + PROMPT}, "duplicate-agent-name"),
    ({CONFIG: 'model = "gpt-5.4"', CODEX: f'{HEAD}{PROMPT}model_reasoning_effort = "minimal"'}, ""),
    ({CONFIG: 'model = "gpt-5.5"', CODEX: f'{HEAD}{PROMPT}model_reasoning_effort = "max"'}, "unsupported-effort"),
    ({CONFIG: "model = "}, "invalid-toml"),
)
def test_codex_finds_its_agents(project, given, expected):
    assert drawn(project, given) == expected


EVENTS = {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}
SERVERS = {"notes": {"command": "true"}}


@cases(
    ({MANIFEST: {"name": "kit", "version": "v1", "description": None, "interface": None, "apps": None}}, ""),
    ({MANIFEST: {"name": "kit", "skills": None}}, ""),
    ({MANIFEST: {"name": "kit", "version": "1.0 beta"}}, "invalid-codex-manifest"),
    ({MANIFEST: {"name": "kit", "keywords": None}}, "invalid-codex-manifest"),
    ({MANIFEST: {"name": " "}}, "codex-plugin-unnamed?"),
    ({MANIFEST: '{"name": "kit", "version": "1", "version": "2"}'}, "duplicate-key"),
    ({MANIFEST: '{"name": "kit", "license": "MIT", "license": "MIT"}'}, "repeated-key?"),
    ({MANIFEST: '\ufeff{"name": "kit"}'}, "wrong-encoding"),
    ({MANIFEST: {"name": "kit", "interface": {"logo": "https://example.com/a.png"}}}, "codex-field-dropped?"),
    ({MANIFEST: {"name": "kit", "interface": {"brandColor": "blue"}}}, ""),
    ({MANIFEST: {"name": "kit", "hooks": [{"hooks": EVENTS}]}}, ""),
    ({MANIFEST: {"name": "kit", "hooks": [EVENTS]}}, "codex-component-dropped"),
    ({MANIFEST: {"name": "kit"}, "hooks/hooks.json": EVENTS}, "codex-component-dropped"),
    ({MANIFEST: {"name": "kit", "mcpServers": {"mcp_servers": SERVERS}}}, "codex-component-dropped"),
    ({MANIFEST: {"name": "kit"}, ".mcp.json": SERVERS}, ""),
    ({MANIFEST: {"name": "kit", "mcpServers": SERVERS}, ".mcp.json": {"servers": SERVERS}}, ""),
    ({MANIFEST: {"name": "kit", "skills": "./skills/rules"}, "skills/rules/SKILL.md": SKILL}, ""),
    ({MANIFEST: {"name": "kit"}, "agents/openai.yaml": "description: Shown in the app.\n"}, ""),
)
def test_a_codex_plugin(project, given, expected):
    assert drawn(project, given) == expected


@cases(
    ({"source": {"source": "git-subdir", "url": "https://example.com/a.git", "path": "kit"}}, ""),
    ({"source": {"source": "github", "repo": "a/b"}}, "invalid-marketplace-entry"),
    ({"source": "../../kit"}, "invalid-plugin-source"),
    ({"source": "./docs"}, "plugin-source-not-found"),
    ({"source": "./docs", "category": "Tools"}, ""),
    ({"name": "the kit"}, "invalid-marketplace-entry"),
    ({"name": 3}, "invalid-marketplace"),
    ({"policy": {"products": []}}, "invalid-marketplace-entry"),
    ({"policy": {"products": ["CLI"]}}, "invalid-marketplace"),
)
def test_an_entry_of_a_codex_marketplace(project, given, expected):
    catalog = {"name": "team", "plugins": [{"name": "kit", "source": "./kit"} | given]}
    assert drawn(project, {CATALOG: catalog, f"kit/{MANIFEST}": {"name": "kit"}, "docs/a.txt": ""}) == expected


@cases(
    ("tools: []", ""),
    ("tools:", "invalid-agent-field"),
    ("tools: [search_file_content, mcp_db_query, mcp_my-db_*, mcp_*]", ""),
    ("tools: [Read, Grep]", "copied-claude-agent"),
    ("tools: [read_file, Grep]", "unknown-tool"),
    ("tools: [save_memory]", "unknown-tool"),
    ('tools: ["run_shell_command(git diff)"]', "unknown-tool"),
    ("tools: [mcp__db__query]", "unknown-tool"),
    ("tools: [db__query]", "unknown-tool"),
    ("tools: [read_file, ask_user]", "tool-withheld?"),
    ("tools: [read_file, read_mcp_resource]", ""),
    ("tools: *", "invalid-yaml"),
    ("model: gemini-3-pro-preview", ""),
    ("model: Inherit", "invalid-model"),
    ("max_turns: 0", "invalid-agent-field"),
    ("timeout_mins: 0.5", "invalid-agent-field"),
    ('temperature: "0.2"', "invalid-agent-field"),
    ("kind: subagent", "invalid-agent-field"),
    ("kind: remote\nagent_card_url: https://example.com/card", ""),
    ("mcpServers: {db: {command: db}}", "misspelled-key"),
    ("color: blue", "invalid-agent-field"),
    ("color: blue\nmodel: sonnet", "copied-claude-agent"),
    ('display_name: "One\ntwo"#note', ""),
)
def test_a_gemini_agents_keys(project, given, expected):
    assert drawn(project, {GEMINI: agent(given)}) == expected


@cases(
    ({GEMINI: agent(body="")}, "agent-cannot-start"),
    ({GEMINI: agent(body="Use \\${id} and ${HOME}.\n")}, "agent-cannot-start"),
    ({GEMINI: agent(body="${query} ${today} ${a.b} ${x:-1} $HOME {{x}}\n")}, ""),
    (
        {
            ".gemini/agents/_draft.md": agent(),
            ".gemini/agents/archive/a.md": agent(),
            ".gemini/agents/README.md": "Agents.\n",
        },
        "",
    ),
    ({".gemini/agents/finder.toml": HEAD}, "agent-not-discovered"),
    ({GEMINI: f"```markdown\n{agent()}```\n"}, "frontmatter-not-first"),
    ({GEMINI: agent().replace("---\n", "--- \n")}, ""),
)
def test_gemini_finds_and_starts_its_agents(project, given, expected):
    assert drawn(project, given) == expected


@cases(
    ("note: Use when: renaming", ""),
    ("note: Use it\n  when: renaming", "invalid-yaml"),
    ("note: [beta] text", "invalid-yaml"),
    ("note: Use when: renaming\ntools: {bash: false}", "invalid-agent-field"),
    ("mode: subagent\nmode: all", "invalid-yaml"),
    ("permission:\nbash: deny", "invalid-agent-field"),
    ("permission:\n\tbash: deny", "invalid-agent-field"),
    ("permission: deny", ""),
    ("permission: {edit: false}", "invalid-agent-field"),
    ('permission: {webfetch: {"*": deny}}', "invalid-agent-field"),
    ("permission: {shell: ask}", "deny-matches-nothing"),
    ("permission: {edit: deny, write: deny}", ""),
    ('permission: {"*": deny, read: allow, Bash: deny}', ""),
    ("permission: {db_query: deny, db_*: deny, list: deny}", ""),
    ('permission: {bash: deny, "*": allow}', "rule-overridden"),
    ('permission: {bash: {"git push*": deny, "git *": allow}}', "rule-overridden"),
    ('permission: {bash: {"*": ask, "git *": allow, "git push*": deny}}', ""),
    ('permission: {bash: {"rm *": deny, "*": deny}}', ""),
    ('tools: {read: true, "*": false}', "rule-overridden"),
    ('tools: {"*": false, read: true}\npermission: {bash: ask}', ""),
    ("tools: {write: false}", ""),
    ("tools: {bash: true}\npermission: {bash: ask}", ""),
    ("tools: {bash: false}\npermission: {bash: ask}", "tool-listed-and-denied?"),
    ("tools: {task: true}", ""),
    ("tools: [read, grep]", "invalid-agent-field"),
    ("tools: {bash: no}", "invalid-agent-field"),
    ("color: #ff0000", "invalid-agent-field"),
    ('temperature: "0.2"', "invalid-agent-field"),
    ("steps: 0", "invalid-agent-field"),
    ("disabled: true", "misspelled-key"),
    ("disallowedTools: Bash", "misspelled-key"),
    ("permissions:\n  - action: edit", "misspelled-key"),
    ("top_k: 5\nhidden: true\ntextVerbosity: low", ""),
    ("bash: deny", "misspelled-key"),
    ("tools: {edit: true, multiedit: false}", ""),
    ("permission: {edit: allow, write: deny}", "deny-matches-nothing"),
    ("model: sonnet", "invalid-model"),
    ("model: sonnet\ndisable: true", ""),
)
def test_an_opencode_agents_keys(project, given, expected):
    assert drawn(project, {OPENCODE: agent(given)}) == expected


def configured(key="agent", **fields):
    return {"opencode.json": {key: {"finder": fields}}}


@cases(
    (configured(prompt="Read docs/style.md first."), ""),
    (configured(prompt="{file:~/finder.md}", model="{env:MODEL}"), ""),
    (configured(system="List them."), "misspelled-key"),
    (configured(color="blue"), "invalid-agent-field"),
    (configured("agents", system="List them.", disabled=True), ""),
    (configured("agents", permissions=[]), "invalid-agent-map"),
    (configured(prompt="{file:.opencode/agents/finder.md}") | {OPENCODE: "List them.\n"}, ""),
    (configured(model="sonnet") | {OPENCODE: agent("model: anthropic/claude-sonnet-4-5")}, ""),
    ({"opencode.json": {"permission": {"edit": "deny"}}, OPENCODE: agent("permission: {write: deny}")}, ""),
    ({"opencode.jsonc": '{"agent": {"a": {"steps": {env:STEPS}, /* "x" */ "prompt": "http://a, ]",},},}'}, ""),
    ({"opencode.json": '{"agent": {"a": {"mode": subagent}}}'}, "invalid-json"),
    ({".opencode/tools/search.ts": "", OPENCODE: agent("tools: {search: false}")}, ""),
    ({"opencode.json": ""}, ""),
    ({".opencode/opencode.json": {"agent": []}}, "invalid-agent-map"),
    ({OPENCODE: "---\ndescription: Finds call sites.\n"}, ""),
    ({OPENCODE: "---\ndescription: Finds call sites.\nprompt: List them.\n---\n"}, "unsupported-key?"),
)
def test_opencode_merges_its_files(project, given, expected):
    assert drawn(project, given) == expected


@cases(
    ('tools: ""', ""),
    ("tools: [read, search, changes, problems, vscode/memory, github/*, fetch, mcp_db_query]", ""),
    ('tools: ["read, search"]', "tool-list-syntax"),
    ("tools: [read, Bash(git diff:*)]", "tool-pattern-ignored"),
    ("tools: [execute, Bash(git diff:*)]", ""),
    ("tools: [read, runTests]", "foreign-tool?"),
    ("tools: [read, runTests]\ntarget: vscode", ""),
    ("tools: [changes, problems]", "foreign-tool?"),
    ("tools: {read: true}", "invalid-agent-field?"),
    ("tools:", "invalid-agent-field?"),
    ("tools: [read, 3]", "invalid-agent-field?"),
    ("Tools: [read]", "misspelled-key"),
    ("tools: [read]\ndisallowedTools: Bash", ""),
    ("infer: yes", "invalid-agent-field?"),
    ("skills: rules", "invalid-agent-field?"),
    ("mcp-servers: {db: {command: db, args: [], tools: ['*']}}", ""),
    ("mcp-servers: {db: {command: db, args: []}}", "invalid-agent-field?"),
    ("hooks: {pre: []}", "invalid-agent-field?"),
    ("hooks: {PreToolUse: []}\nhandoffs: []\nargument-hint: a\nmode: agent\nagents: []\nuser-invokable: true", ""),
    ("model: [Claude Opus 4.5 (copilot), GPT-5]", ""),
    ("maxTurns: 5", "unsupported-key?"),
)
def test_a_copilot_agents_keys(project, given, expected):
    assert drawn(project, {COPILOT: agent(given)}) == expected


@cases(
    ({".claude/agents/finder.md": agent("tools: Read, Grep", "model: sonnet", "color: blue", "maxTurns: 5")}, ""),
    ({".claude/agents/finder.md": agent("tools: Read, Grpe")}, "unknown-tool"),
    ({".claude/agents/finder.md": "\n" + agent()}, "frontmatter-not-first"),
    ({".claude/agents/finder.md": agent("permissionMode: plan")}, "unsupported-key?"),
    ({".claude/agents/finder.md": agent("disallowedTools: Bash"), COPILOT: agent("tools: [read]")}, ""),
)
def test_claude_codes_agents_under_copilot(project, given, expected):
    assert drawn(project, given | {"agentlint.toml": 'also-read-by = ["copilot"]'}) == expected


def test_copilot_is_silent_on_claude_codes_agents_unless_asked(project):
    assert drawn(project, {".claude/agents/finder.md": agent("disallowedTools: Bash"), ".github/a.yml": ""}) == ""


@pytest.mark.parametrize("folder", [".copilot", ".gemini", ".config/opencode"])
def test_a_users_own_agents_are_checked_when_their_folder_is_named(project, folder):
    home = project({}).with_name("home")
    write(home / folder, {"agents/finder.md": agent("tools: 3"), "opencode.json": {}})
    assert [each["rule"] for each in findings(home / folder)] == ["invalid-agent-field"]
