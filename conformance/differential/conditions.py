"""Compares for which calls a handler's `if` holds. The conditions are generated as permission rules are."""

import json
from collections.abc import Iterator
from pathlib import Path
from random import Random

from agentlint.claude.permissions import PermissionState
from agentlint.claude.trace.conditions import holds
from agentlint.claude.trace.tool_use import ToolUse
from conformance import probe, question
from conformance.differential import calls
from conformance.outcome import Outcome, compared

POLICY = PermissionState([], "/project", "/home/user")
TOOLS = ("Bash", *calls.FILE_TOOLS, "WebFetch")
REFUSAL = {"type": "command", "command": "exit 2"}  # No call is made.


def compare(claude: Path, random: Random, count: int) -> Iterator[Outcome]:
    _, rules, made = calls.session(random, count * 2)
    conditions = [rule for listed in rules.values() for rule in listed]
    uses = [ToolUse.of(call, {}, POLICY) for call in made if call.tool in TOOLS][:count]
    handlers = [
        {"type": "command", "if": condition, "command": f"echo {number} $(grep -o 'MAIN_[0-9]*') >> /tmp/marks"}
        for number, condition in enumerate(conditions)
    ]
    files = {".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [{"hooks": [*handlers, REFUSAL]}]}})}
    marks = probe.ask_about(claude, files, *(question.call(use.tool, use.input) for use in uses))["marks"]
    for index, use in enumerate(uses):
        ours = [condition for condition in conditions if holds(condition, use, POLICY)]
        theirs = [condition for number, condition in enumerate(conditions) if f"{number} MAIN_{index}" in marks]
        yield compared(f"{use.tool}({use.call.argument!r})", ours, theirs)
