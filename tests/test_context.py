"""`agentlint context`."""

import json

import pytest

from agentlint.claude import facts
from conformance import drift
from support import agent, posix_only, run, write

SETTINGS = ".claude/settings.json"


def context(*arguments):
    result = run("context", "--format", "json", *arguments)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def sent(*arguments):
    return [each["path"] for each in context(*arguments)["instructions"]]


def left_out(*arguments):
    return {each["path"]: each["reason"] for each in context(*arguments)["left_out"]}


def skill(description, *lines):
    return "\n".join(["---", f"description: {description}", *lines, "---", "Do it.\n"])


def test_an_empty_folder_has_only_the_built_in_entries(project):
    report = context()
    assert (report["instructions"], report["agents"]["characters"]) == ([], 1459)
    assert [report["skills"][key] for key in ("characters", "budget", "name_only")] == [6450, 30000, []]


def test_the_order_and_the_size_of_what_is_sent_at_the_start(project):
    project(
        {
            "CLAUDE.local.md": "Mine.",
            ".claude/rules/a.md": "---\nowner: x\n---\n🚀\n",
            "CLAUDE.md": "<!-- note -->\r\n\r\nOne\r\n@b.md\r\n",
            "b.md": "Two",
            "AGENTS.md": "Off.",
        }
    )
    sizes = [(each["path"], each["characters"]) for each in context()["instructions"]]
    assert sizes == [("CLAUDE.md", 9), ("b.md", 3), (".claude/rules/a.md", 2), ("CLAUDE.local.md", 5)]
    assert "`CLAUDE.md` loads" in left_out()["AGENTS.md"]


def test_a_touch_adds_nested_files_matching_rules_and_skills(project):
    project(
        {
            "src/CLAUDE.md": "Nested.",
            "lib/CLAUDE.md": "Elsewhere.",
            ".claude/rules/ts.md": "---\npaths: '*.ts'\n---\nTypes.",
            ".claude/skills/lint/SKILL.md": skill("Lints.", "paths: src/**"),
            "src/.claude/skills/build/SKILL.md": skill("Builds."),
        }
    )
    assert sent() == []
    assert left_out()[".claude/rules/ts.md"] == "it waits for a file that matches `*.ts`"
    assert sent("--touch", "src/new.ts") == ["src/CLAUDE.md", ".claude/rules/ts.md"]
    assert list(left_out("--touch", "src/new.ts")) == ["lib/CLAUDE.md"]
    assert [each["name"] for each in context("--touch", "src/new.ts")["skills"]["on_touch"]] == ["lint", "build"]


def test_what_a_subagent_gets(project):
    project(
        {
            "CLAUDE.md": "Root.",
            "src/CLAUDE.md": "Nested.",
            ".claude/agents/finder.md": agent("tools: Read, Skill", "model: claude-haiku-4-5", "memory: project"),
            ".claude/agents/bare.md": agent("omitClaudeMd: true", name="bare"),
            ".claude/agent-memory/finder/MEMORY.md": "a\n" * 300,
        }
    )
    assert (
        sent("--agent", "Explore", "--touch", "src/a")
        == sent("--agent", "bare", "--touch", "src/a")
        == ["src/CLAUDE.md"]
    )
    report = context("--agent", "finder")
    assert [each["path"] for each in report["instructions"]] == ["CLAUDE.md"]
    assert (report["agents"]["characters"], report["skills"]["budget"]) == (0, 8000)
    assert report["prompts"][-1]["characters"] == 399
    assert "did you mean `finder`?" in run("context", "--agent", "findr").output


def test_a_session_in_a_sub_folder_loses_the_imports_outside_it(project, monkeypatch):
    root = project({".git/HEAD": "", "CLAUDE.md": "@docs/a.md @src/b.md", "docs/a.md": "A", "src/b.md": "B"})
    monkeypatch.chdir(root / "src")
    assert sent() == ["../CLAUDE.md", "b.md"]
    assert "outside the working folder" in left_out()["../docs/a.md"]


