"""Advice on agents that work. These rules run only when selected."""

import re
from collections.abc import Iterator

from agentlint import schemas
from agentlint.claude.agents.agent import Agent
from agentlint.claude.tools import ALIASES, WRITING
from agentlint.finding import Problem, code, series
from agentlint.rules import edits
from agentlint.rules.registry import WARNING, hardening, style

_GENERIC_WORDS = {"agent", "ai", "assistant", "bot", "general", "helper", "my", "new", "sub", "tool", "util", "worker"}
_TRIGGER = r"(?i)\b(use[ds]?|when(ever)?|after|before|proactive(ly)?|invoke[ds]?|trigger(s|ed)?|if)\b"
_READ_ONLY = r"(?i)\b(review|audit|analy[sz]|inspect|explor|research)|read.only"
_CHANGES = r"(?i)\b(fix|writ|edit|creat|implement|updat|refactor|generat|appl[yi]|build)"
# The most turns that a kind of task is likely to need, by a word in the agent's name.
_TURNS = (
    (r"lint|check|format", "a quick check", 15),
    (r"review|analy|audit", "a review", 40),
    (r"", "even a large change", 100),
)


@style("agent-name-style", WARNING)
def agent_name_style(agent: Agent) -> Iterator[Problem]:
    """An agent's name is not lower case with hyphens, or is over 64 characters.

    It loads, but the documented form is easier to type and to match in hooks and rules.
    """
    if agent.field("name") and not (len(agent.name) <= 64 and re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", agent.name)):
        yield Problem(
            agent.root["name"].span,
            f"{code(agent.name)} is not a short lower-case name with hyphens",
            "write it like `code-reviewer`",
        )


@style("generic-agent-name", WARNING)
def generic_agent_name(agent: Agent) -> Iterator[Problem]:
    """An agent's name, such as `helper`, says nothing of its job."""
    if agent.field("name") and set(re.split(r"[-_ ]", agent.name.lower())) <= _GENERIC_WORDS:
        yield Problem(
            agent.root["name"].span, f"{code(agent.name)} does not say what the agent does", "name it after its job"
        )


@style("description-without-trigger", WARNING)
def description_without_trigger(agent: Agent) -> Iterator[Problem]:
    """An English description does not say when to use the agent.

    The model picks agents by their descriptions alone.
    """
    text = agent.root["description"].text
    if text and text.isascii() and not re.search(_TRIGGER, text):
        yield Problem(
            agent.root["description"].key_span,
            "the description does not say when to use this agent",
            "add a sentence that starts with `Use when`",
        )


@style("empty-prompt", WARNING)
def empty_prompt(agent: Agent) -> Iterator[Problem]:
    """An agent has nothing below its frontmatter, so it starts with no instructions."""
    if agent.root and agent.body and not agent.body.text.strip():
        yield Problem(agent.root.key_span, "this agent has no prompt", "write its instructions below the frontmatter")


@style("turn-limit-high", WARNING)
def turn_limit_high(agent: Agent) -> Iterator[Problem]:
    """`maxTurns` is above what the agent's kind of task needs.

    The bounds are 15 turns for a quick check, 40 for a review and 100 for anything else, judged by the agent's name.
    """
    task, most = next((task, most) for words, task, most in _TURNS if re.search(words, agent.name))
    if agent.max_turns and agent.max_turns > most:
        yield Problem(agent.root["maxTurns"].span, f"{task} seldom needs more than {most} turns", "lower the limit")


@style("background-without-limit", WARNING)
def background_without_limit(agent: Agent) -> Iterator[Problem]:
    """A background agent has no `maxTurns`, and nobody is watching to stop it."""
    if agent.field("background").value in (True, "true") and not agent.root["maxTurns"]:
        yield Problem(
            agent.root["background"].key_span, "this agent runs in the background with no turn limit", "add `maxTurns`"
        )


@style("reviewer-can-write", WARNING)
def reviewer_can_write(agent: Agent) -> Iterator[Problem]:
    """An agent that by its name and description only reads has tools that write."""
    purpose = f"{agent.name} {(agent.description or '')[:200]}"
    writing = sorted(WRITING.intersection(agent.tools.granted))
    if agent.root and writing and re.search(_READ_ONLY, purpose) and not re.search(_CHANGES, purpose):
        yield Problem(
            agent.root["tools"].key_span,
            f"this agent seems only to read, but gets {series(writing)}",
            "list only the tools that it needs",
        )


@style("former-tool-name", WARNING, fixable=True)
def former_tool_name(agent: Agent) -> Iterator[Problem]:
    """A tool is listed by a former name that still works, such as `Task` for `Agent`."""
    for entry in (*agent.tools.listed, *agent.tools.denied):
        if current := ALIASES.get(entry.name):
            fix = edits.respell(entry.span, entry.name, current, safe=True)
            yield Problem(
                entry.span, f"{code(entry.name)} is now called {code(current)}", f"write {code(current)}", fix=fix
            )


@style("undocumented-color", WARNING)
def undocumented_color(agent: Agent) -> Iterator[Problem]:
    """`color` is not one of the eight documented colours."""
    colours, node = schemas.load("agent")["properties"]["color"]["examples"], agent.root["color"]
    if node and node.value not in colours:
        yield Problem(
            node.span, "this is not one of Claude Code's documented colours", f"write {series(colours, 'or')}"
        )


@hardening("agent-inherits-all-tools", WARNING)
def agent_inherits_all_tools(agent: Agent) -> Iterator[Problem]:
    """An agent has no tool list.

    It gets Bash, Edit, Write and the tools of every MCP server, now and as the session gains more.
    """
    if agent.root and agent.tools.inherits:
        yield Problem(
            agent.root["tools"].key_span,
            "this agent gets every tool that is not denied",
            "list the tools that it needs under `tools`",
        )
