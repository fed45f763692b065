"""Codex's agents: what their schema cannot say."""

import re
from collections.abc import Iterator

from agentlint import schemas
from agentlint.agent_files import rules as shared
from agentlint.agent_files.vocabulary import is_claude_alias, work_of
from agentlint.codex import kinds
from agentlint.codex.agents.agent import CodexAgent, CodexRole, agents_in, project_setting
from agentlint.codex.agents.models import EFFORTS, LEVELS, efforts_of
from agentlint.finding import Problem, code, series
from agentlint.project.document import Document
from agentlint.rules import edits
from agentlint.rules.files import Unparsed, faults
from agentlint.rules.registry import ERROR, WARNING, RuleGroup, adopt
from agentlint.rules.violations import explain
from agentlint.schemas.validation import violations
from agentlint.spelling import near_miss
from agentlint.syntax.node import Cause

subjects = agents_in
rule, of_models = RuleGroup("agents"), RuleGroup("frontmatter")
adopt(__name__, *shared.OF_FIELDS, shared.copied_claude_agent, shared.missing_description)
adopt(__name__, shared.invalid_agent_name, shared.duplicate_agent_name)


@RuleGroup("files")("invalid-toml", ERROR)
def invalid_toml(unparsed: Unparsed) -> Iterator[Problem]:
    """A file of Codex's is not TOML.

    An agent vanishes, and with a broken `config.toml` Codex does not start. The usual cause is a backslash in a
    prompt between double quotes. Text between `'''` is taken as it stands.
    """
    return faults(unparsed.document, Cause.TOML)


@rule("key-inside-table", ERROR)
def key_inside_table(agent: CodexAgent) -> Iterator[Problem]:
    """A key of an agent stands below a `[table]` header.

    In TOML it then belongs to that table, so the agent lacks it. An agent's file has no `[agent]` table either.
    """
    if agent.misplaced:
        first = min(agent.misplaced, key=lambda node: node.key_span.start)
        table = code(f"[{'.'.join(step for step in first.pointer[:-1] if isinstance(step, str))}]")
        keys = series((code(node.key) for node in agent.misplaced), limit=4)
        loss = agent.loss if agent.is_lost_to_a_table else "Codex ignores it"
        message = f"the header {table} takes in {keys}, so {loss}"
        if first.pointer[0] in schemas.load(agent.schema)["properties"]:
            yield Problem(first.key_span, message, "move it above the first table")
        else:
            yield Problem(first.parent.key_span, message, "remove the header")


@rule("invalid-agent-map", ERROR, kinds=[kinds.CONFIG])
def invalid_agent_map(document: Document) -> Iterator[Problem]:
    """`agents` in Codex's `config.toml` is a list, and no table of `[agents.NAME]`. Codex does not start."""
    for violation in violations(document.root, "codex-config#/$defs/outline"):
        yield explain(violation, kinds.CONFIG.loss)._replace(help="write each as `[agents.NAME]`", fix=None)


@rule("agent-file-not-found", ERROR)
def agent_file_not_found(role: CodexRole) -> Iterator[Problem]:
    """A role's `config_file` does not exist.

    The agent vanishes. The path is taken from `.codex/`, and not from the project's root. If an agent of that name
    loads from `.codex/agents/` anyway, nothing is reported.
    """
    node = role.root["config_file"]
    if (written := node.text) and not role.has_stand_in:
        yield from shared.missing_file(role, written, node.span, f"Codex drops the role {code(role.name)}")


@rule("unsupported-key", WARNING)
def unsupported_key(role: CodexRole) -> Iterator[Problem]:
    """An `[agents.NAME]` table has a key such as `model`, which belongs in the agent's own file."""
    own, of_a_file = (schemas.load(name)["properties"] for name in (role.schema, "codex-agent"))
    for entry in role.root.entries:
        if entry.key not in own and entry.key != "name" and entry.key in (*of_a_file, "prompt"):
            message = f"Codex ignores {code(entry.key)} in a role's table"
            yield Problem(entry.key_span, message, "put it in the agent's own file, and name that as `config_file`")


@rule("unsupported-effort", ERROR, fixable=True)
def unsupported_effort(agent: CodexAgent) -> Iterator[Problem]:
    """`model_reasoning_effort` is none that the agent's model supports.

    The agent is offered, and every spawn fails. Letter case counts, and no model of the catalogue takes `minimal`.
    """
    node = agent.root["model_reasoning_effort"]
    if agent.has_unsupported_effort and not agent.scope.knows("models", agent.model):
        supported = agent.supported_efforts or LEVELS
        meant = near_miss(str(node.text), supported)
        message = f"the agent's model has no effort {code(str(node.text))}, so every spawn fails in Codex"
        remedy = f"did you mean {code(meant)}?" if meant else f"write {series(map(code, supported), 'or')}"
        yield Problem(node.span, message, remedy, fix=edits.set_value(node, meant) if meant else None)


