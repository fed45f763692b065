"""Following a remedy for an agent or a plugin cures the fault, and widens or breaks nothing."""

import pytest

from support import agent, findings, run, write

AGENT = ".claude/agents/finder.md"
MANIFEST = ".claude-plugin/plugin.json"
SERVERS = {"notes": {"type": "http", "url": "https://example.com/mcp"}}


def plugin(**fields):
    return {MANIFEST: {"name": "kit", **fields}, "agents/finder.md": agent(), "more/judge.md": agent(name="judge")}


def unread_manifest(entry, **fields):
    entries = [{"name": "kit", "source": "./kit", **entry}]
    return {
        ".claude-plugin/marketplace.json": {"name": "team", "owner": {"name": "Team"}, "plugins": entries},
        "kit/plugin.json": {"name": "kit", "commands": "./more", **fields},
        "kit/more/go.md": "Go.\n",
    }


@pytest.mark.parametrize(
    ("files", "hint"),
    [
        ({AGENT: agent("allowedTools: [lookup]")}, "has no tool `lookup`"),
        ({AGENT: agent("allowed-tools: read, grep")}, "has no tool `read` or `grep`"),
        ({AGENT: agent("allowed-tools: AskUserQuestion")}, "a tool that a subagent can have"),
        ({AGENT: agent("allowed-tools:")}, "not a value that it takes"),
        ({AGENT: agent("disallowed-tools: Bash(rm *)")}, "would take the whole tool away"),
        ({AGENT: agent("max_turns: many")}, "not a value that it takes"),
        ({AGENT: agent("tools: Read, git")}, "allows every other program too"),
        ({AGENT: agent("tools: Read, bash(git diff *)")}, "takes no pattern here"),
        ({AGENT: agent("disallowedTools: bash(rm *)")}, "takes no pattern here"),
        ({AGENT: agent("disallowedTools: curl")}, "`Bash(curl *)` under `permissions.deny`"),
        (plugin() | {"agents/finder.md": agent("permission_mode: plan")}, "cannot use `permissionMode` either"),
        (plugin() | {"agents/finder.md": agent("disallowedTools: Bash(rm *)")}, "the plugin's `hooks/hooks.json`"),
        (plugin(agent="./more"), "correct the value too"),
        (plugin(agent="./more/judge.md"), "list the files in `agents/` too"),
        (plugin(agents="./more"), "list each agent's `.md` file"),
        (plugin(hooks="hooks"), "name a `.json` file"),
        (unread_manifest({"mcpServers": SERVERS}), "add the marketplace entry's `mcpServers`"),
        (unread_manifest({}, version=1), "correct `version`"),
    ],
)
def test_where_the_plain_remedy_would_harm_there_is_no_fix_and_the_hint_says_more(tmp_path, files, hint):
    (found,) = findings(write(tmp_path, files))
    assert hint in found["help"]
    assert not found["fixable"]


@pytest.mark.parametrize("line", ["allowed-tools: Read, MultiEdit, Edit", "allowedTools: [mcp__notes]", "max_turns: 5"])
def test_a_key_whose_value_fits_is_renamed(tmp_path, line):
    assert [each["fixable"] for each in findings(write(tmp_path, {AGENT: agent(line)}))] == [True]


def test_removing_a_list_is_not_offered_where_it_adds_files(tmp_path):
    assert [each["help"] for each in findings(write(tmp_path, plugin(agents=["./more/judge.md"])))] == [
        "list the rest too"
    ]


@pytest.mark.parametrize(("name", "is_fixed"), [("finder", True), ("other", False)])
def test_a_safe_fix_does_not_rename_a_plugins_agent(tmp_path, name, is_fixed):
    run("check", "--fix", write(tmp_path, plugin() | {"agents/finder.md": "\n" + agent(name=name)}))
    assert (tmp_path / "agents/finder.md").read_text().startswith("---") == is_fixed
