"""Copilot CLI's agents. What VS Code or github.com may make work is no error."""

import re
from collections.abc import Iterator

from agentlint.agent_files import rules as shared
from agentlint.agent_files.vocabulary import READ_ONLY, ListedTool, is_claude_alias, listed_tools, work_of
from agentlint.claude import kinds as claude_kinds
from agentlint.copilot.agent import BUILT_INS, CopilotAgent, agents_in
from agentlint.copilot.tools import SPELLINGS, given_by, works_elsewhere
from agentlint.finding import Problem, code, series
from agentlint.keeping import kept
from agentlint.project.document import Document
from agentlint.project.scope import Scope
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, INFO, WARNING, RuleGroup, adopt
from agentlint.spelling import near_miss
from agentlint.syntax.node import Node

rule = RuleGroup("agents")
adopt(__name__, *shared.OF_HEADERS, shared.misspelled_key)
adopt(__name__, shared.invalid_yaml, shared.no_frontmatter, shared.missing_description, severity=WARNING)
adopt(__name__, shared.invalid_agent_field, shared.agent_not_discovered, shared.duplicate_agent_name, severity=WARNING)

_DOCUMENTED_NAME = {"Bash": "execute", "Write": "edit", "Agent": "agent", "TodoWrite": "todo"}


def subjects(document: Document) -> Iterator[CopilotAgent]:
    """Of Claude Code's agents, not those that are broken there too, nor those with a twin in `.github/agents/`."""
    for agent in agents_in(document):
        if not agent.is_borrowed or (document.path in _sound_in_claude(document.scope) and not agent.replaced_by):
            yield agent


@kept
def _sound_in_claude(scope: Scope) -> set[str]:
    documents = (each for other in scope.workspace.scopes_at(scope.root) for each in other.of(claude_kinds.AGENT))
    return {document.path for document in documents if document.root["description"].text}


def _idle_entries(agent: CopilotAgent) -> list[ListedTool]:
    """The entries that give nothing, and that no other reader is known to understand."""
    if "*" in agent.tools:
        return []
    idle = (tool for tool in agent.listed if not given_by(tool.name) and not agent.scope.knows("tools", tool.name))
    return [tool for tool in idle if _run_together(tool) or not works_elsewhere(tool.name.partition("(")[0])]


def _run_together(tool: ListedTool) -> list[str]:
    """The tools in an entry that was meant to be several."""
    parts = re.findall(r"[^\s,;|'\"]+", tool.name) if "(" not in tool.name else []
    return parts if len(parts) > 1 and any(map(given_by, parts)) else []


def _lacks(agent: CopilotAgent, name: str) -> bool:
    return not all(agent.tools[own] for own in given_by(name))


@rule("tool-list-syntax", ERROR, when=_idle_entries)
def tool_list_syntax(agent: CopilotAgent) -> Iterator[Problem]:
    """Several tools stand in one entry of `tools`.

    Copilot CLI splits a string at commas only, and an item of a list not at all. The entry gives nothing.
    """
    for tool in _idle_entries(agent):
        if parts := _run_together(tool):
            message = f"Copilot CLI takes {code(tool.name)} for one name, so the agent gets none of these tools"
            yield Problem(tool.span, message, f"make each an item of the list: {series(map(code, parts))}")


@rule("tool-pattern-ignored", ERROR, when=_idle_entries)
def tool_pattern_ignored(agent: CopilotAgent) -> Iterator[Problem]:
    """An entry of `tools` has a pattern, as in `Bash(git diff:*)`.

    Copilot CLI knows no patterns there, and drops the entry in silence.
    """
    patterns = (tool for tool in _idle_entries(agent) if "(" in tool.name and not agent.is_borrowed)
    firsts = {tool.name.partition("(")[0].strip(): tool for tool in reversed(list(patterns))}
    for name, tool in firsts.items():
        if _lacks(agent, name):
            message = f"Copilot CLI drops {code(tool.name)}, so the agent does not get {code(name)}"
            yield Problem(tool.span, message, "name the whole tool, and limit its commands with `--allow-tool`")


def _misspelling_of(tool: ListedTool) -> str | None:
    return None if _run_together(tool) else near_miss(tool.name, SPELLINGS)


@rule("unknown-tool", ERROR, fixable=True, when=_idle_entries)
def unknown_tool(agent: CopilotAgent) -> Iterator[Problem]:
    """A tool's name is misspelled.

    Copilot CLI drops the entry, and nothing is logged.
    """
    for tool in () if agent.is_borrowed else _idle_entries(agent):
        if (meant := _misspelling_of(tool)) and _lacks(agent, meant):
            message = f"{code(tool.name)} is not a tool, so Copilot CLI gives nothing for it"
            fix = edits.respell(tool.span, tool.name, meant)
            yield Problem(tool.span, message, f"did you mean {code(meant)}?", fix=fix)


