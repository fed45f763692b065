"""An agent as Codex reads it: a TOML file, a role in `config.toml`, or a role with its file."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from agentlint import paths, schemas
from agentlint.agent_files.definition import AgentDefinition, winners
from agentlint.codex import kinds
from agentlint.codex.agents.models import LEVELS, efforts_of
from agentlint.codex.layout import role_file
from agentlint.finding import code
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.schemas.validation import Breach, Violation
from agentlint.syntax.node import Node

BUILT_INS = ("default", "explorer", "worker")
REQUIRED = ("name", "description", "developer_instructions")
_TOP_LEVEL = (*REQUIRED, "model", "model_reasoning_effort", "nickname_candidates", "sandbox_mode")
_USUAL_TABLES = ("features", "tools", "skills", "sandbox_workspace_write", "shell_environment_policy", "agents")


class AnyCodexAgent(AgentDefinition):
    loss = kinds.AGENT.loss
    tools_for: ClassVar = {
        "Bash": ("exec_command",),
        "Write": ("apply_patch",),
        "Edit": ("apply_patch",),
        "Agent": ("spawn_agent",),
    }
    keys_for: ClassVar = {"name": "name", "description": "description", "model": "model"} | {
        "effort": "model_reasoning_effort"
    }
    how_to_limit = "take the shell away with `shell_tool = false` under `[features]`; nothing else can be removed"

    @property
    def stands_for_the_whole(self) -> bool:
        return True

    @property
    def replaces_built_in(self) -> bool:
        return self.name in BUILT_INS

    @property
    def claims_its_name(self) -> bool:
        """A role that names a file leaves that to the file."""
        return super().claims_its_name and not self.root["config_file"]

    @property
    def tools(self) -> Mapping[str, bool]:
        return dict.fromkeys(("exec_command", "apply_patch", "spawn_agent", "*"), True)

    @property
    def offered(self) -> list[str]:
        """Whether it may spawn others depends on its model and on the depth that is allowed."""
        return [tool for tool in super().offered if tool != "spawn_agent"]

    def tools_remedy(self, own_names: Sequence[str]) -> str:
        if "exec_command" in own_names:
            return "remove `tools`, since Codex has no list of tools"
        return f"in place of `tools`, {self.how_to_limit}"


class CodexAgent(AnyCodexAgent):
    """An agent's own file."""

    schema = "codex-agent"

    @property
    def role(self) -> Node | None:
        """The table in `config.toml` that names this file."""
        return _roles_by_file(self.scope).get(self.document.path)

    @property
    def missed_by(self) -> Node | None:
        """The role that means this file, and writes its path from the project's root."""
        return None if self.role else _roles_by_missed_file(self.scope).get(self.document.path)

    @property
    def name(self) -> str:
        return self.role.key if self.role and not self.root["name"].text else super().name

    @property
    def prompt(self) -> str:
        return self.root["developer_instructions"].text or ""

    @cached_property
    def misplaced(self) -> list[Node]:
        """The agent's own keys that stand below a `[table]` header, and so belong to that table."""
        is_named_elsewhere = self.role or self.missed_by
        keys = [key for key in _TOP_LEVEL if not (is_named_elsewhere and key in ("name", "description"))]
        root, known = self.root, schemas.load(self.schema)["properties"]
        absent = [key for key in keys if not root[key]]
        tables = [each for each in root.entries if each.key in _USUAL_TABLES or each.key not in known]
        tables += (*root["mcp_servers"].entries, *root["skills"]["config"].items)
        return [table[key] for table in tables for key in absent if table[key] and not table[key].is_map]

    def find_violations(self) -> list[Violation]:
        """A key in the wrong table is one mistake, which has its own rule."""
        found = [self._with_stand_in(each) for each in super().find_violations()]
        excused = {node.key for node in self.misplaced} | set(REQUIRED if self.role or self.missed_by else ())
        wrappers = {each for node in self.misplaced for each in (node.pointer, node.pointer[:1])}
        return [
            each
            for each in found
            if each.node.pointer not in wrappers
            and not (each.breach is Breach.MISSING_KEY and not each.instead and each.node.key in excused)
        ]

    def _with_stand_in(self, violation: Violation) -> Violation:
        """`instructions` is a key of the configuration, so the schema takes it."""
        if violation.node.pointer == ("developer_instructions",) and not violation.node and not self.role:
            return violation._replace(instead=violation.instead or self.root["instructions"] or None)
        return violation

    @property
    def is_lost_to_a_table(self) -> bool:
        """Whether a misplaced key costs the whole agent, and not only that key."""
        return bool(self.misplaced) and any(
            each.breach is not Breach.MISSING_KEY or not self.role for each in super().find_violations()
        )

    @property
    def refusal(self) -> str | None:
        if self.is_lost_to_a_table:
            return f"{code(self.misplaced[0].key)} stands inside a table"
        if self.missed_by and not all(self.root[key] for key in REQUIRED):
            return "its role names it by a wrong path"
        return super().refusal

    @property
    def supported_efforts(self) -> tuple[str, ...] | None:
        """Without a model here or in `config.toml`, all that some model takes. None where Codex does not check."""
        model = self.root["model"] or project_setting(self.scope, "model")
        return efforts_of(model.text or "") if model else LEVELS

    @property
    def has_unsupported_effort(self) -> bool:
        effort, supported = self.root["model_reasoning_effort"].text, self.supported_efforts
        return bool(effort and supported and effort not in supported)

    @property
    def absence(self) -> str | None:
        if self.has_unsupported_effort or self.root["model"].text == "":
            return super().absence or "its model or its effort fails every spawn"
        return super().absence

    @property
    def may_run_elsewhere(self) -> bool:
        """A signed-in Codex has a newer catalogue."""
        return self.has_unsupported_effort and not self.refusal

    @property
    def tools(self) -> Mapping[str, bool]:
        return {**super().tools, "exec_command": self.root["features"]["shell_tool"].value is not False}

    @property
    def offered(self) -> list[str]:
        return [tool for tool in super().offered if tool != "apply_patch" or self.supported_efforts]


