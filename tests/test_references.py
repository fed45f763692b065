"""Names in prompts resolve as they do in Claude Code."""

import pytest

from support import agent, findings, rules, run, write


def skill(*lines):
    return "---\n" + "".join(f"{line}\n" for line in ("description: Does a job.", *lines)) + "---\nGo.\n"


ENTRIES = [{"name": name, "source": f"./{folder}"} for name, folder in (("kit", "tools"), ("extra", "extra"))]
FILES = {
    ".claude-plugin/marketplace.json": {"name": "team", "owner": {"name": "Team"}, "plugins": ENTRIES},
    "tools/.claude-plugin/plugin.json": {"name": "kit"},
    "tools/agents/finder.md": agent(name="call-finder"),
    "tools/agents/deep/judge.md": agent(name="judge"),
    "tools/skills/sort-lines/SKILL.md": skill("name: sorter"),
    "tools/skills/plain/SKILL.md": skill(),
    "tools/skills/shared/SKILL.md": skill(),
    "tools/commands/shared.md": skill("disable-model-invocation: true"),
    "tools/commands/deploy.md": skill("disable-model-invocation: true"),
    "extra/agents/scout.md": agent(name="scout"),
    ".claude/agents/team/local.md": agent(name="local"),
    ".claude/commands/git/sync.md": skill(),
}


def reported(tmp_path, text, folder="tools"):
    path = f"{folder}/commands/go.md"
    write(tmp_path, FILES | {path: f"---\ndescription: Goes.\n---\n{text}\n".encode()})
    return [each["help"] for each in findings(tmp_path / path)]


@pytest.mark.parametrize(
    "name",
    [
        "call-finder",
        "kit::call-finder",
        "kit/call-finder",
        "kit-call-finder",
        "kit.call-finder",
        "@kit:call-finder",
        "plugin:kit:call-finder",
        "kit:agents:call-finder",
        "kit:finder.md",
        "tools:call-finder",
        "kit:finder",
        "kit:call-findr",
    ],
)
def test_each_wrong_form_of_an_agents_name(tmp_path, name):
    assert reported(tmp_path, f'Task(subagent_type="{name}")') == ["write `kit:call-finder`"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- **subagent_type**: `kit:judge`", "write `kit:deep:judge`"),
        ('{"subagent_type": "judge"}', "write `kit:deep:judge`"),
        ("subagent_type: judge \r\nprompt: Judge it.", "write `kit:deep:judge`"),
        ("subagent_type='extra::scout'", "write `extra:scout`"),
        ("subagent_type='extra:ranger'", "name one that exists, or add the agent"),
        ("subagent_type='far::ranger'", "write `PLUGIN:NAME`, with one colon"),
        ("subagent_type='kit:plain'", "it is a skill: call it with the Skill tool"),
        ("Skill(kit:call-finder)", "it is an agent: call it with the Agent tool"),
        ("Skill(plain)", "write `kit:plain`"),
        ('Skill({ skill: "sort-lines" })', "write `kit:sort-lines`"),
        ("Use the Skill tool to run `Kit:Plain`.", "write `kit:plain`"),
        (
            "Load the `kit:deploy` skill via the `Skill` tool.",
            "ask the user to type it, or have the model read its file",
        ),
        ("Then load the `kit:gone` skill.", "name one that exists, or add the skill"),
        ("Then use the `kit:deploy` skill.", "ask the user to type it, or have the model read its file"),
        ("Ask @agent-call-finder.", "write `kit:call-finder`"),
        ('Ask @"judge (agent)" now.', "write `kit:deep:judge`"),
    ],
)
def test_calls_that_fail(tmp_path, text, expected):
    assert reported(tmp_path, text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        'subagent_type="KIT:Call_Finder", subagent_type="explore", subagent_type="extra:scout"',
        'subagent_type="users-own", subagent_type="far:judge"',
        'subagent_type="kit:{role}", subagent_type="kit:<role>", subagent_type: kit:agent-name',
        'subagent_type="kit:" + role',
        "Load the `plain` skill. Suggest that they run the `kit:deploy` skill.",
        'Never write subagent_type="judge".',
        "Skill(sorter), Skill(kit:sorter), Skill(/kit:sort-lines), Skill(kit:shared), Skill(kit:*), Skill(simplify)",
        "`kit:deploy` is for people: do not invoke `kit:deploy` with the Skill tool.",
        "Ask @agent-kit:deep:judge, or type `@agent-judge`, or write to team@agent-judge.example.",
    ],
)
def test_calls_that_work_or_are_none(tmp_path, text):
    assert reported(tmp_path, text) == []


@pytest.mark.parametrize(
    ("text", "meant"),
    [("Skill(sync)", "git:sync"), ("Skill(project:git:sync)", "git:sync"), ("subagent_type: team:local", "local")],
)
def test_a_projects_names(tmp_path, text, meant):
    assert reported(tmp_path, text, ".claude") == [f"write `{meant}`"]


def test_one_fix_mends_every_use_of_a_name(tmp_path):
    assert len(reported(tmp_path, "Skill(plain), then Skill(plain).")) == 1
    run("check", "--fix", "--unsafe-fixes", tmp_path)
    assert "Skill(kit:plain), then Skill(kit:plain)." in (tmp_path / "tools/commands/go.md").read_text()


def test_an_agent_that_does_not_load_is_one_mistake(tmp_path):
    files = {".claude/agents/judge.md": "Judge.\n", ".claude/agents/judges.md": agent(name="judges")}
    assert rules(write(tmp_path, files | {".claude/commands/go.md": "subagent_type: judge\n"})) == ["no-frontmatter"]


@pytest.mark.parametrize(
    ("tools", "body", "expected"),
    [
        ("tools: Read", "Load it using the `Skill` tool.", ["prompt-needs-missing-tool"]),
        ("disallowedTools: Edit, Write", "Use the Edit tool.", ["prompt-needs-missing-tool"]),
        ("tools: Read", "Never use the Write tool.", []),
        ("tools: Bash", "Use the Grep tool.", []),
        ("tools: Read", "Then use the Task tool to launch the finder agent.", []),
        ("tools: Read, Wrte", "Use the Write tool.", ["unknown-tool"]),
    ],
)
def test_a_prompt_that_asks_for_a_tool(tmp_path, tools, body, expected):
    assert rules(write(tmp_path, {".claude/agents/finder.md": agent(tools, body=body)})) == expected
