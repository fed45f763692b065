"""Forms of each fault in an agent, beyond the one in its rule's fixture."""

import pytest

from support import agent, findings, rules

PATH = ".claude/agents/finder.md"


@pytest.mark.parametrize(
    ("header", "rule"),
    [
        ("allowedTools: [Read]", "misspelled-key"),
        ("Tools: Read", "misspelled-key"),
        ("tool: Read", "misspelled-key"),
        ("disallowed-tools: Bash", "misspelled-key"),
        ("permission-mode: plan", "misspelled-key"),
        ("mode: plan", "misspelled-key"),
        ("mode: subagent", None),
        ("tools: Read\nallowed-tools: Read", "unsupported-key"),
        ("systemPrompt: Find things.", "unsupported-key"),
        ("author: Platform team\nversion: 2", None),
        ("tools: Read, grep", "unknown-tool"),
        ("tools: read, grep", "agent-cannot-start"),
        ("tools: inherit", "agent-cannot-start"),
        ("tools: Read|Grep", "agent-cannot-start"),
        ("tools: AskUserQuestion", "agent-cannot-start"),
        ("tools: Lookup", "unfamiliar-tool"),
        ("tools: Read, Grep.", "tool-list-syntax"),
        ("tools: |\n  Read, Edit\n  Grep", "tool-list-syntax"),
        ("tools: Read, LS", "retired-tool"),
        ("tools: Bash, LS, BashOutput", "leftover-tool"),
        ("tools: Read, Wait", "unfamiliar-tool"),
        ("tools: Read, mcp__notes__get_*", "tool-wildcard"),
        ("tools: Read, mcp__my.server__get", "malformed-mcp-tool"),
        ("tools: Read, KillShell, TodoWrite, LSP, mcp__notes, mcp__wiki__*", None),
        ("tools: Bash, Bash(git *)", None),
        ("tools: Bash(*)", None),
        ("tools: Read(src/**)", "tool-pattern-ignored"),
        ("tools: Agent(a, b)", "main-agent-only"),
        ('tools: ""', "tools-not-a-list"),
        ("tools: true", "tools-not-a-list"),
        ("tools: [Read, {Bash: true}]", "tools-not-a-list"),
        ('disallowedTools: "*"', "deny-matches-nothing"),
        ("disallowedTools: Web*", "deny-matches-nothing"),
        ("disallowedTools: MultiEdit", "deny-matches-nothing"),
        ("disallowedTools: Write, Edit, MultiEdit", "leftover-tool"),
        ("disallowedTools: Write;Edit", "deny-matches-nothing"),
        ("disallowedTools: {Write: true}", "tools-not-a-list"),
        ("tools: Read\ndisallowedTools: Bash(rm *)", None),
        ("tools: Read, Edit\nmemory: user", None),
        ("model: gpt-5", "invalid-model"),
        ("model: default", "invalid-model"),
        ("model: claude-sonnet-4.5", "invalid-model"),
        ("model: claude-sonet-4-5", "invalid-model"),
        ("model: claude-opus", "invalid-model"),
        ("model: [sonnet]", "invalid-agent-option"),
        ("model: OPUS[1m]", None),
        ("model: claude-3-5-haiku-latest", None),
        ("model: claude-sonnet-4-5@20250929", None),
        ("model: us.anthropic.claude-sonnet-4-5-20250929-v1:0", None),
        ("maxTurns: 0", "invalid-max-turns"),
        ("maxTurns: unlimited", "invalid-max-turns"),
        ('maxTurns: "3"', None),
        ("effort: extreme", "invalid-agent-option"),
        ("effort: Med", None),
        ("autoCompactWindow: 50000", "invalid-agent-option"),
        ("autoCompactWindow: 150k", None),
        ('background: "true"', None),
        ("background: no", None),
        ("isolation: true", "invalid-agent-option"),
        ("memory:\nmodel:\neffort:", None),
        ("permissionMode: Plan", "invalid-permission-mode"),
    ],
)
def test_one_mistake_earns_one_finding(project, header, rule):
    project({PATH: agent(header)})
    assert rules() == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("text", "rule", "line", "cause"),
    [
        (" ---\nname: a\ndescription: d\n---\n", "frontmatter-not-first", 1, "blank space before"),
        ("# Finder\n\n---\nname: a\ndescription: d\n---\n", "frontmatter-not-first", 1, "text before"),
        ("```yaml\n---\nname: a\ndescription: d\n---\n```\n", "frontmatter-not-first", 1, "text before"),
        ("----\nname: a\ndescription: d\n----\n", "frontmatter-not-first", 1, "`----` does not open"),
        ('+++\nname = "a"\n+++\n', "frontmatter-not-first", 1, "`+++` does not open"),
        ("name: a\ndescription: d\n---\n", "frontmatter-not-first", 1, "no `---` above"),
        ("---\nname: a\ndescription: d\n\nBody.\n", "frontmatter-unclosed", 1, "never closed"),
        ("---\nname: a\ndescription: d\n...\nBody.\n\n---\nMore.\n", "frontmatter-unclosed", 1, "never closed"),
        ("---\rname: a\rdescription: d\r---\r", "wrong-encoding", 1, "bare CR"),
        ("---\nname: a\ndescription: d\n---\n".encode("utf-16"), "wrong-encoding", 1, "UTF-16"),
        ('---\nname: a\ndescription: "x --- y"\n---\n', "frontmatter-cut", 3, "ends at this"),
        ("---\nname: a\ndescription: x --- y\n---\n", "frontmatter-cut", 3, "cut short"),
        ("---\nname: a\ndescription: 'it's'\n---\n", "invalid-yaml", 3, "a quote inside"),
        ('---\nname: a\ndescription: "open\n---\n', "invalid-yaml", 3, "never closed"),
        ('---\nname: a\ndescription: "one\ntwo"\n---\n', "invalid-yaml", 4, "unindented text"),
        ("---\nname: a\ndescription: d\n tools: Read\n---\n", "invalid-yaml", 4, "this key is indented"),
        ("---\nname: a\ndescription: d\nhooks:\n  Stop:\n    - matcher: *\n---\n", "invalid-yaml", 6, "unquoted value"),
        ("---\nname: a\ndescription:\u00a0d\n---\n", "invalid-yaml", 3, "U+00A0"),
        ("---\n- a\n- b\n---\n", "invalid-yaml", 2, "not a YAML map"),
        ("---\nname: -a\ndescription: d\n---\n", "invalid-agent-name", 2, "no leading `-`"),
        ("---\nname: a\ndescription: true\n---\n", "missing-description", 3, "not a boolean"),
        (f"---\nname: a\ndescription: {'d' * 66000}\n---\n", "file-too-large", 1, "64 KB"),
        ("", "no-frontmatter", 1, "no frontmatter"),
    ],
    ids=lambda value: None if isinstance(value, int) else repr(value)[:30],
)
def test_a_header_that_is_lost_has_its_cause_named(project, text, rule, line, cause):
    project({PATH: text})
    [finding] = findings()
    assert (finding["rule"], finding["line"]) == (rule, line)
    assert cause in finding["message"]
    assert finding["message"].endswith("will not load") or rule == "frontmatter-cut"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("latin-1"),
        lambda text: text.replace("---\n", "---  \n").rstrip().encode(),
    ],
    ids=["crlf", "bom", "latin-1", "loose-fences"],
)
def test_a_file_as_people_save_it_gives_the_result_of_a_clean_one(project, save):
    text = agent("note: Use when: café", "tools: Read, Grpe")
    project({PATH: text})
    clean = findings()
    project({PATH: save(text)})
    assert findings() == clean
    assert [(finding["line"], finding["column"]) for finding in clean] == [(4, 15), (5, 14)]


