import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlint.claude.frontmatter.header_writer import header
from agentlint.claude.frontmatter.reading import Frontmatter
from agentlint.source import Source
from support import agent, rules, run

EXAMPLE = 'Use it when: a "PR" is open. Examples:\n\n<example>\nContext: a PR\nuser: "Review #12"\n</example>'


def fields(data):
    frontmatter = Frontmatter(Source("a.md", data), ("name", "description", "tools"))
    assert frontmatter.repaired_at is None
    return frontmatter.tree.root.value


def test_options_become_fields(project):
    options = ["--tools", "Read, Grep", "--model", "haiku", "--max-turns", 5, "--prompt", "List them."]
    result = run("new", "finder", "--description", "Finds call sites.", *options)
    assert result.output == "Wrote .claude/agents/finder.md.\n"
    assert Path(".claude/agents/finder.md").read_bytes() == (
        b"---\nname: finder\ndescription: Finds call sites.\ntools: Read, Grep\nmodel: haiku\nmaxTurns: 5\n---\n"
        b"\nList them.\n"
    )


@pytest.mark.parametrize(
    "description", [EXAMPLE, "a\n---\nb ------", "C:\\new", "日本語で説明する", "true", "a #1", "x:"]
)
def test_a_generated_description_arrives_whole(project, description):
    generated = {"identifier": "reviewer", "whenToUse": description, "systemPrompt": "Review.\n\n---\nThen stop."}
    assert run("new", "--from-json", "-", "--tools", "Read", stdin=json.dumps(generated)).exit_code == 0
    data = Path(".claude/agents/reviewer.md").read_bytes()
    assert fields(data) == {"name": "reviewer", "description": description, "tools": "Read"}
    assert data.endswith(b"---\n\nReview.\n\n---\nThen stop.\n")
    assert rules() == []


@given(st.text(st.sampled_from("-:#'\"\\n \n\t\r|>&*![{,a1") | st.characters(exclude_categories=["Cs"]), min_size=1))
def test_any_text_is_read_back(text):
    written = {"description": text, "tools": "Read"}
    assert fields(header(written).encode()) == written


def test_it_says_what_the_author_may_not_expect(project):
    output = run("new", "finder", "--description", "Searches C:\\new.").output
    assert "It gets every tool" in output
    assert "as a line break" in output


def test_an_empty_tool_list_grants_nothing(project):
    run("new", "thinker", "--description", "Thinks.", "--tools", "", "--dir", "agents")
    assert fields(Path("agents/thinker.md").read_bytes())["tools"] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        *(([name], "cannot be a name") for name in ("../x", "a/b", "a\\b", "/x", "..", "a:b", "a\n")),
        (["finder"], "exists"),
        (["taken"], "other.md already has this name"),
        (["a", "--tools", "Read, Grpe"], "did you mean `Grep`"),
        (["a", "--permission-mode", "delegate"], "would not pass"),
        (["a", "--from-json", "list.json"], "a JSON object"),
        (["a", "--from-json", "cut.json"], "cut.json:1"),
        ([], "needs a NAME"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(project, arguments, cause):
    agents = {".claude/agents/finder.md": "Mine.", ".claude/agents/other.md": agent(name="taken")}
    root = project(agents | {"list.json": [], "cut.json": "{"})
    before = {path: path.is_file() and path.read_bytes() for path in root.parent.rglob("*")}
    result = run("new", *arguments, "--description", "Finds things.")
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr
    assert {path: path.is_file() and path.read_bytes() for path in root.parent.rglob("*")} == before


def test_an_excluded_folder_is_still_checked(project):
    project({"agentlint.toml": 'exclude = ["drafts"]'})
    options = ["--description", "Finds things.", "--dir", "drafts", "--tools"]
    assert [run("new", "a", *options, tools).exit_code for tools in ("Read, Grpe", "Read")] == [2, 0]


def test_a_dangling_link_is_not_written_through(project):
    root = project({".claude/agents/other.md": agent()})
    (root / ".claude/agents/a.md").symlink_to(root / "elsewhere.md")
    assert run("new", "a", "--description", "Finds things.").exit_code == 2
    assert not (root / "elsewhere.md").exists()
