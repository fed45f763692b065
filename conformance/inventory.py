"""The names that a release knows, learned from what it prints and sends to the model. Its code is never read.

Closed lists come from the complaint about a wrong value. Open lists come from offering every word that the release
prints, with our own names, and seeing which draw no complaint. A method gives None if the release does not tell.
"""

import json
import re
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

from conformance import Json, probe

WRONG = "Zzz"


def _agent(*lines: str) -> str:
    return "\n".join(["---", *lines, "name: asked", "description: Asks.", "---", ""])


class Inventory:
    def __init__(self, claude: Path) -> None:
        self.claude = claude

    def inherited_tools(self) -> set[str] | None:
        run = probe.ask_about(self.claude, {".claude/agents/asked.md": _agent()}, "--spawn=asked")["subagent"]
        return probe.tools_offered(run) if run else None

    def tools(self, ours: Collection[str]) -> set[str] | None:
        offered = self._words(r"[A-Z][A-Za-z]+", ours)
        log = self._log({".claude/settings.json": json.dumps({"permissions": {"deny": offered}})})
        return _accepted(offered, re.findall(r'rule "(\w+)" matches no known tool', log))

    def agent_fields(self, ours: Collection[str]) -> set[str] | None:
        # The log names only a file's first few unknown keys, so each word has a file of its own.
        offered = self._words(r"[a-z][\w-]+", ours)
        log = self._log({f".claude/agents/{word}.md": _agent(f"{word}: x") for word in offered})
        return _accepted(offered, re.findall(r"([\w-]+)\.md has .* does not recognize or apply", log))

    def manifest_fields(self, ours: Collection[str]) -> set[str] | None:
        offered = self._words(r"[a-z][\w-]+", ours)
        files = {".claude-plugin/plugin.json": json.dumps(dict.fromkeys(offered, "x"))}
        printed = probe.ask_about(self.claude, files, "--cli", "plugin", "validate", "--json", ".")["stdout"]
        refusal = r'([\w-]+)",\s*"message": "(?:Unknown field|Field \S+ belongs in|\S+ is no longer read)'
        return _accepted(offered, re.findall(refusal, printed))

    def agent_values(self, field: str) -> set[str] | None:
        listed = re.search(rf"invalid {field}\b.*Valid options: ([\w, ]+?)(?: or an integer)?$", self._complaints, re.M)
        return set(listed[1].split(", ")) if listed else None

    def listings(self) -> tuple[dict[str, str], dict[str, str]]:
        """The text of each built-in agent and of each built-in skill, by name."""
        main = probe.ask_about(self.claude, {}, "--prompts")["main"]
        entry = r"(?ms)^- ([\w-]+): (.*?)(?=\n- |\Z)"
        agents, skills = probe.listings(main) if main else ("", "")
        return dict(re.findall(entry, agents)), dict(re.findall(entry, skills))

    def events(self) -> set[str] | None:
        return self._choices("PreToolUse")

    def handler_types(self) -> set[str] | None:
        return self._choices("prompt")

    def settings(self, *path: str) -> Json | None:
        """A part of the settings' JSON Schema, which the built-in `/update-config` skill hands to the model."""
        start = re.search(r"Settings JSON Schema[^{]*", self._printed)
        schema: Json | None = json.JSONDecoder().raw_decode(self._printed, start.end())[0] if start else None
        for key in path:
            schema = schema and schema.get("properties", {}).get(key)
        return schema

    def _choices(self, known: str) -> set[str] | None:
        lists = re.findall(r"(?:Valid \w+:|expected one of) (.*)", self._complaints)
        return next((set(words) for text in lists if known in (words := re.findall(r"\w+", text))), None)

    @cached_property
    def _complaints(self) -> str:
        wrong = [f"{field}: {WRONG}" for field in ("permissionMode", "memory", "isolation", "effort")]
        hooks = {WRONG: [], "Stop": [{"hooks": [{"type": WRONG}]}]}
        agent = _agent(*wrong, f"hooks: {{{WRONG}: []}}")
        return self._log({".claude/agents/asked.md": agent, ".claude/settings.json": json.dumps({"hooks": hooks})})

    @cached_property
    def _printed(self) -> str:
        main = probe.ask_about(self.claude, {}, "--prompt=/update-config", "--prompts")["main"]
        sent = [main["system"], *main["messages"], *probe.tools_offered(main)] if main else []
        return "\n".join([*sent, probe.ask_about(self.claude, {}, "--cli", "--help")["stdout"]])

    def _words(self, shape: str, ours: Collection[str]) -> list[str]:
        return sorted({WRONG, *ours, *re.findall(rf"\b{shape}\b", self._printed, re.ASCII)})

    def _log(self, files: dict[str, str]) -> str:
        return "\n".join(probe.ask_about(self.claude, files, "--debug")["log"])


def _accepted(offered: Iterable[str], refused: Collection[str]) -> set[str] | None:
    """A release that does not refuse the wrong word refuses nothing, so its silence says nothing."""
    return set(offered) - set(refused) if WRONG in refused else None
