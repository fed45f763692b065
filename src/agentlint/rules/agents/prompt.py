"""Placeholders in an agent's prompt."""

import re
from collections.abc import Iterator

from agentlint.finding import Problem, code
from agentlint.model.agent import Agent
from agentlint.rules import edits
from agentlint.rules.registry import WARNING, Group

rule = Group("agents")
_PATH_VARIABLES = ("CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR")


@rule("prompt-placeholder-literal", WARNING, fixable=True)
def prompt_placeholder_literal(agent: Agent) -> Iterator[Problem]:
    """A placeholder in an agent's prompt is never filled in.

    Only a plugin's agent gets `${CLAUDE_PLUGIN_ROOT}` and its like, and only with braces. `$ARGUMENTS` belongs to
    skills and commands. Code fences, where a prompt may just show a placeholder, are left alone.
    """
    if not agent.body or "$" not in agent.body.source.text:
        return
    if not agent.document.scope.is_collection and agent.find_in_prose("CLAUDE_P"):
        for name in _PATH_VARIABLES:
            if agent.plugin:
                for span in agent.find_in_prose(f"${name}/")[:1]:
                    fix = edits.respell(span, f"${name}", f"${{{name}}}", safe=True)
                    yield Problem(
                        span,
                        f"{code(f'${name}')} is filled in only with braces, so the agent gets it as written",
                        f"write `${{{name}}}`",
                        fix=fix,
                    )
            else:
                for span in agent.find_in_prose(f"${{{name}}}/")[:1]:
                    message = f"{code(span.text[:-1])} is filled in only in a plugin, so the agent gets it as written"
                    yield Problem(span, message, "write a path from the project's root")
    for span in agent.find_in_prose("$ARGUMENTS")[:1]:
        is_explained = re.search(r"(?i)`\$ARGUMENTS|placeholder|slash command", agent.body.text)
        if not is_explained:
            message = "agents take no arguments, so the agent gets `$ARGUMENTS` as written"
            yield Problem(span, message, "refer to the task that it is given")
