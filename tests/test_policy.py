"""A team's policy is judged on what an agent ends up with."""

import pytest

from support import agent, findings

FINDER = ".claude/agents/finder.md"


def breaches(*arguments):
    return findings("--select", "policy", *arguments)


@pytest.mark.parametrize(
    ("forbidden", "lines", "words"),
    [
        ("Bash", ["tools: Read, Bash"], "gets `Bash`"),
        ("Bash", ["tools: Bash(git diff *)"], "gets `Bash`"),
        ("Bash", [], "inherits `Bash`,"),
        ("Bash", ['tools: "*"'], "inherits `Bash`"),
        ("Bash", ["allowed-tools: Read"], "inherits `Bash`"),
        ("Bash", ["tools: Monitor"], "gets `Monitor`"),
        ("Bash", ["disallowedTools: Bash"], None),
        ("Bash", ["tools: Read, bash"], None),
        ("Task", ["tools: Agent"], "gets `Agent`"),
        ("Agent", ["tools: Task"], "gets `Agent`"),
        ("Write", ["tools: Read", "memory: project"], "through `memory`, `Write`"),
        ("PowerShell", [], "inherits `PowerShell`"),
        ("AskUserQuestion", [], None),
        ("mcp__db", [], "inherits `mcp__db`"),
        ("mcp__db", ["disallowedTools: mcp__db"], None),
        ("mcp__db", ["tools: mcp__db__query"], "gets `mcp__db__query`"),
        ("mcp__db", ["tools: mcp__dbx__query"], None),
        ("mcp__db__drop", ["tools: mcp__db__*"], "gets `mcp__db__*`"),
        ("mcp__db__drop", ["tools: mcp__db__*", "disallowedTools: mcp__db__drop"], None),
        ("mcp__*", ["tools: Read", "mcpServers: [db]"], "through `mcpServers`, `mcp__db`"),
        ("mcp__*", ["disallowedTools: mcp__*"], None),
    ],
)
def test_forbidden_tools(project, forbidden, lines, words):
    project({FINDER: agent(*lines), "agentlint.toml": f'[[policy]]\nforbidden-tools = ["{forbidden}"]'})
    assert [words in finding["message"] for finding in breaches()] == ([True] if words else [])


@pytest.mark.parametrize(
    ("demand", "passing", "failing"),
    [
        ('allowed-models = ["haiku"]', "model: Haiku", ""),
        ('allowed-models = ["inherit"]', "", "model: opus"),
        ('allowed-models = ["claude-sonnet-*"]', "model: claude-sonnet-4-5", "model: claude-opus-4-5"),
        ('allowed-models = ["opus[1m]"]', "model: opus[1m]", "model: opus1"),
        ('allowed-modes = ["manual"]', "", "permissionMode: acceptEdits"),
        ('allowed-modes = ["plan"]', "permissionMode: plan", "permissionMode: plann"),
        ('required-fields = ["maxTurns"]', "maxTurns: 3", "maxTurns: many"),
        ('required-fields = ["model"]', "model: haiku", 'model: ""'),
        ("max-turns = 10", "maxTurns: 10", "maxTurns: 11"),
        ("max-turns = 10", 'maxTurns: "5"', "max_turns: 5"),
    ],
)
def test_other_demands(project, demand, passing, failing):
    project({FINDER: agent(passing), "agentlint.toml": f"[[policy]]\n{demand}"})
    assert breaches() == []
    project({FINDER: agent(failing)})
    assert len(breaches()) == 1


def test_every_policy_that_covers_a_path_applies_and_a_mistake_earns_one_finding(project):
    config = """
        [[policy]]
        forbidden-tools = ["Bash"]
        reason = "ask the platform team"
        [[policy]]
        paths = ["review/"]
        forbidden-tools = ["Bash", "Write"]
    """
    project({FINDER: agent(), ".claude/agents/review/r.md": agent(name="r"), "agentlint.toml": config})
    everywhere, review = breaches()
    assert everywhere["message"] == "this agent inherits `Bash`, which the policy forbids"
    assert everywhere["help"].endswith("(ask the platform team)")
    assert review["message"] == "this agent inherits `Bash` and `Write`, which the policy forbids"


def test_a_plugins_agent_that_loses_its_header_is_judged_and_an_agent_that_does_not_load_is_not(project):
    broken = "\n" + agent("tools: Read")
    project({"p/.claude-plugin/plugin.json": {"name": "p"}, "p/agents/finder.md": broken, FINDER: broken})
    project({"agentlint.toml": '[[policy]]\nforbidden-tools = ["Bash"]'})
    assert [finding["path"] for finding in breaches()] == ["p/agents/finder.md"]


def test_agents_in_json_are_judged(project):
    agents = {"a": {"description": "d", "prompt": "p"}, "b": {"description": "d", "prompt": "p", "tools": ["Read"]}}
    project({"agents.json": agents, "agentlint.toml": '[[policy]]\nrequired-fields = ["name", "tools"]'})
    assert [(finding["rule"], finding["line"]) for finding in breaches()] == [("required-field", 2)]
