"""The names in a team's policy. A misspelled one would forbid nothing."""

import re

from agentlint.claude.mcp.servers import tool_part
from agentlint.claude.tools import ALIASES, RUNNING, TOOLS, WRITING
from agentlint.config import Policy
from agentlint.finding import code
from agentlint.project.host import Known
from agentlint.spelling import near_miss

# Whoever forbids a general tool means its power. Forbidding a special one, such as NotebookEdit, leaves the others.
_SAME_POWER = {"Bash": RUNNING, "Edit": WRITING, "Write": WRITING}


def _current(name: str) -> str:
    if spelled := re.fullmatch(r"(mcp__[\w.:-]+?)(__\*)?", name):
        return tool_part(spelled[1]) + (spelled[2] or "")
    return ALIASES.get(name, name)


def tools_covered_by(name: str) -> list[str]:
    """The tool by its current name, then those with its power."""
    tool = _current(name)
    return [tool, *sorted(_SAME_POWER.get(tool, frozenset()) - {tool})]


def check_names(policy: Policy, known: Known) -> None:
    for setting in policy.forbidden_tools:
        name = _current(setting.text())
        if not (name in TOOLS or name in known.get("tools", ()) or re.fullmatch(r"mcp__(\*|[\w-]+(__\*)?)", name)):
            meant = near_miss(name.partition("(")[0], sorted(TOOLS))
            hint = f"did you mean {code(meant)}?" if meant else "if it is new, add it to `known.tools`"
            raise setting.error(f"{code(name)} is no tool, so it would forbid nothing; {hint}")