@pytest.mark.parametrize(
    ("body", "is_reported"),
    [
        ("Review $ARGUMENTS.", True),
        ("The diff: !`git diff`", True),
        ("Read `${CLAUDE_PROJECT_DIR}/notes.md`.", True),
        ("A command gets its input as `$ARGUMENTS`.", False),
        ("Prefer `!` to `not`.", False),
        ("```sh\n${CLAUDE_PLUGIN_ROOT}/run.sh $ARGUMENTS\n```", False),
    ],
)
def test_a_placeholder_in_the_prompt(project, body, is_reported):
    project({PATH: agent(body=body)})
    assert rules() == ["prompt-placeholder-literal"] * is_reported


def test_a_main_agents_list_needs_commas(project):
    lead = agent("tools: Agent(finder Explore)", name="lead")
    project({PATH: agent(), ".claude/agents/lead.md": lead, ".claude/settings.json": {"agent": "lead"}})
    assert [finding["help"] for finding in findings()] == ["did you mean `finder, Explore`?"]


def test_columns_count_characters(project):
    project({PATH: agent("tools: [Read, mcp__a, '🔍', Grpe]")})
    assert [(f["column"], f["end_column"]) for f in findings() if f["rule"] == "unknown-tool"] == [(28, 32)]


def test_a_plugins_agent_has_one_finding_for_all_of_its_hooks(project):
    hooks = "hooks:\n  Stop:\n    - matcher: Bash\n      hooks:\n        - {type: command, command: ls, once: true}"
    project({".claude-plugin/plugin.json": {"name": "kit"}, "agents/finder.md": agent(hooks)})
    assert rules() == ["plugin-ignores-field"]


def test_notes_that_an_agent_refers_to_are_no_lost_agent(project):
    project(
        {PATH: agent(body="Read .claude/agents/notes/levels.md.\n"), ".claude/agents/notes/levels.md": "# Levels\n"}
    )
    assert rules() == ["file-set-aside"]
