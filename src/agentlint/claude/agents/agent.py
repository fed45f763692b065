"""An agent, from a Markdown file or from `--agents` JSON: whether it loads, and what it ends up with."""

import re
from functools import cached_property

from agentlint.claude import hooks, kinds
from agentlint.claude.definition import Definition
from agentlint.claude.permissions import mode_named
from agentlint.claude.plugins import plugin
from agentlint.claude.settings.merged import settings_around
from agentlint.claude.tools import Toolset
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.schemas.validation import Violation, violations
from agentlint.source import Span
from agentlint.syntax.node import MISSING, Cause, Node, Pointer

_FIELDS_WITH_OWN_MODELS = ("hooks", "mcpServers")
_OVERRIDING_MODES = ("acceptEdits", "auto", "bypassPermissions")


class Agent(Definition):
    def __init__(self, document: Document, root: Node) -> None:
        super().__init__(document, root)
        self.is_json = document.kind is kinds.AGENTS_JSON

    @cached_property
    def violations(self) -> list[Violation]:
        return violations(self.root, "agents-json#/$defs/agent" if self.is_json else "agent", _FIELDS_WITH_OWN_MODELS)

    def breaks_schema(self) -> bool:
        return bool(self.violations)

    def has_special_tool_entries(self) -> bool:
        """Whether its tool lists hold more than the bare names of tools that a subagent can have."""
        return not self.tools.is_plain

    @cached_property
    def faulty_fields(self) -> dict[str | int, Violation]:
        """The fields whose whole value is missing or wrong."""
        depth = len(self.root.pointer) + 1
        return {each.node.pointer[-1]: each for each in self.violations if len(each.node.pointer) == depth}

    def field(self, name: str) -> Node:
        """A field that takes effect. A false node if it is absent, invalid, or one that a plugin's agent cannot use."""
        node = self.root[name]
        is_lost = node and (name in self.faulty_fields or (self.plugin and name in plugin.IGNORED_IN_AGENTS))
        return Node(node.tree, node.pointer, MISSING) if is_lost else node

    @property
    def body(self) -> Span | None:
        if not self.is_json:
            return super().body
        return self.root["prompt"].extent if self.root["prompt"].text else None

    @cached_property
    def name(self) -> str:
        """Where the header gives none, the file's name: a plugin uses that, and a report needs something to say."""
        if self.is_json:
            return self.root.key
        value = self.root["name"].value
        return str(value) if value and type(value) in (str, int) else self.document.name.rpartition(".")[0]

    @property
    def id(self) -> str:
        """What a spawn, a matcher or a rule must call it."""
        return ":".join([self.plugin.name, *self.document.subfolders, self.name]) if self.plugin else self.name

    @property
    def description(self) -> str | None:
        keys = ("description", "when_to_use", "when-to-use") if self.plugin else ("description",)
        return next((text for key in keys if (text := self.root[key].text)), None)

    @cached_property
    def refusal(self) -> str | None:
        """Why Claude Code does not take this file, whatever other files there are."""
        fault = self.document.fault
        if fault and not (self.plugin and self.document.frontmatter and fault.cause is not Cause.TOO_LARGE):
            return fault.text
        if self.is_json:
            return "Claude Code refuses the `--agents` value" if is_refused_json(self.document) else None
        if self.plugin:
            return None
        if key := next((key for key in ("name", "description") if key in self.faulty_fields), None):
            return f"it has no usable `{key}`"
        return "its `hooks` are malformed" if hooks.voids_owner(self.document) else None

    @property
    def namesakes(self) -> list["Agent"]:
        """The other agents of its project or plugin that have its id. Only one of them all loads."""
        return [other for other in self._same_id if other.document.real_path != self.document.real_path]

    @property
    def _same_id(self) -> list["Agent"]:
        return [] if self.refusal or self.is_json else by_id(self.document.scope).get(self.id, [])

    @property
    def hidden_by(self) -> "Agent | None":
        """The namesake that loads in its place. Directory order decides, so the first path stands for the winner."""
        first = next(iter(self._same_id), None)
        return first if first and first.document.real_path != self.document.real_path else None

    @property
    def absence(self) -> str | None:
        """Why the agent is not offered to the model. None if it loads."""
        if refusal := self.refusal or (self.plugin and plugin.refusal(self.plugin)):
            return refusal
        return f"{winner.document.name} has the same name" if (winner := self.hidden_by) else None

    @cached_property
    def tools(self) -> Toolset:
        return Toolset(self.root, self.document.scope, has_memory=bool(self.field("memory")), plans=self.mode == "plan")

    @property
    def model(self) -> str:
        return (self.field("model").text or "").strip() or "inherit"

    @property
    def mode(self) -> str | None:
        """The permission mode that it asks for."""
        mode = self.field("permissionMode").text
        return mode and mode_named(mode)

    def mode_under(self, parent: str) -> str:
        """The mode in which it runs as a subagent of a parent in the given mode."""
        parent = mode_named(parent)
        is_refused = self.mode == "bypassPermissions" or (parent == "plan" and self.mode != "dontAsk")
        return parent if self.mode is None or is_refused or parent in _OVERRIDING_MODES else self.mode

    @property
    def max_turns(self) -> int | None:
        digits = re.match(r"\D*(\d{1,9})", str(turns.value)) if (turns := self.field("maxTurns")) else None
        return int(digits[1]) if digits else None

    @property
    def memory_folder(self) -> str | None:
        folders = {
            "user": "~/.claude/agent-memory",
            "project": ".claude/agent-memory",
            "local": ".claude/agent-memory-local",
        }
        scope = self.field("memory").text
        return scope and f"{folders[scope]}/{self.id.replace(':', '-')}"

    @property
    def is_main(self) -> bool:
        """Whether a settings file makes it the session's main agent. `--agent` can do that for any agent."""
        return not {self.name, self.id}.isdisjoint(_main_agents(self.document.scope))


@kept
def agents(document: Document) -> list[Agent]:
    """The agents that a document defines."""
    if document.kind is kinds.AGENTS_JSON:
        return [Agent(document, entry) for entry in document.root.entries if entry.is_map and not is_wrapper(entry)]
    return [Agent(document, document.root)] if document.kind is kinds.AGENT else []


def agent_at(document: Document, pointer: Pointer) -> Agent | None:
    """The agent whose fields stand at that place in the document."""
    return next((each for each in agents(document) if each.root.pointer == pointer), None)


def is_wrapper(entry: Node) -> bool:
    """Whether an entry of `--agents` JSON is an `agents` key around the real entries."""
    return entry.key == "agents" and all(inner.is_map for inner in entry.entries or entry.items)


@kept
def is_refused_json(document: Document) -> bool:
    """One bad value anywhere in `--agents` JSON stops Claude Code."""
    return any(not violation.is_lenient for violation in violations(document.root, "agents-json"))


@kept
def by_id(scope: Scope) -> dict[str, list[Agent]]:
    """The agents of a project or plugin whose own file is in order."""
    found: dict[str, list[Agent]] = {}
    for document in sorted(scope.of(kinds.AGENT), key=lambda document: document.path):
        for agent in agents(document):
            if not agent.refusal:
                found.setdefault(agent.id, []).append(agent)
    return found


@kept
def _main_agents(scope: Scope) -> set[str | None]:
    named = {settings.main_agent for settings in settings_around(scope)}
    return named | {node.text for node in plugin.default_agent(scope)}
