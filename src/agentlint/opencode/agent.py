"""An agent as OpenCode reads it, from Markdown or from `opencode.json`. One name may have a part in each."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, reduce
from typing import ClassVar

from agentlint import paths
from agentlint.agent_files.definition import AgentDefinition
from agentlint.keeping import kept
from agentlint.opencode import kinds, permissions
from agentlint.opencode.permissions import ALLOW, DENY, OpenCodeRule
from agentlint.opencode.reading import SUBSTITUTION
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.schemas.validation import Violation
from agentlint.source import Span
from agentlint.syntax.node import Node

TOOLS = ("bash", "edit", "task", "webfetch", "read", "grep", "glob", "skill", "todowrite")
"""As rules name them, the mightiest first. `edit` stands for `write` too."""
ONLY_IF_NAMED = ("task", "todowrite")
"""A subagent gets these only if a rule names them."""
OTHER_PERMISSIONS = (
    *("list", "websearch", "codesearch", "lsp", "question", "todoread", "external_directory", "doom_loop"),
    *("plan_enter", "plan_exit"),
)
_LISTS_OF_TOOLS = ("disallowedTools", "disallowed-tools", "allowedTools", "allowed-tools", "allowed_tools")
_BUILT_IN_RULES = {
    "build": [],
    "general": [],
    "plan": [OpenCodeRule("edit", "*", DENY), OpenCodeRule("edit", ".opencode/plans/*.md", ALLOW)],
    "explore": [
        OpenCodeRule("*", "*", DENY),
        *(OpenCodeRule(tool, "*", ALLOW) for tool in ("bash", "webfetch", "read", "grep", "glob")),
    ],
}


class OpenCodeAgent(AgentDefinition):
    schema = "opencode-agent"
    loss = kinds.CONFIG.loss
    tools_for: ClassVar = {
        "Bash": ("bash",),
        "Write": ("edit",),
        "Edit": ("edit",),
        "Agent": ("task",),
        "WebFetch": ("webfetch",),
        "WebSearch": ("websearch",),
        "Read": ("read",),
        "Grep": ("grep",),
        "Glob": ("glob",),
        "Skill": ("skill",),
        "TodoWrite": ("todowrite",),
    }
    keys_for: ClassVar = {
        "description": "description",
        "tools": "permission",
        "model": "model",
        "color": "color",
        "maxTurns": "steps",
    }
    how_to_limit = "deny the tool under `permission`, as in `edit: deny`"
    other_shapes: ClassVar = dict.fromkeys(
        (*_LISTS_OF_TOOLS, "bash", "edit", "write", "webfetch"), "write a map under `permission`, as in `edit: deny`"
    )

    @property
    def is_markdown(self) -> bool:
        return self.document.kind is kinds.AGENT

    @property
    def is_of_next_version(self) -> bool:
        """Whether it stands under `agents`, of which this version understands a little."""
        return self.root.pointer[:1] == ("agents",)

    @property
    def name(self) -> str:
        if not self.is_markdown:
            return self.root.key
        return self.root["name"].text or paths.relative(self.document.path, self.document.base).removesuffix(".md")

    @property
    def prompt(self) -> str:
        return super().prompt if self.is_markdown else self.root["prompt"].text or ""

    def find_violations(self) -> list[Violation]:
        found = [] if self.is_of_next_version else super().find_violations()
        return [each for each in found if self.is_markdown or not re.search(SUBSTITUTION, each.node.extent.text[:300])]

    def loss_without(self, key: str) -> str:
        losses = {
            "permission": "it limits nothing in OpenCode",
            "tools": "it limits nothing in OpenCode",
            "prompt": "its text never reaches the agent's prompt in OpenCode",
            "disable": "OpenCode keeps this agent on",
        }
        return losses.get(key, super().loss_without(key))

    @property
    def misnamed_fields(self) -> list[tuple[Node, str]]:
        """A misnamed list of tools costs nothing beside a limit that works, nor a prompt beside a body."""
        found = [] if self.is_of_next_version else super().misnamed_fields
        return [
            (entry, meant)
            for entry, meant in found
            if not (meant == "prompt" and self.is_markdown)
            and not (meant == "permission" and self.own_rules and entry.key in _LISTS_OF_TOOLS)
            and not (meant == "permission" and entry.value in (True, ALLOW))
            and not (meant == "disable" and entry.value is False)
            and not (meant == "steps" and self.turn_limit)
        ]

    def tools_remedy(self, own_names: Sequence[str]) -> str:
        allowed = "".join(f", {name}: allow" for name in own_names)
        return f'in place of `tools`, write `permission: {{"*": deny{allowed}}}`'

    @property
    def parts(self) -> list["OpenCodeAgent"]:
        """All the definitions of its name. A later one overrides an earlier one."""
        return _by_name(self.scope).get(self.name, [self])

    @property
    def stands_for_the_whole(self) -> bool:
        last = self.parts[-1]
        return (last.document.path, last.root.pointer) == (self.document.path, self.root.pointer)

    def field(self, key: str) -> Node:
        return next((part.root[key] for part in reversed(self.parts) if part.root[key]), self.root[key])

    @property
    def refusal(self) -> str | None:
        """A header that does not parse is none: the agent loads without it."""
        return super().refusal if self.violations else None

    @property
    def is_disabled(self) -> bool:
        switches = (part.root["disabled" if part.is_of_next_version else "disable"] for part in reversed(self.parts))
        return next((switch.value is True for switch in switches if switch), False)

    @property
    def lacks_provider(self) -> bool:
        return "/" not in self.model and bool(self.field("model").text) and "{" not in self.model

    @property
    def absence(self) -> str | None:
        if refusal := next((part.refusal for part in self.parts if part.refusal), None):
            return refusal
        if self.is_disabled:
            return "it is disabled"
        return "its model has no provider, which fails every spawn" if self.lacks_provider else None

    @property
    def replaces_built_in(self) -> bool:
        return self.name in _BUILT_IN_RULES

    @property
    def turn_limit(self) -> Node | None:
        limits = (self.field(key) for key in ("steps", "maxSteps"))
        return next((limit for limit in limits if type(limit.value) is int), None)

    @cached_property
    def own_rules(self) -> list[OpenCodeRule]:
        """Those that are written in this part."""
        return [] if self.is_of_next_version else permissions.rules_in(self.root)

    @cached_property
    def agent_rules(self) -> list[OpenCodeRule]:
        """Those of all its parts."""
        return reduce(permissions.merged, (part.own_rules for part in self.parts))

    @cached_property
    def rules(self) -> list[OpenCodeRule]:
        """All that apply: a built-in namesake's, the project's, then its own."""
        return [*_BUILT_IN_RULES.get(self.name, ()), *_project_rules(self.scope), *self.agent_rules]

    @cached_property
    def tools(self) -> Mapping[str, bool]:
        named = dict.fromkeys(rule.tool for rule in self.rules[-permissions.MAX_COMPARED :])
        names = dict.fromkeys((*TOOLS, *(name for name in named if name not in OTHER_PERMISSIONS), "*"))
        tools = {name: not permissions.removes(last) for name, last in permissions.last_rules(self.rules, names)}
        if self.field("mode").text != "primary" and self.name not in ("build", "plan"):
            tools |= {name: False for name in ONLY_IF_NAMED if name not in named}
        return tools

    @property
    def offered(self) -> list[str]:
        return [tool for tool in super().offered if tool in TOOLS or self.as_mcp_tool(tool)]

    def entry_for(self, tool: str) -> Span | None:
        last = permissions.last_rule(self.own_rules, tool)
        return last.node.key_span if last and last.node else None

    def as_mcp_tool(self, tool: str) -> str | None:
        server, underscore, name = tool.partition("_")
        if not underscore:
            return None
        return f"mcp__{server}" if name == "*" else f"mcp__{server}__{name}"


@kept
def agents_in(document: Document) -> list[OpenCodeAgent]:
    if document.kind is kinds.AGENT:
        return [OpenCodeAgent(document)]
    return [OpenCodeAgent(document, entry) for key in ("agents", "agent") for entry in document.root[key].entries]


@kept
def _by_name(scope: Scope) -> dict[str, list[OpenCodeAgent]]:
    found: dict[str, list[OpenCodeAgent]] = {}
    for document in scope.documents:
        for agent in agents_in(document):
            found.setdefault(agent.name, []).append(agent)
    return found


@kept
def _project_rules(scope: Scope) -> list[OpenCodeRule]:
    return reduce(permissions.merged, (permissions.rules_in(each.root) for each in scope.of(kinds.CONFIG)), [])
