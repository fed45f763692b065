"""An agent as Copilot CLI reads it."""

from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar

from agentlint.agent_files.definition import AgentDefinition, Leftover, is_documentation
from agentlint.agent_files.encoding import unless_utf8
from agentlint.agent_files.header import StandardHeader
from agentlint.agent_files.vocabulary import ListedTool, listed_tools
from agentlint.capabilities.records import INVOKER, Ability
from agentlint.copilot import kinds
from agentlint.copilot.tools import EDITOR_GROUPS, OWN, given_by
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.source import Span
from agentlint.syntax.node import Node, Tree

BUILT_INS = ("explore", "task", "general-purpose", "code-review", "research", "security-review")


class CopilotHeader(StandardHeader):
    def read(self) -> Tree:
        return unless_utf8(self.source) or super().read()


class CopilotAgent(AgentDefinition):
    schema = "copilot-agent"
    loss = kinds.AGENT.loss
    tools_for: ClassVar = {
        "Bash": ("bash",),
        "PowerShell": ("powershell",),
        "Write": ("create",),
        "Edit": ("edit",),
        "Agent": ("task",),
        "WebFetch": ("web_fetch",),
        "WebSearch": ("web_search",),
        "Read": ("view",),
        "Grep": ("grep",),
        "Glob": ("glob",),
        "TodoWrite": ("update_todo",),
    }
    keys_for: ClassVar = {key: key for key in ("name", "description", "tools", "model", "skills", "hooks")} | {
        "mcpServers": "mcp-servers",
        "effort": "reasoning-effort",
    }
    how_to_limit = "list only what it may use under `tools`"
    other_shapes: ClassVar = {"mcpServers": "write a map under `mcp-servers`, with `tools` for each server"}

    @property
    def is_borrowed(self) -> bool:
        """Whether it is Claude Code's, whose rules speak of all that is wrong in both."""
        return self.document.kind is kinds.BORROWED

    @property
    def is_for_another_reader(self) -> bool:
        """Whether its tools and its model were chosen for Claude Code, VS Code or github.com."""
        return self.is_borrowed or self.root["target"].text == "vscode"

    @property
    def name(self) -> str:
        return self.root["name"].text or self.document.name.removesuffix(".md").removesuffix(".agent")

    @property
    def model(self) -> str:
        return next((node.text for node in self.root["model"].one_or_many[:1] if node.text), "inherit")

    @cached_property
    def leftovers(self) -> list[Leftover]:
        """None: Copilot CLI takes Claude Code's tools, and passes over its other fields."""
        return []

    @property
    def misnamed_fields(self) -> list[tuple[Node, str]]:
        return [] if self.is_borrowed else super().misnamed_fields

    def loss_without(self, key: str) -> str:
        return "Copilot CLI gives this agent every tool" if key == "tools" else super().loss_without(key)

    @property
    def absence(self) -> str | None:
        return super().absence or ("a built-in agent has the same name" if self.name in BUILT_INS else None)

    @property
    def may_run_elsewhere(self) -> bool:
        return not self.is_borrowed and not (self.document.fault and is_documentation(self.document.path))

    @cached_property
    def listed(self) -> list[ListedTool]:
        return list(listed_tools(self.root["tools"]))

    @cached_property
    def _entries(self) -> dict[str, ListedTool]:
        """By each tool that it gives. A name that gives nothing here stays, since an editor may know it."""
        return {name: tool for tool in reversed(self.listed) for name in given_by(tool.name) or [tool.name]}

    @cached_property
    def tools(self) -> Mapping[str, bool]:
        if not self.root["tools"] or "*" in self._entries:
            return dict.fromkeys((*OWN, "*"), True)
        return {tool: tool in self._entries for tool in OWN} | dict.fromkeys(sorted(self._entries), True)

    @property
    def offered(self) -> list[str]:
        return [tool for tool in super().offered if tool in OWN or self.as_mcp_tool(tool)]

    def entry_for(self, tool: str) -> Span | None:
        return self._entries[tool].span if tool in self._entries else None

    def as_mcp_tool(self, tool: str) -> str | None:
        server, slash, name = tool.rpartition("/")
        if not slash or server in EDITOR_GROUPS:
            return None
        return f"mcp__{server}" if name == "*" else f"mcp__{server}__{name}"

    @property
    def abilities(self) -> list[Ability]:
        is_manual = self.root["disable-model-invocation"].value is True or self.root["infer"].value is False
        return [] if is_manual else [Ability(INVOKER, "the model")]


@kept
def agents_in(document: Document) -> list[CopilotAgent]:
    return [CopilotAgent(document)] if document.kind in (kinds.AGENT, kinds.BORROWED) else []