def test_the_users_and_the_parents_files_need_the_flag(project, monkeypatch):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    root = project({".git/HEAD": "", "AGENTS.md": "Team."})
    home = {
        ".claude/CLAUDE.md": "@~/mine.md",
        "mine.md": "Mine.",
        ".claude/rules/py.md": "---\npaths: '*.py'\n---\nPy.",
    }
    write(root.parent / "home", home)
    assert sent() == ["AGENTS.md"]
    users = ["../home/.claude/CLAUDE.md", "../home/mine.md"]
    assert sent("--user", "--touch", "a.py") == [*users, "AGENTS.md", "../home/.claude/rules/py.md"]
    write(root.parent, {"CLAUDE.md": "Above."})
    assert sent("--user") == [*users, "../CLAUDE.md"]


@posix_only
def test_a_file_is_sent_once_under_all_its_names(project):
    root = project({"AGENTS.md": "@AGENTS.md", ".claude/CLAUDE.md": "@../AGENTS.md"})
    (root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert sent() == ["CLAUDE.md", ".claude/CLAUDE.md"]
    assert left_out() == {}


@pytest.mark.parametrize(
    ("settings", "model", "budget"),
    [
        ({}, "claude-opus-4-7", 30000),
        ({"model": "claude-sonnet-4-6"}, None, 8000),
        ({"model": "claude-sonnet-4-6"}, "claude-opus-4-6[1m]", 40000),
        ({"env": {"CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"}}, None, 6000),
        ({"skillListingBudgetFraction": 0.02}, None, 60000),
        ({"skillListingBudgetFraction": 0.02, "env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "9000"}}, None, 9000),
    ],
)
def test_the_budget(project, settings, model, budget):
    project({SETTINGS: settings})
    assert context(*(["--model", model] if model else []))["skills"]["budget"] == budget


def test_a_short_late_skill_survives_a_long_early_one(project):
    sizes = {"a": 1000, "b": 1000, "c": 100}
    project({f".claude/skills/{name}/SKILL.md": skill("x" * size) for name, size in sizes.items()})
    assert context("--model", "claude-sonnet-4-5")["skills"]["name_only"] == ["b"]


def test_the_text_gives_sizes_and_none_of_the_files_words(project):
    project(
        {
            "CLAUDE.md": "@.env",
            ".env": "DOOR=marmalade " * 900,
            ".claude-plugin/plugin.json": {"name": "kit"},
            "output-styles/brief.md": "---\nforce-for-plugin: true\n---\nmarmalade",
        }
    )
    output = run("context").output
    assert output.index("Instructions") < output.index("Skill listing") < output.index("Plugins")
    assert "13,499" in output
    assert "marmalade" not in output
    assert context()["style"] == "kit:brief"


def test_a_built_in_skill_yields_only_to_a_namesake_that_is_listed(project):
    project(
        {".claude/skills/init/SKILL.md": skill("Mine."), ".claude/skills/loop/SKILL.md": skill("Mine.", "paths: a")}
    )
    owners = {each["name"]: each["path"] for each in context()["skills"]["entries"]}
    assert (owners["init"], owners["loop"]) == (".claude/skills/init/SKILL.md", None)


def test_a_plugins_entries_are_named_and_ordered_as_claude_code_does(project):
    files = ["commands/alpha/c.md", "commands/Zoo.md", "commands/a_b.md", "skills/a.b/SKILL.md"]
    project(dict.fromkeys(files, skill("Does it.")) | {".claude-plugin/plugin.json": {"name": "kit"}})
    names = [each["name"] for each in context()["skills"]["entries"] if each["plugin"]]
    assert names == ["kit:a_b", "kit:Zoo", "kit:alpha:c", "kit:a-b"]


def test_drift_notices_a_built_in_entry_that_changes_its_size():
    known = facts.load("instructions")
    agents = {name: "x" * (size - len(f"- {name}: ")) for name, size in known["listed_agents"].items()}
    skills = {name: "x" * (row["width"] + row.get("breaks", 0)) for name, row in known["listed_skills"].items()}
    failures = [outcome.failure for outcome in drift.listings(agents, skills | {"init": "Starts."})]
    assert failures == [None, "agentlint lacks init (7); not in this release: init (59)"]
