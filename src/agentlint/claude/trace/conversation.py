"""The JSON that a hook reads on stdin."""

import os
import re
import uuid
from collections.abc import Mapping
from typing import Any

from agentlint.claude import facts, tools
from agentlint.claude.permissions import Call
from agentlint.claude.permissions.caller import Caller
from agentlint.claude.permissions.grammar import parse
from agentlint.claude.permissions.offer import allowing_rules
from agentlint.claude.trace.events import shape_of_event
from agentlint.claude.trace.responses import response_to
from agentlint.claude.trace.tool_use import ToolUse


class Conversation:
    """The made-up session that hooks are told of. Its files lie in `scratch`, which is thrown away afterwards."""

    def __init__(self, caller: Caller, scratch: str) -> None:
        self.caller = caller
        self.scratch = scratch
        self.id = str(uuid.uuid4())
        self._prompt_id = str(uuid.uuid4())
        self._use_id = f"toolu_{os.urandom(12).hex()}"
        self._transcript = self.new_file(f"{self.id}.jsonl")

    def new_file(self, name: str) -> str:
        with open(f"{self.scratch}/{name}", "wb") as file:
            return file.name

    def payload(self, event: str, use: ToolUse | None, fields: Mapping[str, Any]) -> dict[str, Any]:
        """`fields` are the event's `own_fields`."""
        has, caller = shape_of_event(event).has, self.caller
        data: dict[str, Any] = {
            "session_id": self.id,
            "transcript_path": self._transcript,
            "cwd": caller.session.project.root,
        }
        if "prompt_id" in has:
            data["prompt_id"] = self._prompt_id
        if "mode" in has:
            data["permission_mode"] = caller.mode
        data |= {key: fields[key] for key in ("agent_id", "agent_type") if key in fields}
        if "model" in has:
            data |= facts.load("payloads")["model"]
        data["hook_event_name"] = event
        if use and event == "PostToolBatch":
            call = {"tool_name": use.tool, "tool_input": use.input, "tool_use_id": self._use_id, "tool_response": ""}
            rest = {key: value for key, value in fields.items() if key not in call}
            return data | {"tool_calls": [call]} | rest
        if use:
            data |= self._of_call(event, use)
        data |= fields
        if data.get("agent_transcript_path") == "":
            data["agent_transcript_path"] = self._transcript
        if use and use.tool.startswith("mcp__"):
            data.setdefault("mcp_server", self._server(use.tool))
        return data

    def _of_call(self, event: str, use: ToolUse) -> dict[str, Any]:
        data: dict[str, Any] = {"tool_name": use.tool, "tool_input": use.input}
        if event == "PermissionRequest":
            decision = self.caller.decide(use.call)
            if decision.effect == "ask" and not decision.is_firm:
                data["permission_suggestions"] = _suggestions(self.caller, use.call)
            return data
        if event == "PostToolUse":
            data["tool_response"] = response_to(use)
        return data | {"tool_use_id": self._use_id}

    def _server(self, tool: str) -> dict[str, str]:
        name = tools.server_of(tool).removeprefix("mcp__")
        server = self.caller.session.servers.get(name)
        return {"name": server.id if server else name, "source": "plugin" if server and server.plugin else "project"}


def _suggestions(caller: Caller, call: Call) -> list[dict[str, Any]]:
    """What the prompt would offer. For a command with a subcommand, that is every use of the two."""
    if call.tool in tools.WRITING:
        return [{"type": "setMode", "mode": "acceptEdits", "destination": "session"}]
    rules = []
    for rule in map(parse, allowing_rules(caller, call)):
        words = re.match(r"[\w-]+ [a-z][a-z0-9-]*(?= |$)", rule.pattern) if rule.tool == "Bash" else None
        content = {"ruleContent": f"{words[0]} *" if words else rule.pattern} if rule.content else {}
        rules.append({"toolName": rule.tool, **content})
    return [{"type": "addRules", "rules": rules, "behavior": "allow", "destination": "localSettings"}] if rules else []
