"""One agent of a host other than Claude Code. Each host's model fills this in, and the shared rules read it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple, cast

from agentlint import paths, schemas
from agentlint.agent_files import vocabulary
from agentlint.capabilities.records import Ability
from agentlint.finding import code
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.project.scope import Scope, is_readme
from agentlint.rules.violations import explain
from agentlint.schemas.validation import Breach, Violation, violations
from agentlint.source import Span
from agentlint.spelling import near_miss
from agentlint.syntax.node import Node

if TYPE_CHECKING:
    from agentlint.agent_files.host import AgentHost


class Leftover(NamedTuple):
    """A field that is written as Claude Code wants it."""

    node: Node
    remedy: str


class AgentDefinition:
    """`root` holds its fields. It is a false node if the file does not parse."""

    schema: ClassVar[str]
    classes: ClassVar[str] = ""
    """Its table in `schemas/access/`, if that is not named after the schema."""
    loss: ClassVar[str]
    """What a violation of the schema costs, as a clause."""
    tools_for: ClassVar[Mapping[str, tuple[str, ...]]]
    """The host's tools for each of Claude Code's, the mightiest first."""
    keys_for: ClassVar[Mapping[str, str]]
    """The host's key for each of Claude Code's fields that it has."""
    how_to_limit: ClassVar[str]
    """How to keep a tool from an agent that inherits it."""
    last_namesake_wins: ClassVar[bool] = False
    other_shapes: ClassVar[Mapping[str, str]] = {}
    """The remedy for each misnamed key whose value must change too, so that a new name alone is no cure."""

    def __init__(self, document: Document, root: Node | None = None) -> None:
        self.document = document
        self.root = document.root if root is None else root
        self.scope = document.scope
        self.host = document.scope.workspace.host_of(document.kind)

    @property
    def name(self) -> str:
        return self.root["name"].text or self.document.name.rpartition(".")[0]

    def field(self, key: str) -> Node:
        """A field that is in effect, which another file may give."""
        return self.root[key]

    @property
    def anchor(self) -> Span:
        """Where a finding about the whole agent goes."""
        return self.root.key_span if self.root.pointer else self.document.source.first_line

    @property
    def name_span(self) -> Span:
        """Where a finding about its name goes."""
        return self.root["name"].span if self.root["name"] else self.anchor

    @property
    def prompt(self) -> str:
        header = self.document.frontmatter
        return header.body.text.strip() if header else ""

    @cached_property
    def violations(self) -> list[Violation]:
        """Each is fatal. A key that the configuration adds is taken for one that a later release knows."""
        return [
            violation
            for violation in self.find_violations()
            if violation.breach is not Breach.UNKNOWN_KEY or not self.scope.knows("keys", violation.node.key)
        ]

    def find_violations(self) -> list[Violation]:
        return violations(self.root, self.schema)

    def loss_of(self, violation: Violation) -> str:
        return self.loss

    def loss_without(self, key: str) -> str:
        """What it costs that a field was written under a name which the host passes over."""
        return f"{self.host.title} ignores it"

    @property
    def misnamed_fields(self) -> list[tuple[Node, str]]:
        """Where unknown keys are ignored: those that stand for an absent field, each with that field's key."""
        schema = schemas.load(self.schema)
        if schema.get("x-closed"):
            return []
        known = schema["properties"]
        unknown = (each for each in self.root.entries if each.key not in known)
        meanings = ((each, schema.get("x-meant", {}).get(each.key, near_miss(each.key, known))) for each in unknown)
        return [
            (entry, meant)
            for entry, meant in meanings
            if meant and not self.root[meant] and not self.scope.knows("keys", entry.key)
        ]

    @property
    def refusal(self) -> str | None:
        """Why the host does not take the definition."""
        if fault := self.document.fault:
            return fault.text
        if not self.violations:
            return None
        first = self.violations[0]
        return explain(first, self.loss_of(first)).message

    @property
    def refused_values(self) -> list[Node]:
        return [violation.node for violation in self.violations]

    @property
    def may_run_elsewhere(self) -> bool:
        """Whether another program reads the file too, so that the gates count it even if this host drops it."""
        return False

    @property
    def replaced_by(self) -> "AgentDefinition | None":
        """The agent of the same name that loads in its place."""
        winner = winners(self.scope).get(self.name, self) if self.claims_its_name else self
        return None if winner.document.real_path == self.document.real_path else winner

    @property
    def claims_its_name(self) -> bool:
        return not self.refusal

    @property
    def absence(self) -> str | None:
        """Why it cannot be run."""
        if self.refusal or not (winner := self.replaced_by):
            return self.refusal
        return f"{code(winner.document.name)} has the same name"

    @property
    def replaces_built_in(self) -> bool:
        return False

    @property
    def model(self) -> str:
        return self.field("model").text or "inherit"

    @property
    def turn_limit(self) -> Node | None:
        node = self.root[self.keys_for["maxTurns"]] if "maxTurns" in self.keys_for else None
        return node if node and type(node.value) in (int, float) else None

    @property
    def tools(self) -> Mapping[str, bool]:
        """Whether it has each tool, by the host's names. A final `*` stands for any text; the longest name decides."""
        raise NotImplementedError

    @property
    def offered(self) -> list[str]:
        """The tools that the model is offered by name, if their servers run."""
        return [tool for tool, has in self.tools.items() if has and tool != "*"]

    def entry_for(self, tool: str) -> Span | None:
        """The place that gives it a tool. None for one that it inherits."""
        return None

    def as_mcp_tool(self, tool: str) -> str | None:
        """Claude Code's name for one of `tools` that a server provides."""
        return None

    @property
    def servers(self) -> Sequence[Node]:
        """The MCP servers that it starts itself."""
        return self.root[self.keys_for["mcpServers"]].entries if "mcpServers" in self.keys_for else ()

    @property
    def abilities(self) -> Sequence[Ability]:
        """What it grants or forbids, beside its tools, its servers and its classed keys."""
        return ()

    def tools_remedy(self, own_names: Sequence[str]) -> str:
        """How to give it just these tools."""
        return f"write `tools: [{', '.join(own_names)}]`"

    @cached_property
    def leftovers(self) -> list[Leftover]:
        """If it was copied from Claude Code and is refused for that, all the fields that must change."""
        if not self.refusal:
            return []
        found = [leftover for entry in self.root.entries if (leftover := self._as_leftover(entry))]
        depth = len(self.root.pointer)
        refused = {step for node in self.refused_values for step in node.pointer[depth : depth + 1]}
        is_refused = any(leftover.node.key in refused for leftover in found)
        is_copied = len(found) > 1 or any(leftover.node.key == "tools" for leftover in found)
        return found if is_refused and is_copied else []

    def is_leftover(self, node: Node) -> bool:
        return any(node.pointer[: len(each.node.pointer)] == each.node.pointer for each in self.leftovers)

    def _as_leftover(self, field: Node) -> Leftover | None:
        key, removal = field.key, Leftover(field, f"remove {code(field.key)}")
        if key == "tools":
            names = [tool.name for tool in vocabulary.listed_tools(field) if not tool.name.startswith("mcp__")]
            works = [vocabulary.work_of(name) or "" for name in names]
            if any(works) and all(name[:1].isupper() for name in names):
                own = dict.fromkeys(tool for work in works for tool in self.tools_for.get(work, ()))
                return Leftover(field, self.tools_remedy(list(own)))
        if key == "model" and vocabulary.is_claude_alias(field.text or ""):
            return removal
        if key == "color" and field.text in vocabulary.CLAUDE_COLOURS:
            return removal
        if key == "disallowedTools":
            return Leftover(field, f"in place of `disallowedTools`, {self.how_to_limit}")
        if key in vocabulary.CLAUDE_KEYS:
            own_key = self.keys_for.get(key)
            return Leftover(field, f"rename {code(key)} to {code(own_key)}") if own_key else removal
        return None


@kept
def winners(scope: Scope) -> dict[str, AgentDefinition]:
    """For each name, the agent that gets it."""
    found: dict[str, AgentDefinition] = {}
    for document in scope.documents:
        for agent in cast("AgentHost", scope.host).agents(document):
            if agent.claims_its_name and (agent.last_namesake_wins or agent.name not in found):
                found[agent.name] = agent
    return found


def is_documentation(path: str) -> bool:
    """Whether its name, such as `README.md` or `CONVENTIONS.md`, says that it is for people."""
    return is_readme(path) or paths.name(path).removesuffix(".md").isupper()
