"""The skills with which an agent starts."""

from collections.abc import Iterator

from agentlint.claude.agents.agent import Agent
from agentlint.claude.session.session import session_of
from agentlint.claude.skills.skill import Skill
from agentlint.claude.tools import ToolEntry, entries
from agentlint.finding import Label, Problem, code
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, RuleGroup

rule = RuleGroup("skills")


def _obstacle(skill: Skill) -> tuple[str, str] | None:
    """The field that keeps a skill from being preloaded, and why."""
    if not skill.model_may_run:
        return "disable-model-invocation", "has `disable-model-invocation`"
    return ("paths", "is held back by its `paths`") if skill.waits_for_paths else None


def _preload_problem(agent: Agent, entry: ToolEntry) -> Problem | None:
    scope, name, loss = agent.document.scope, entry.text, "so this agent starts without it"
    if skill := session_of(scope).preloadable.get(name):
        if obstacle := _obstacle(skill):
            field, why = obstacle
            label = Label(skill.root[field].key_span, "set here")
            remedy = "take it off this list, and have the prompt read the skill's file"
            return Problem(entry.span, f"{code(name)} {why}, {loss}", remedy, [label])
    elif "*" in name:
        return Problem(entry.span, f"`skills` takes no wildcard, so {code(name)} preloads nothing", "name each skill")
    elif meant := session_of(scope).meant_skill(name):
        fix = edits.respell(entry.span, name, meant)
        return Problem(entry.span, f"no skill is called {code(name)}, {loss}", f"did you mean {code(meant)}?", fix=fix)
    elif "/" in name:
        return Problem(entry.span, f"{code(name)} is not a skill's name, {loss}", "write the name of its folder alone")
    return None


@rule("skill-not-preloaded", ERROR, fixable=True)
def skill_not_preloaded(agent: Agent) -> Iterator[Problem]:
    """An entry of an agent's `skills` is skipped.

    It nearly misses a skill's name, is a path or has a slash, or the skill has `disable-model-invocation` or `paths`.
    Only the debug log says so. Any other name may be in the user's own configuration, and is left alone.
    """
    for entry in entries(agent.field("skills")) if agent.root["skills"] else ():
        if entry.text.startswith("#"):
            return
        if problem := _preload_problem(agent, entry):
            yield problem
