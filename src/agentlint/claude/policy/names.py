"""The names in a team's policy. A misspelled one would forbid nothing."""

import re

from agentlint.claude.tools import ALIASES, TOOLS
from agentlint.config import Policy
from agentlint.finding import code
from agentlint.project.host import Known
from agentlint.spelling import near_miss


def forbidden_tools(policy: Policy) -> list[str]:
    """By their current names."""
    return [ALIASES.get(setting.text(), setting.text()) for setting in policy.forbidden_tools]


def check_names(policy: Policy, known: Known) -> None:
    for name, setting in zip(forbidden_tools(policy), policy.forbidden_tools, strict=True):
        if not (name in TOOLS or name in known.get("tools", ()) or re.fullmatch(r"mcp__(\*|[\w-]+(__\*)?)", name)):
            meant = near_miss(name.partition("(")[0], sorted(TOOLS))
            hint = f"did you mean {code(meant)}?" if meant else "if it is new, add it to `known.tools`"
            raise setting.error(f"{code(name)} is no tool, so it would forbid nothing; {hint}")
