"""Gemini CLI's agents: what their schema cannot say."""

import re
from collections.abc import Iterator

from agentlint.agent_files import rules as shared
from agentlint.agent_files.vocabulary import is_claude_alias, work_of
from agentlint.finding import Label, Problem, code
from agentlint.gemini.agent import BUILT_INS, GIVEN, MODEL_ALIASES, WITHHELD, GeminiAgent, agents_in
from agentlint.project.document import Stray
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup, adopt
from agentlint.spelling import near_miss

subjects = agents_in
rule = RuleGroup("agents")
adopt(__name__, *shared.OF_HEADERS, *shared.OF_FIELDS, shared.invalid_yaml, shared.no_frontmatter)
adopt(__name__, shared.copied_claude_agent, shared.missing_description, shared.invalid_agent_name)
adopt(__name__, shared.agent_not_discovered, shared.duplicate_agent_name)


@RuleGroup("layout")("file-not-read", WARNING)
def file_not_read(stray: Stray) -> Iterator[Problem]:
    """A whole agent lies in a file whose name starts with `_`, which Gemini CLI skips.

    A name that says so, such as `_template.md` or `_draft-review.md`, is left alone.
    """
    if stray.meant == "skipped agent" and not shared.is_excused(stray):
        yield Problem(stray.source.first_line, f"{stray.why}, so this agent will not load", stray.remedy)


@rule("unknown-tool", ERROR, fixable=True)
def unknown_tool(agent: GeminiAgent) -> Iterator[Problem]:
    """An entry of `tools` is none of Gemini CLI's tools.

    One such entry loses the whole agent. A tool takes no pattern, and a server's tool is `mcp_SERVER_TOOL`.
    """
    for tool in agent.refused_tools:
        if agent.is_leftover(tool.node):
            continue
        name, fix = tool.name, None
        if "(" in name:
            remedy = "a list takes no patterns: leave the tool out, or name it whole and limit it in a policy file"
        elif "__" in name:
            remedy = f"write {code('mcp_' + name.removeprefix('mcp__').replace('__', '_'))}"
        elif meant := near_miss(name, GIVEN) or next(iter(agent.tools_for.get(work_of(name) or "", ())), None):
            remedy, fix = f"did you mean {code(meant)}?", edits.set_value(tool.node, meant)
        else:
            remedy = "remove it; a server's tool is written `mcp_SERVER_TOOL`"
        yield Problem(tool.span, f"{code(name)} is not a tool, so {agent.loss}", remedy, fix=fix)


@rule("tool-withheld", WARNING)
def tool_withheld(agent: GeminiAgent) -> Iterator[Problem]:
    """`tools` lists a tool that Gemini CLI accepts and gives to no agent, such as `ask_user`."""
    for tool in agent.listed:
        is_covered = tool.name == "read_many_files" and agent.tools["read_file"]
        if tool.name in WITHHELD and not is_covered:
            remedy = "write `read_file`" if tool.name == "read_many_files" else "remove it"
            yield Problem(tool.span, f"Gemini CLI does not give {code(tool.name)} to an agent", remedy)


@rule("built-in-name-taken", ERROR)
def built_in_name_taken(agent: GeminiAgent) -> Iterator[Problem]:
    """An agent has the name of a built-in one, such as `generalist`.

    The built-in agent wins, and this file is not used.
    """
    if (name := agent.root["name"]).text in BUILT_INS:
        yield Problem(name.span, f"{code(agent.name)} is a built-in agent, so {agent.loss}", "choose another name")


@rule("agent-cannot-start", ERROR)
def agent_cannot_start(agent: GeminiAgent) -> Iterator[Problem]:
    """An agent's prompt is empty, or holds a `${WORD}` that Gemini CLI cannot fill in.

    The agent is offered, and every spawn fails. The prompt is a template that knows `query`, `today`, `cliVersion` and
    `activeModel`. Neither a code fence nor a backslash protects another word.
    """
    if agent.unfilled:
        first, *others = agent.unfilled
        message = f"Gemini CLI takes {code(first.text)} for a placeholder and has no value, so every spawn fails"
        word = first.text[2:-1]
        remedy = f"write `${word}` or `${{ {word} }}`"
        yield Problem(first, message, remedy, [Label(other, "and this") for other in others[:5]])
    elif not (agent.refusal or agent.prompt or agent.is_remote):
        message = "this agent has no prompt, so every spawn fails in Gemini CLI"
        yield Problem(agent.anchor, message, "write its instructions below the frontmatter")


@RuleGroup("frontmatter")("invalid-model", ERROR)
def invalid_model(agent: GeminiAgent) -> Iterator[Problem]:
    """`model` is a misspelled alias, a display name or another maker's model.

    Gemini CLI sends it to the Gemini API as it stands.
    """
    node, model = agent.root["model"], agent.model
    if model in MODEL_ALIASES or agent.is_leftover(node) or agent.scope.knows("models", model):
        return
    meant = near_miss(model, MODEL_ALIASES)
    if meant or is_claude_alias(model) or re.search(r"\s|^(claude|gpt|o\d|anthropic/|openai/|google/|default$)", model):
        remedy = f"did you mean {code(meant)}?" if meant else "write `inherit`, `pro`, `flash` or a model's full id"
        yield Problem(node.span, f"{code(model)} is no Gemini model, and Gemini CLI sends it as it stands", remedy)


@rule("agent-setting-ignored", WARNING)
def agent_setting_ignored(agent: GeminiAgent) -> Iterator[Problem]:
    """An agent sets `temperature`, which Gemini CLI accepts and does not send."""
    node = agent.root["temperature"]
    if node and node.value != 1 and not agent.refusal:
        yield Problem(node.key_span, "Gemini CLI ignores an agent's `temperature`, and sends 1", "remove it")
