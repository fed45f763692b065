"""Whether an OpenCode agent loads, starts and gets its prompt."""

import re
from collections.abc import Iterator

from agentlint.agent_files import rules as shared
from agentlint.agent_files.vocabulary import READ_ONLY
from agentlint.finding import Label, Problem, code
from agentlint.opencode import kinds
from agentlint.opencode.agent import OpenCodeAgent
from agentlint.project.document import Document
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup, adopt
from agentlint.rules.violations import explain
from agentlint.schemas.validation import violations
from agentlint.syntax.node import Cause

rule = RuleGroup("agents")
adopt(__name__, *shared.OF_HEADERS, *shared.OF_FIELDS, shared.invalid_yaml)
adopt(__name__, shared.copied_claude_agent, shared.agent_not_discovered)

_BARE_PATH = r"(?!\{(?:file|env):)\{?(?:@|(?:file|path):(?://)?)?([^\s{}]+\.(?:md|txt|prompt)|\./[^\s{}]+)\}?"
_PROMPT_KEYS = ("prompt", "system", "instructions", "systemPrompt", "system_prompt")
_NOT_UNDER_AGENTS = {
    "permissions": "OpenCode does not start",
    "permission": "it limits nothing",
    "tools": "it limits nothing",
    "prompt": "the agent never gets this prompt",
    "disable": "the agent stays on",
}


@rule("file-becomes-agent", WARNING)
def file_becomes_agent(agent: OpenCodeAgent) -> Iterator[Problem]:
    """A file without frontmatter lies among OpenCode's agents.

    Each Markdown file there is an agent, a README too. Without a header it has every tool and no description.
    """
    document = agent.document
    if document.fault and document.fault.cause is Cause.NO_HEADER and len(agent.parts) == 1:
        message = (
            f"this file has no frontmatter, and OpenCode offers it as the agent {code(agent.name)} with every tool"
        )
        yield Problem(agent.anchor, message, "move it out of the folder, or give it a header with a `description`")


@rule("invalid-agent-map", ERROR, kinds=[kinds.CONFIG])
def invalid_agent_map(document: Document) -> Iterator[Problem]:
    """The agents in `opencode.json` do not stand in a map under `agent`.

    Anything but a map there keeps OpenCode from starting. `agents` is the next major version's key: under it,
    `prompt`, `tools` and `permission` are ignored, and `permissions` keeps this version from starting.
    """
    for violation in violations(document.root, "opencode-config#/$defs/outline"):
        yield explain(violation, kinds.CONFIG.loss)._replace(fix=None)
    plural = document.root["agents"]
    if plural.items:
        yield Problem(plural.key_span, "OpenCode ignores a list of `agents`", "write a map by name under `agent`")
    lost = (agent[key] for key in _NOT_UNDER_AGENTS for agent in plural.entries if agent[key])
    if field := next(lost, None):
        message = f"this version of OpenCode has no {code(field.key)} under `agents`, so {_NOT_UNDER_AGENTS[field.key]}"
        remedy = "put the agents under `agent`, with `prompt` and `permission`"
        yield Problem(field.key_span, message, remedy, [Label(plural.key_span, "the next version's key")])


@RuleGroup("frontmatter")("invalid-model", ERROR)
def invalid_model(agent: OpenCodeAgent) -> Iterator[Problem]:
    """`model` is not of the form `provider/model`.

    The agent is offered, and every spawn fails. `inherit` and `sonnet` have no meaning in OpenCode.
    """
    node = agent.root["model"]
    if node.text == agent.model and agent.lacks_provider and not (agent.is_leftover(node) or agent.is_disabled):
        message = f"{code(agent.model)} names no provider, so every spawn fails in OpenCode"
        yield Problem(node.span, message, "write `provider/model`, or remove `model` to inherit")


@rule("prompt-not-read", ERROR, fixable=True)
def prompt_not_read(agent: OpenCodeAgent) -> Iterator[Problem]:
    """An agent's `prompt` in `opencode.json` is a bare path.

    The path is sent as the prompt itself. Only `{file:PATH}` reads a file.
    """
    node = agent.root["prompt"]
    is_in_use = node.text and not (agent.is_markdown or agent.is_of_next_version or agent.is_disabled)
    if is_in_use and (path := re.fullmatch(_BARE_PATH, str(node.text).strip())):
        reference = f"{{file:{path[1]}}}"
        message = f"OpenCode sends {code(str(node.text))} as the prompt, and does not read the file"
        yield Problem(node.span, message, f"write {code(reference)}", fix=edits.set_value(node, reference))


@rule("unsupported-key", WARNING)
def unsupported_key(agent: OpenCodeAgent) -> Iterator[Problem]:
    """A key promises what OpenCode does not do: `readonly`, `permissionMode: plan`, or a prompt in a Markdown header.

    A Markdown file's body is its whole prompt, even when it is empty.
    """
    if agent.refusal or agent.is_disabled:
        return
    for field in agent.root.entries:
        if (field.key, field.value) in READ_ONLY and agent.tools["edit"]:
            message = f"OpenCode ignores {code(field.key)}, so this agent can change files"
            yield Problem(field.key_span, message, agent.how_to_limit)
        elif agent.is_markdown and field.key in _PROMPT_KEYS and field.text and field.text.strip() not in agent.prompt:
            message = f"OpenCode takes only the body for the prompt, so the agent never gets {code(field.key)}"
            yield Problem(field.key_span, message, "put the text below the frontmatter")


@rule("agent-file-not-found", ERROR)
def agent_file_not_found(agent: OpenCodeAgent) -> Iterator[Problem]:
    """An agent in `opencode.json` names a `{file:PATH}` that does not exist.

    OpenCode does not start. The path is taken from the folder that holds the configuration.
    """
    for node in () if agent.is_markdown else agent.root.strings:
        for match in re.finditer(r"\{file:([^{}]+)\}", str(node.text)):
            span = node.span_of(match[1], match.start(1))
            yield from shared.missing_file(agent, match[1], span, agent.loss)
