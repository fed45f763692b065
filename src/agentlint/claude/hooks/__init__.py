"""Hooks, wherever they stand.

This top level is the structural tier, which agents, plugins and settings ask whether their hooks let them load. What
the hooks do is in `owner.py`, which asks those models in turn: a HookOwner has a Section for each event, then
MatcherGroups, then Handlers. `liveness.py` says which handlers run.
"""

from agentlint.claude.hooks.blocks import HookBlock, hook_blocks, voids_owner
from agentlint.claude.hooks.events import is_event

__all__ = ["HookBlock", "hook_blocks", "is_event", "voids_owner"]
