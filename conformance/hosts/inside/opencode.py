"""OpenCode, which knows two models here: `local/main` and `local/small`."""

import re

from conformance.hosts.inside.program import HOME, LOGS, Call, Program, Turn, write


class OpenCode(Program):
    def conversation(self, message: str) -> list[str]:
        return ["run", "--title=probe", "--format=json", message]

    def configure(self, address: str) -> dict[str, str]:
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{address}/v1", "apiKey": "placeholder"},
            "models": {"main": {"temperature": True}, "small": {"temperature": True}},
        }
        settings = {"model": "local/main", "provider": {"local": provider}}
        write(HOME / ".config/opencode/opencode.json", settings)
        (HOME / ".local/share/opencode").mkdir(parents=True, exist_ok=True)
        (HOME / ".local/share/opencode/log").symlink_to(LOGS)
        return {f"OPENCODE_DISABLE_{feature}": "1" for feature in ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS")}

    def spawn(self, name: str, prompt: str) -> Call:
        return Call("task", {"subagent_type": name, "description": "probe", "prompt": prompt})

    def agents(self, turn: Turn) -> dict[str, str]:
        listing = turn.tools.get("task", {}).get("description", "").rpartition("have access to:")[2]
        return dict(re.findall(r"(?m)^- (.+?): (.*)", listing))
