"""What differs between a subagent and the session's main agent."""

from collections.abc import Iterator

from agentlint.claude.agents.agent import Agent
from agentlint.claude.session.session import session_of
from agentlint.claude.tools import ToolEntry
from agentlint.finding import Problem, code, series
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup

rule = RuleGroup("agents")
_FOR_SUBAGENTS = ("maxTurns", "permissionMode", "effort", "skills")


def _spawn_lists(agent: Agent) -> list[ToolEntry]:
    return [each for each in agent.tools.listed if each.name in ("Agent", "Task") and each.pattern not in (None, "*")]


@rule("main-agent-only", WARNING)
def main_agent_only(agent: Agent) -> Iterator[Problem]:
    """An agent uses what works only for the session's main agent, and no setting makes it that.

    In a subagent, `Agent(a, b)` allows every agent, and `initialPrompt` is not sent. If you start the agent with
    `--agent`, suppress this finding.
    """
    remedy = "remove it, unless the agent is meant to lead a session, through `--agent` or the `agent` setting"
    if (lists := _spawn_lists(agent)) and not agent.is_main:
        yield Problem(lists[0].span, "this list binds only a main agent: as a subagent, it can start any agent", remedy)
    elif (prompt := agent.field("initialPrompt")).text and not agent.is_main:
        yield Problem(prompt.key_span, "`initialPrompt` is sent only to a main agent, never to a subagent", remedy)


@rule("subagent-only", WARNING)
def subagent_only(agent: Agent) -> Iterator[Problem]:
    """The session's main agent sets `maxTurns`, `permissionMode`, `effort` or `skills`.

    In print mode these apply only when it runs as a subagent. Interactive sessions have not been observed.
    """
    if agent.is_main and (lost := [node for key in _FOR_SUBAGENTS if (node := agent.field(key))]):
        message = f"as the main agent of a print-mode session, it runs without {series(code(n.key) for n in lost)}"
        yield Problem(lost[0].key_span, message, "use the settings or the command line for a main agent")


@rule("spawn-list-misspelled", ERROR, fixable=True, when=Agent.has_special_tool_entries)
def spawn_list_misspelled(agent: Agent) -> Iterator[Problem]:
    """A main agent's `Agent(a, b)` nearly misses an agent's name, or lacks its commas.

    Names are compared exactly, so the agent that was meant cannot be started.
    """
    scope = agent.document.scope
    for entry in _spawn_lists(agent) if agent.is_main else ():
        for name in map(str.strip, str(entry.pattern).split(",")):
            is_list = " " in name and session_of(scope).agent_ids.issuperset(name.split())
            if meant := ", ".join(name.split()) if is_list else session_of(scope).meant_agent(name):
                message = f"no agent is called {code(name)}, so this entry lets none start"
                fix = edits.respell(entry.span, name, meant)
                yield Problem(entry.span.find(name), message, f"did you mean {code(meant)}?", fix=fix)
