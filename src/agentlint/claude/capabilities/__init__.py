"""What a set of documents allows, and what a change to them does to that.

changes = compare(snapshot(documents_before), snapshot(documents_after))
"""

from agentlint.claude.capabilities.changes import compare
from agentlint.claude.capabilities.holders import Holder, differing, is_refused, snapshot

__all__ = ["Holder", "compare", "differing", "is_refused", "snapshot"]