@rule("foreign-tool", WARNING)
def foreign_tool(agent: CopilotAgent) -> Iterator[Problem]:
    """`tools` asks for a shell, an editor or a search by a name that Copilot CLI does not know, such as `terminal`.

    A name that only VS Code knows is left alone, unless the agent has no other way to do that work.
    """
    if agent.is_for_another_reader or "*" in agent.tools:
        return
    reported = set()
    for tool in agent.listed:
        last = tool.name.rpartition("/")[2]
        if given_by(tool.name) or agent.as_mcp_tool(tool.name) or "(" in last or _misspelling_of(tool):
            continue
        work = "Bash" if last in ("runTests", "runTasks") else work_of(last) or ""
        meant = _DOCUMENTED_NAME.get(work, work.lower())
        if meant not in reported and _lacks(agent, meant) and not agent.scope.knows("tools", tool.name):
            reported.add(meant)
            remedy = f"if the agent should have all of that tool, add `{meant}`"
            yield Problem(tool.span, f"Copilot CLI gives no tool for {code(tool.name)}", remedy)
    if not reported and not agent.offered and agent.listed and not any(map(_is_judged_or_a_server, agent.listed)):
        message = "Copilot CLI knows none of these names, so the agent gets no tools"
        yield Problem(agent.root["tools"].key_span, message, "add `read`, `search`, `edit` or `execute`")


def _is_judged_or_a_server(tool: ListedTool) -> bool:
    return bool(re.search(r"[(/]|^mcp_", tool.name) or _run_together(tool) or _misspelling_of(tool))


@rule("deny-list-ignored", ERROR)
def deny_list_ignored(agent: CopilotAgent) -> Iterator[Problem]:
    """An agent relies on `disallowedTools`, which Copilot CLI ignores.

    The agent gets the tools that the list names. That holds for `.claude/agents/` too, which Copilot CLI loads by its
    own rules: `also-read-by = ["copilot"]` has those checked.
    """
    keys = ("disallowedTools", "disallowed-tools", "disallowed_tools", "deniedTools", "excludeTools", "excluded-tools")
    for field in (agent.root[key] for key in keys if not agent.refusal):
        denied = {tool.name: given_by(tool.name.partition("(")[0]) for tool in listed_tools(field)}
        regained = [
            name
            for name, own in denied.items()
            if any(agent.tools[tool] for tool in own) or (not own and name.startswith("mcp__") and "*" in agent.tools)
        ]
        if regained:
            message = (
                f"Copilot CLI ignores {code(field.key)}, so this agent gets {series(map(code, regained), limit=4)}"
            )
            yield Problem(field.key_span, message, agent.how_to_limit)


def _forbids_changes(field: Node) -> bool:
    if field.key in ("permission", "permissions"):
        return any(field[tool].text == "deny" for tool in ("edit", "write"))
    return (field.key, field.value) in (*READ_ONLY, ("permissionMode", "dontAsk"))


@rule("unsupported-key", WARNING)
def unsupported_key(agent: CopilotAgent) -> Iterator[Problem]:
    """An agent sets another host's limit, such as `permissionMode: plan`, `readonly`, `permission` or `maxTurns`.

    Copilot CLI has none of them.
    """
    turns = agent.root["maxTurns"]
    can_change = any(agent.tools[tool] for tool in ("bash", "create", "edit"))
    for field in agent.root.entries if can_change else ():
        if _forbids_changes(field) and (field.key == "permissionMode" or not agent.is_borrowed):
            message = f"Copilot CLI ignores {code(field.key)}, so this agent can change files there"
            yield Problem(field.key_span, message, agent.how_to_limit)
    if turns and not agent.is_borrowed:
        yield Problem(turns.key_span, "Copilot CLI ignores `maxTurns`, so this agent has no such limit", "remove it")


@rule("built-in-name-taken", WARNING)
def built_in_name_taken(agent: CopilotAgent) -> Iterator[Problem]:
    """An agent has the name of one that is built into Copilot CLI, such as `explore` or `code-review`.

    When the model spawns it, the built-in agent runs with its own prompt.
    """
    if agent.name in BUILT_INS and not agent.refusal and agent.root["target"].text != "vscode":
        message = f"{code(agent.name)} is a built-in agent, so Copilot CLI spawns that one in place of this"
        yield Problem(agent.name_span, message, "choose another name")


@RuleGroup("frontmatter")("unfamiliar-model", WARNING)
def unfamiliar_model(agent: CopilotAgent) -> Iterator[Problem]:
    """`model` is one of Claude Code's aliases, such as `sonnet`, which Copilot CLI sends as it stands."""
    if (
        is_claude_alias(agent.model)
        and not agent.is_for_another_reader
        and not agent.scope.knows("models", agent.model)
    ):
        message = f"{code(agent.model)} is Claude Code's alias, and Copilot CLI sends it as it stands"
        yield Problem(agent.root["model"].one_or_many[0].span, message, "write a model's full id, or remove `model`")


@rule("editor-model-label", INFO)
def editor_model_label(agent: CopilotAgent) -> Iterator[Problem]:
    """`model` is a label from VS Code's picker, such as `Claude Opus 4.5 (copilot)`.

    Copilot CLI sends it to a custom provider as it stands. What GitHub's own service makes of it was not seen.
    """
    if " " in agent.model and not agent.is_for_another_reader:
        message = (
            f"{code(agent.model)} is an editor's label, and Copilot CLI sends it to a custom provider as it stands"
        )
        yield Problem(agent.root["model"].one_or_many[0].span, message, "write the model's id, if you use one")
