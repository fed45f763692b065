"""Asks real Claude Code, offline and with no account, whether what agentlint says of it is true."""

from typing import Any

Json = dict[str, Any]


class HarnessError(Exception):
    """A question could not be asked, so its answer says nothing about Claude Code."""
