"""Codex, which speaks the Responses format."""

import json
import re

from conformance import Json
from conformance.hosts.inside.program import HOME, Call, Program, Turn, text_of, write


class Codex(Program):
    def conversation(self, message: str) -> list[str]:
        return ["exec", "--skip-git-repo-check", "--json", message]

    def configure(self, address: str) -> dict[str, str]:
        settings = [
            'model_provider = "probe"',
            f'model_providers.probe = {{ name = "probe", base_url = "{address}/v1", env_key = "PROBE_KEY" }}',
            'projects."/project".trust_level = "trusted"',
        ]
        write(HOME / ".codex/config.toml", "\n".join(settings))
        return {"PROBE_KEY": "placeholder", "RUST_LOG": "warn"}

    def spawn(self, name: str, prompt: str) -> Call:
        arguments = {"agent_type": name, "task_name": prompt.lower(), "message": prompt, "fork_turns": "none"}
        return Call("spawn_agent", arguments)

    def agents(self, turn: Turn) -> dict[str, str]:
        roles = turn.tools.get("spawn_agent", {}).get("parameters", {}).get("properties", {}).get("agent_type", {})
        return dict(re.findall(r"(?ms)^([^\n]+): \{\n(.*?)\n\}$", roles.get("description", "")))

    def runs_in_background(self, result: str) -> bool:
        return result.startswith("{")

    def read(self, path: str, request: Json) -> Turn:
        items = request["input"]
        tools: dict[str, Json] = {}
        for group in (group for holder in [request, *items] for group in holder.get("tools") or []):
            namespace = group["name"] if group["type"] == "namespace" else None
            for tool in group.get("tools", [group]):
                tools[tool.get("name", tool["type"])] = tool | {"namespace": namespace}
        for name in re.findall(r"(?m)^### `(\w+)`", tools.get("exec", {}).get("description", "")):
            tools[name] = {"scripted": True}  # Current models reach these from JavaScript, through `exec`.
        prompt = "\n".join(text_of(item.get("content")) for item in items)
        results = [text_of(item["output"]) for item in items if item.get("type", "").endswith("call_output")]
        sandbox = re.findall(r"`sandbox_mode` is `([\w-]+)`", prompt) or [None]
        settings = {"effort": (request.get("reasoning") or {}).get("effort"), "sandbox": sandbox[-1]}
        return Turn(request["model"], tools, prompt, results, settings)

    def answer(self, turn: Turn, call: Call | None, identifier: str) -> list[Json]:
        item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
        if call:
            tool, arguments = turn.tools.get(call.name, {}), json.dumps(call.arguments)
            if tool.get("scripted"):
                script = f"text(await tools.{call.name}({arguments}))"
                item = {"type": "custom_tool_call", "call_id": identifier, "name": "exec", "input": script}
            else:
                item = {"type": "function_call", "call_id": identifier, "name": call.name, "arguments": arguments}
                item["namespace"] = tool.get("namespace")
        return [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": identifier}},
        ]
