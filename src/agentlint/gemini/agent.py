"""An agent as Gemini CLI reads it."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar

from agentlint.agent_files.definition import AgentDefinition
from agentlint.agent_files.header import StandardHeader
from agentlint.agent_files.vocabulary import ListedTool, listed_tools
from agentlint.capabilities.records import OPAQUE, Ability
from agentlint.finding import code
from agentlint.gemini import kinds
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.schemas.validation import Violation
from agentlint.source import Span
from agentlint.syntax.node import Node

GIVEN = (
    *("run_shell_command", "write_file", "replace", "web_fetch", "google_web_search", "read_file", "grep_search"),
    *("glob", "list_directory", "write_todos", "activate_skill", "enter_plan_mode"),
)
WITHHELD = (
    *("read_many_files", "ask_user", "invoke_agent", "update_topic", "exit_plan_mode", "get_internal_docs"),
    *(f"tracker_{verb}" for verb in ("list_tasks", "create_task", "update_task", "get_task", "add_dependency")),
    "tracker_visualize",
)
"""Accepted in `tools`, and not given to an agent."""
_ALSO_ACCEPTED = ("*", "complete_task", "read_mcp_resource", "list_mcp_resources")
_ALIASES = {"search_file_content": "grep_search"}
_FROM_ELSEWHERE = r"(?ai)mcp_\*|mcp_[a-z0-9.:-]+_(?:\*|[\w.:-]*[a-z0-9.:-][\w.:-]*)|discovered_tool_.*"
MODEL_ALIASES = ("inherit", "auto", "pro", "flash", "flash-lite")
BUILT_INS = ("generalist", "codebase_investigator", "cli_help")
PLACEHOLDERS = ("query", "today", "cliVersion", "activeModel")


class GeminiHeader(StandardHeader):
    def is_shaped_well(self, data: object) -> bool:
        """A list holds several remote agents."""
        is_list_of_maps = isinstance(data, list) and all(isinstance(item, dict) for item in data)
        return is_list_of_maps or super().is_shaped_well(data)


class GeminiAgent(AgentDefinition):
    schema = "gemini-agent"
    loss = kinds.AGENT.loss
    tools_for: ClassVar = {
        "Bash": ("run_shell_command",),
        "Write": ("write_file",),
        "Edit": ("replace",),
        "WebFetch": ("web_fetch",),
        "WebSearch": ("google_web_search",),
        "Read": ("read_file",),
        "Grep": ("grep_search",),
        "Glob": ("glob", "list_directory"),
        "TodoWrite": ("write_todos",),
        "Skill": ("activate_skill",),
    }
    keys_for: ClassVar = {key: key for key in ("name", "description", "tools", "model")} | {
        "maxTurns": "max_turns",
        "mcpServers": "mcp_servers",
    }
    last_namesake_wins = True
    how_to_limit = "list only what it may use under `tools`"

    @property
    def is_remote(self) -> bool:
        """Whether it stands for an agent on a server. Those are not judged."""
        return self.root.is_list or bool(self.root["agent_card_url"] or self.root["agent_card_json"])

    def find_violations(self) -> list[Violation]:
        return [] if self.is_remote else super().find_violations()

    @cached_property
    def listed(self) -> list[ListedTool]:
        return list(listed_tools(self.root["tools"])) if self.root["tools"].is_list else []

    @cached_property
    def refused_tools(self) -> list[ListedTool]:
        accepted = {*GIVEN, *WITHHELD, *_ALSO_ACCEPTED, *_ALIASES}
        unknown = (tool for tool in self.listed if tool.name not in accepted)
        return [
            tool
            for tool in unknown
            if not re.fullmatch(_FROM_ELSEWHERE, tool.name[:256]) and not self.scope.knows("tools", tool.name)
        ]

    @property
    def refusal(self) -> str | None:
        if self.refused_tools:
            return f"{code(self.refused_tools[0].name)} is no tool"
        return super().refusal

    @property
    def refused_values(self) -> list[Node]:
        return [*super().refused_values, *(tool.node for tool in self.refused_tools)]

    @cached_property
    def unfilled(self) -> list[Span]:
        """The first use of each `${WORD}` in the prompt that Gemini CLI has no value for."""
        header, found = self.document.frontmatter, {}
        if header and self.root and not self.is_remote:
            for match in re.compile(r"\$\{(\w+)\}", re.ASCII).finditer(header.source.text, header.body.start):
                if match[1] not in PLACEHOLDERS and match[1] not in found:
                    found[match[1]] = Span(header.source, *match.span())
        return list(found.values())

    @property
    def absence(self) -> str | None:
        if absence := super().absence:
            return absence
        if self.name in BUILT_INS:
            return "a built-in agent has the same name"
        if self.unfilled:
            return f"{code(self.unfilled[0].text)} in its prompt fails every spawn"
        return None if self.prompt or self.is_remote else "its empty prompt fails every spawn"

    @cached_property
    def _entries(self) -> dict[str, ListedTool]:
        return {_ALIASES.get(tool.name, tool.name): tool for tool in self.listed if tool.name not in WITHHELD}

    @cached_property
    def tools(self) -> Mapping[str, bool]:
        if self.is_remote:
            return {}
        if not self.root["tools"] or "*" in self._entries:
            return dict.fromkeys((*GIVEN, "*"), True)
        return {tool: tool in self._entries for tool in GIVEN} | dict.fromkeys(self._entries, True)

    def entry_for(self, tool: str) -> Span | None:
        return self._entries[tool].span if tool in self._entries else None

    def as_mcp_tool(self, tool: str) -> str | None:
        if not tool.startswith("mcp_"):
            return None
        return "mcp__" + tool.removeprefix("mcp_").removesuffix("_*").replace("_", "__", 1)

    @property
    def abilities(self) -> list[Ability]:
        return [Ability(OPAQUE, "a remote agent", self.root, key=repr(self.root.value))] if self.is_remote else []


@kept
def agents_in(document: Document) -> list[GeminiAgent]:
    return [GeminiAgent(document)] if document.kind is kinds.AGENT else []
