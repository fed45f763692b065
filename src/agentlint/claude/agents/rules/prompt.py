"""What an agent's prompt counts on and does not get: placeholders and tools."""

import re
from collections.abc import Iterator

from agentlint.claude.agents.agent import Agent
from agentlint.claude.tools import ALIASES, MAIN_ONLY, TOOLS
from agentlint.finding import Problem, code
from agentlint.rules import edits
from agentlint.rules.registry import WARNING, RuleGroup
from agentlint.syntax.markdown import Markdown

rule = RuleGroup("agents")
_PATH_VARIABLE = "CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)"
_FOR_SKILLS = (("$", r"\$ARGUMENTS", "take no arguments"), ("!", r"(?<!\S)!`\w[^`\n]{0,300}`", "inject no commands"))


@rule("prompt-placeholder-literal", WARNING, fixable=True)
def prompt_placeholder_literal(agent: Agent) -> Iterator[Problem]:
    """A placeholder in an agent's prompt is never filled in.

    Only a plugin's agent gets `${CLAUDE_PLUGIN_ROOT}` and its like, and only with braces. `$ARGUMENTS` and injected
    commands belong to skills. Code fences, where a prompt may just show a placeholder, are left alone.
    """
    if not agent.body:
        return
    markdown = Markdown(agent.body)
    if not agent.document.scope.is_collection:
        yield from _path_variables(agent, markdown)
    for lead, pattern, what in _FOR_SKILLS:
        match = next((each for each in markdown.search(lead, pattern) if not markdown.is_code(each.start())), None)
        if match and not re.search(r"(?i)placeholder|slash command|inject", agent.body.text):
            message = f"agents {what}, so the agent gets {code(match[0])} as written"
            yield Problem(markdown.span(match), message, "say in words what the agent should use or run")


def _path_variables(agent: Agent, markdown: Markdown) -> Iterator[Problem]:
    found = markdown.search("$", rf"\$({_PATH_VARIABLE})(?=/)" if agent.plugin else rf"\$\{{({_PATH_VARIABLE})\}}(?=/)")
    if match := next((each for each in found if not markdown.is_fenced(each.start())), None):
        span, braced = markdown.span(match), f"${{{match[1]}}}"
        when = "with braces" if agent.plugin else "in a plugin"
        message = f"{code(match[0])} is filled in only {when}, so the agent gets it as written"
        if agent.plugin:
            yield Problem(span, message, f"write `{braced}`", fix=edits.respell(span, match[0], braced, safe=True))
        else:
            yield Problem(span, message, "write a path from the project's root")


def _lists_its_tools(agent: Agent) -> bool:
    tools = agent.tools
    return bool(tools.denied or not tools.inherits) and " tool" in agent.document.source.text


@rule("prompt-needs-missing-tool", WARNING, when=_lists_its_tools)
def prompt_needs_missing_tool(agent: Agent) -> Iterator[Problem]:
    """An agent's prompt tells it to use a tool that its lists leave out.

    The agent cannot follow that instruction, and carries on without saying so.
    """
    from agentlint.claude.references.calls import tools_ordered

    tools = agent.tools
    if not agent.body or not tools.can_start or (agent.root["tools"] and not tools.listed):
        return
    # A tool that is listed under a wrong name, or that no subagent gets, is another rule's.
    settled = {tools.judge(entry)[1] for entry in tools.listed} | MAIN_ONLY
    markdown = Markdown(agent.body)
    for span in tools_ordered(markdown):
        tool = ALIASES.get(span.text, span.text)
        if tool not in TOOLS or tool in settled or tools.covers(tool):
            continue
        around = markdown.before(span.start) + markdown.text[span.end : span.end + 200].partition("\n")[0]
        if tool == "Agent" and (agent.name in around or "assistant" in around.lower()):
            continue  # An example of how others start this agent.
        settled.add(tool)
        remedy = f"reword the prompt, or give the agent {code(tool)} if it should have it"
        yield Problem(span, f"the prompt asks for the {span.text} tool, which this agent does not get", remedy)
