from support import agent, as_json, run

PROJECT = {
    ".claude/agents/finder.md": agent("tools: Read, Grpe, Bash(git *)", "memory: project", "author: me"),
    ".claude/agents/reader.md": agent(
        "tools: Read", "model: haiku", "permissionMode: plan", "maxTurns: 5", name="reader"
    ),
    ".claude/agents/broken.md": "\n" + agent(name="broken"),
    ".claude/skills/ship/SKILL.md": "---\ndisable-model-invocation: true\nallowed-tools: Bash(git push *)\n---\nGo.\n",
}


def shown(*arguments):
    return {row["name"]: row for row in as_json("show", *arguments)["definitions"]}


def test_the_table(project):
    project(PROJECT)
    assert run("show").output == (
        "Project in .\n"
        "  CAN        AGENT   MODEL    MODE     TURNS\n"
        "  RUN WRITE  finder  inherit  inherit  -\n"
        "               tools: Bash, Edit, Write, Read\n"
        "               memory: .claude/agent-memory/finder\n"
        "  read       reader  haiku    plan     5\n"
        "               tools: Read\n"
        "\n"
        "  RUN BY  SKILL\n"
        "  user    ship\n"
        "\n"
        "  WITHOUT ASKING\n"
        "  approves  Bash(git push *) (skill ship)\n"
        "\n"
        "Not loaded\n"
        "  .claude/agents/broken.md (agent): blank space before the opening `---` hides the frontmatter\n"
        "\n"
        "Loaded: 2 agents and 1 skill. 1 agent can write or run commands. Not loaded: 1.\n"
    )


def test_json_has_the_resolved_tools(project):
    project(PROJECT | {".claude/agents/lost.md": agent("tools: Grpe", name="lost"), ".claude/agent/a.md": agent()})
    rows = shown()
    assert {"kind": "agent", "path": ".claude/agents/reader.md", "loads": True}.items() <= rows["reader"].items()
    assert [rows["reader"][key] for key in ("tools", "model", "permission_mode")] == [["Read"], "haiku", "plan"]
    assert rows["finder"]["tools"] == ["Bash", "Edit", "Read", "Write"]
    assert [(rows[name]["loads"], rows[name]["tools"]) for name in ("lost", "broken", "a.md")] == [
        (True, []),
        (False, []),
        (False, []),
    ]


def test_a_refused_plugin_takes_its_agents_down(project):
    project({"p/.claude-plugin/plugin.json": {"name": "p", "version": 1}, "p/agents/finder.md": agent()})
    assert {name: row["loads"] for name, row in shown().items()} == {"p": False, "p:finder": False}


def test_long_names_and_models_keep_to_80_columns(project):
    long = agent("model: claude-sonnet-4-5-20250929", "permissionMode: bypassPermissions", name="x" * 60)
    project({".claude/agents/a.md": long, "p/.claude-plugin/plugin.json": {"name": "p" * 60}, "p/agents/a.md": long})
    table = run("show").output.splitlines()[:-1]
    assert max(map(len, table)) <= 80
    assert sum(line == f"  RUN WRITE  {'x' * 60}" for line in table) == 2


def test_one_agent_with_its_reasons(project):
    project(PROJECT | {".claude/agents/more/twin.md": agent()})
    lines = run("show", "--agent", "finder").output.splitlines()
    for line in (
        "  Write: added by `memory`, line 5",
        "  Bash: listed in `tools`, line 4",
        "  `Grpe`: names no tool, and grants nothing, line 4",
        "  `(git *)`: does not narrow a subagent's Bash, line 4",
        "  `author`: agents have no such field, line 6",
        "  .claude/agents/more/twin.md: only one of the two loads, by directory order",
    ):
        assert line in lines


def test_the_mode_under_each_parent(project):
    project(PROJECT)
    reasons = shown("--agent", "reader")["reader"]["reasons"]
    modes = {each["subject"]: each["reason"] for each in reasons if each["section"].startswith("mode")}
    assert (modes["default"], modes["acceptEdits"]) == ("plan", "acceptEdits")


def test_a_project_agent_hides_the_users(project):
    home = project(PROJECT | {"../home/.claude/agents/mine.md": agent()}).parent / "home"
    assert "mine.md" not in run("show", "--agent", "finder").output
    assert "mine.md: hidden by this one" in run("show", ".", home / ".claude", "--agent", "finder").output


def test_users_text_stays_text(project):
    server = ["mcpServers:", "  - db: {command: db, args: [--token, ghp_0123456789abcdefABCDEF]}"]
    project({".claude/agents/a.md": agent('model: "\\e[31m[bold]"', *server)})
    for arguments in ([], ["--agent", "finder"], ["--format", "json"]):
        output = run("show", *arguments).output
        assert "[bold]" in output
        assert "db --token" in output
        assert "\x1b" not in output
        assert "0123456789" not in output


def test_what_cannot_be_shown_is_exit_2(project):
    project(PROJECT | {"src/a.py": ""})
    for arguments, cause in ((["--agent", "findr"], "did you mean `finder`"), (["src"], "nothing"), (["x"], "no such")):
        result = run("show", *arguments)
        assert (result.exit_code, cause in result.stderr) == (2, True)