class CodexRole(AnyCodexAgent):
    """An `[agents.NAME]` table."""

    schema = "codex-config#/$defs/role"
    classes = "codex-config.role"

    @property
    def name(self) -> str:
        return self.root.key

    @property
    def model(self) -> str:
        return "inherit"

    @property
    def file(self) -> Document | None:
        return _files_by_path(self.scope).get(role_file(self.root) or "")

    @property
    def has_stand_in(self) -> bool:
        """Whether an agent of its name loads from `.codex/agents/`, though the role's own file is missing."""
        return self.is_file_missing and self.name in winners(self.scope)

    @property
    def is_file_missing(self) -> bool:
        path = role_file(self.root)
        return bool(path and paths.is_within(path, self.scope.boundary) and not self.scope.files.kind(path))

    @property
    def stands_for_the_whole(self) -> bool:
        return self.file is None

    def find_violations(self) -> list[Violation]:
        """The description may come from its file, which may lie out of sight."""
        file = self.file
        is_described = (file.fault or file.root["description"]) if file else self.root["config_file"]
        return [each for each in super().find_violations() if each.node or not is_described]

    def loss_of(self, violation: Violation) -> str:
        return kinds.CONFIG.loss if violation.breach is Breach.WRONG_TYPE else self.loss

    @property
    def misnamed_fields(self) -> list[tuple[Node, str]]:
        return [] if self.violations else super().misnamed_fields

    @property
    def absence(self) -> str | None:
        return "its `config_file` does not exist" if self.is_file_missing else super().absence


@kept
def agents_in(document: Document) -> list[AnyCodexAgent]:
    if document.kind is kinds.AGENT:
        return [CodexAgent(document)]
    return [CodexRole(document, role) for role in _roles(document)]


def project_setting(scope: Scope, key: str) -> Node | None:
    """What the project's `config.toml` gives the agents' parent."""
    return next((config.root[key] for config in _configs(scope) if config.root[key]), None)


@kept
def _configs(scope: Scope) -> list[Document]:
    return scope.of(kinds.CONFIG)


def _roles(document: Document) -> list[Node]:
    return [role for role in document.root["agents"].entries if role.is_map] if document.kind is kinds.CONFIG else []


@kept
def _roles_by_file(scope: Scope) -> dict[str | None, Node]:
    return {role_file(role): role for config in _configs(scope) for role in _roles(config)}


@kept
def _roles_by_missed_file(scope: Scope) -> dict[str, Node]:
    roles = _roles_by_file(scope).values()
    return {paths.join(scope.root, role["config_file"].text or ""): role for role in roles}


@kept
def _files_by_path(scope: Scope) -> dict[str, Document]:
    return {document.path: document for document in scope.of(kinds.AGENT)}
