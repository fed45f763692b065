"""Whether Claude Code allows a tool call, asks about it or denies it.

policy = PermissionState(listed("allow", ["Bash(npm test *)"]), project="/repo")
decide(Call("Bash", "npm test && git status"), policy).effect  # "allow"
"""

from agentlint.claude.permissions.policy import (
    EFFECTS,
    Call,
    Decision,
    Effect,
    PermissionEntry,
    PermissionState,
    listed,
    mode_named,
)
from agentlint.claude.permissions.procedure import decide

__all__ = [
    "EFFECTS",
    "Call",
    "Decision",
    "Effect",
    "PermissionEntry",
    "PermissionState",
    "decide",
    "listed",
    "mode_named",
]
