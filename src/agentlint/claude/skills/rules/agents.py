"""The agent in which a skill runs, and the skills with which an agent starts."""

from collections.abc import Iterator

from agentlint.claude.agents.agent import Agent, by_id
from agentlint.claude.session import references
from agentlint.claude.skills.rules.fields import misspelled
from agentlint.claude.skills.skill import Options, Skill
from agentlint.claude.tools import Entry, entries
from agentlint.finding import Fix, Label, Problem, code
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, Group
from agentlint.source import Edit

rule = Group("skills")


@rule("agent-without-fork", ERROR, fixable=True)
def agent_without_fork(options: Options) -> Iterator[Problem]:
    """A skill names an `agent` and has no `context: fork`.

    The key is ignored, and the skill runs in the main conversation with all of its tools.
    """
    skill = options.skill
    if not skill.fields.get("agent") or skill.fields.get("context") not in (None, "inline"):
        return
    if not any(meant == "context" for _, meant in skill.derive(misspelled)):
        key = skill.root["agent"].key_span
        fix = Fix("add `context: fork`", (Edit(key.start, key.start, f"context: fork{key.source.newline}"),))
        can_add = "context" not in skill.fields and key.source.line_at(key.start).start == key.start
        message = f"without `context: fork`, `agent` is ignored and this {skill.noun} runs in the main conversation"
        yield Problem(key, message, fix.title, fix=fix if can_add else None)


@rule("unknown-fork-agent", ERROR, fixable=True)
def unknown_fork_agent(options: Options) -> Iterator[Problem]:
    """A forked skill's `agent` nearly misses a built-in agent or one of its project or plugin.

    The skill then runs in `general-purpose`, which can write files. Letter case counts, and a plugin's own agent needs
    the plugin's prefix. Any other name may be in the user's own configuration, and is left alone.
    """
    skill = options.skill
    if skill.forks and (node := skill.root["agent"]).text and " #" not in node.value:
        scope, name = skill.document.scope, node.value.strip()
        meant = references.meant_agent(scope, name)
        is_own = skill.plugin and name.startswith(f"{skill.plugin.name}:") and name not in scope.derive(by_id)
        if meant or is_own:
            message = f"no agent is called {code(name)}, so this runs in `general-purpose`, which can write files"
            remedy = f"did you mean {code(meant)}?" if meant else "name one of the plugin's agents"
            yield Problem(node.span, message, remedy, fix=edits.set_value(node, meant) if meant else None)


def _bar(skill: Skill) -> tuple[str, str] | None:
    """The field that keeps a skill from being preloaded, and why."""
    if not skill.model_may_run:
        return "disable-model-invocation", "has `disable-model-invocation`"
    return ("paths", "is held back by its `paths`") if skill.waits_for_paths else None


def _preload_problem(agent: Agent, entry: Entry) -> Problem | None:
    scope, name, loss = agent.document.scope, entry.text, "so this agent starts without it"
    if skill := scope.derive(references.preloadable).get(name):
        if bar := _bar(skill):
            label = Label(skill.root[bar[0]].key_span, "set here")
            return Problem(entry.span, f"{code(name)} {bar[1]}, {loss}", "remove that from the skill", [label])
    elif "*" in name:
        return Problem(entry.span, f"`skills` takes no wildcard, so {code(name)} preloads nothing", "name each skill")
    elif meant := references.meant_skill(scope, name):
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
