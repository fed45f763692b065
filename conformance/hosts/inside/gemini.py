"""Gemini CLI, with every approval granted, so that only a definition limits its agent."""

import hashlib
import re
from pathlib import Path

from conformance import Json
from conformance.hosts.inside.program import HOME, Call, Program, Turn, text_of, write


class Gemini(Program):
    def conversation(self, message: str) -> list[str]:
        return ["--model=gemini-2.5-pro", "--approval-mode=yolo", f"--prompt={message}"]

    def configure(self, address: str) -> dict[str, str]:
        security = {"auth": {"selectedType": "gemini-api-key"}}
        settings = {"security": security, "privacy": {"usageStatisticsEnabled": False}}
        write(HOME / ".gemini/settings.json", settings)
        write(HOME / ".gemini/trustedFolders.json", {"/project": "TRUST_FOLDER"})
        accepted = {  # The user's "yes" to each project agent, which Gemini CLI asks for on first sight.
            name: hashlib.sha256(path.read_bytes().decode(errors="replace").encode()).hexdigest()
            for path in sorted(Path(".gemini/agents").glob("*.md"))
            for name in re.findall(r"""(?m)^name:\s*["']?([\w-]+)""", path.read_text(errors="replace"))[:1]
        }
        write(HOME / ".gemini/acknowledgments/agents.json", {"/project": accepted})
        return {"GOOGLE_GEMINI_BASE_URL": address, "GEMINI_API_KEY": "placeholder", "GEMINI_CLI_NO_RELAUNCH": "true"}

    def spawn(self, name: str, prompt: str) -> Call:
        return Call("invoke_agent", {"agent_name": name, "prompt": prompt})

    def agents(self, turn: Turn) -> dict[str, str]:
        return dict(re.findall(r"(?m)^- ([\w-]+) -> (.*)", turn.prompt))

    def read(self, path: str, request: Json) -> Turn:
        groups, contents = request.get("tools", []), [request.get("systemInstruction", {}), *request["contents"]]
        tools = {tool["name"]: tool for group in groups for tool in group.get("functionDeclarations", [])}
        parts = [part for content in contents for part in content.get("parts", [])]
        responses = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
        results = [str(response.get("output") or response.get("error")) for response in responses]
        settings = {"temperature": request.get("generationConfig", {}).get("temperature")}
        return Turn(path.partition("/models/")[2].rpartition(":")[0], tools, text_of(parts), results, settings)

    def answer(self, turn: Turn, call: Call | None, identifier: str) -> list[Json]:
        if not call and "complete_task" in turn.tools:
            call = Call("complete_task", {"result": "done"})
        part = {"functionCall": {"name": call.name, "args": call.arguments}} if call else {"text": "done"}
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]
