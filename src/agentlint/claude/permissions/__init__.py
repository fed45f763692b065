"""Whether Claude Code allows a tool call, asks about it or denies it.

policy = PermissionState(listed("allow", ["Bash(npm test *)"]), project="/repo")
procedure.decide(Call("Bash", "npm test && git status"), policy).effect  # "allow"

This module gives only the records. Most runs decide no call, so they never import `procedure` and the shell reader.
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

__all__ = [
    "EFFECTS",
    "Call",
    "Decision",
    "Effect",
    "PermissionEntry",
    "PermissionState",
    "listed",
    "mode_named",
]
