"""Permission rules such as `Bash(git push *)`, as settings, a skill's `allowed-tools` and a hook's `if` write them."""

from agentlint.claude.permissions.grammar.flaws import flaw_of
from agentlint.claude.permissions.grammar.rule import (
    MAX_STUDIED,
    Flaw,
    FlawKind,
    PermissionRule,
    RulePlace,
    parse,
    rejection,
)

__all__ = ["MAX_STUDIED", "Flaw", "FlawKind", "PermissionRule", "RulePlace", "flaw_of", "parse", "rejection"]
