"""Tool lists on which the differential tests once disagreed. Each expectation is what Claude Code 2.1.358 does."""

import pytest

from agentlint import paths
from agentlint.claude.agents.agent import agents
from agentlint.hosts import HOSTS
from agentlint.project.discovery import discover
from agentlint.project.files import DiskFiles
from agentlint.project.workspace import Workspace
from support import agent


@pytest.fixture
def toolset(project):
    def read(*lines):
        project({".claude/agents/finder.md": agent(*lines)})
        (document,) = discover(Workspace(HOSTS, DiskFiles()), [paths.absolute(".")]).documents
        return agents(document)[0].tools

    return read


@pytest.mark.parametrize(
    ("lines", "sent"),
    [
        (["tools: Read, ToolSearch"], ["Read"]),
        (["tools: WebFetch, ToolSearch"], ["ToolSearch", "WebFetch"]),
        (["tools: mcp__notes, ToolSearch"], ["ToolSearch", "mcp__notes"]),
        (["tools: Read, Edit", "disallowedTools: Edit, *"], ["Edit", "Read"]),
        (["tools: Read", "permissionMode: plan"], ["Read"]),
        (["tools: Read, mcp__notes__search", "disallowedTools: mcp__*"], ["Read"]),
        (["tools: Read, mcp__notes__search", "disallowedTools: mcp__notes__*"], ["Read"]),
        (["tools: mcp__notes__search", "disallowedTools: mcp"], ["mcp__notes__search"]),
    ],
)
def test_what_is_sent(toolset, lines, sent):
    assert toolset(*lines).sent == sent


@pytest.mark.parametrize("mode", ["plan", "default"])
def test_only_a_planner_inherits_the_way_out_of_plan_mode(toolset, mode):
    assert ("ExitPlanMode" in toolset(f"permissionMode: {mode}").sent) == (mode == "plan")