def _has_odd_model(agent: CodexAgent) -> bool:
    node = agent.root["model"]
    is_known = efforts_of(agent.model) or agent.scope.knows("models", agent.model)
    return node.text is not None and not is_known and not agent.is_leftover(node)


def _is_no_model(model: str) -> bool:
    return is_claude_alias(model) or bool(re.search(r"\s|^(inherit|default|auto)$", model, re.IGNORECASE))


@of_models("invalid-model", ERROR, when=_has_odd_model)
def invalid_model(agent: CodexAgent) -> Iterator[Problem]:
    """`model` is empty, a display name, or a word of Claude Code's such as `sonnet` or `inherit`.

    Codex sends it to the provider as it stands. An agent without `model` inherits.
    """
    if _is_no_model(agent.model):
        written = agent.root["model"].text
        message = f"{code(agent.model)} is no model, and Codex sends it as it stands"
        message = message if written else "`model` is empty, so every spawn fails in Codex"
        yield Problem(agent.root["model"].span, message, "remove `model` to inherit, or write a model's id")


@of_models("unfamiliar-model", WARNING, when=_has_odd_model)
def unfamiliar_model(agent: CodexAgent) -> Iterator[Problem]:
    """`model` is not in the catalogue that comes with Codex.

    The agent gets a reduced set of tools, without `apply_patch`. If your account or provider has the model, add it to
    `known.models`.
    """
    has_own_models = any(project_setting(agent.scope, key) for key in ("model_provider", "model_catalog_json"))
    if not _is_no_model(agent.model) and not has_own_models:
        meant = near_miss(agent.model, EFFORTS)
        is_slip = meant and re.sub(r"\d", "", meant) != re.sub(r"\d", "", agent.model)
        remedy = (
            f"did you mean `{meant}`?" if is_slip else "`codex debug models` lists them; or remove `model` to inherit"
        )
        message = f"{code(agent.model)} is not in Codex's bundled catalogue, so the agent gets no `apply_patch`"
        yield Problem(agent.root["model"].span, message, remedy)


_WHAT_A_PARENT_USUALLY_HAS = {"sandbox_mode": "workspace-write", "default_permissions": ":workspace"}
_NO_SHELL = "write `shell_tool = false` under `[features]`, which leaves `apply_patch`"


@rule("agent-setting-ignored", WARNING)
def agent_setting_ignored(agent: CodexAgent) -> Iterator[Problem]:
    """An agent sets `sandbox_mode`, `default_permissions`, `mcp_servers`, `web_search` or `model_provider`.

    Codex checks these and then ignores them, whatever its manual says. A `read-only` agent writes files if its parent
    may. A value that the project's `config.toml` has too is left alone.
    """
    if agent.refusal:
        return
    for key in ("sandbox_mode", "default_permissions", "web_search", "model_provider"):
        node, parents = agent.root[key], project_setting(agent.scope, key)
        if node and node.value != (parents.value if parents else _WHAT_A_PARENT_USUALLY_HAS.get(key)):
            if "read-only" in str(node.value):
                effect, remedy = "can write wherever its parent can", f"start the parent read-only, or {_NO_SHELL}"
            else:
                effect, remedy = "gets its parent's", "remove it: only the parent's setting counts"
            yield Problem(node.key_span, f"Codex ignores an agent's {code(key)}, so this one {effect}", remedy)
    shared_servers = project_setting(agent.scope, "mcp_servers")
    for server in agent.root["mcp_servers"].entries:
        if not (shared_servers and shared_servers[server.key]) and server["enabled"].value is not False:
            message = f"Codex ignores an agent's `mcp_servers`, so {code(server.key)} is not started"
            yield Problem(server.key_span, message, "move it to `.codex/config.toml`, where every agent gets it")
    for switch in (*agent.root["features"].entries, *agent.root["tools"].entries):
        is_shell = work_of(switch.key.removesuffix("_tool")) == "Bash" or near_miss(switch.key, ["shell_tool"])
        if is_shell and switch.value is False and agent.tools["exec_command"]:
            yield Problem(
                switch.key_span, f"Codex ignores {code(switch.key)} here, so the agent keeps its shell", _NO_SHELL
            )
    if (instructions := agent.root["instructions"]) and not agent.prompt:
        yield Problem(
            instructions.key_span, "Codex ignores an agent's `instructions`", "write `developer_instructions`"
        )
