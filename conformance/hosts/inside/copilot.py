"""Copilot CLI in its offline mode, with every approval granted, so that only a definition limits its agent."""

import re

from conformance.hosts.inside.program import LOGS, Call, Program, Turn


class Copilot(Program):
    def conversation(self, message: str) -> list[str]:
        return ["--trust-folder", "--allow-all-tools", "--output-format=json", f"--log-dir={LOGS}", "-p", message]

    def configure(self, address: str) -> dict[str, str]:
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{address}/v1",
            "COPILOT_PROVIDER_API_KEY": "placeholder",
            "COPILOT_MODEL": "claude-sonnet-4.5",
        }

    def spawn(self, name: str, prompt: str) -> Call:
        arguments = {"agent_type": name, "name": "probe", "description": "probe", "prompt": prompt, "mode": "sync"}
        return Call("task", arguments)

    def agents(self, turn: Turn) -> dict[str, str]:
        return dict(re.findall(r"(?m)^- \*\*(.+?)\*\*: ?(.*)", turn.tools.get("task", {}).get("description", "")))
