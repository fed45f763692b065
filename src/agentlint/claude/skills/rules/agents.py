"""The agent in which a skill runs."""

from collections.abc import Iterator

from agentlint.claude.session.session import session_of
from agentlint.claude.skills.rules.fields import misspelled
from agentlint.claude.skills.skill import Skill
from agentlint.finding import Fix, Problem, code
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, RuleGroup
from agentlint.source import Edit

rule = RuleGroup("skills")


@rule("agent-without-fork", ERROR, fixable=True, when=Skill.names_agent)
def agent_without_fork(skill: Skill) -> Iterator[Problem]:
    """A skill names an `agent` and has no `context: fork`.

    The key is ignored, and the skill runs in the main conversation with all of its tools.
    """
    if not skill.fields.get("agent") or skill.fields.get("context") not in (None, "inline"):
        return
    if not any(meant == "context" for _, meant in misspelled(skill)):
        key = skill.root["agent"].key_span
        fix = Fix("add `context: fork`", (Edit(key.start, key.start, f"context: fork{key.source.newline}"),))
        can_add = "context" not in skill.fields and key.source.line_at(key.start).start == key.start
        message = f"without `context: fork`, `agent` is ignored and this {skill.noun} runs in the main conversation"
        yield Problem(key, message, fix.title, fix=fix if can_add else None)


@rule("unknown-fork-agent", ERROR, fixable=True, when=Skill.names_agent)
def unknown_fork_agent(skill: Skill) -> Iterator[Problem]:
    """A forked skill's `agent` nearly misses a built-in agent or one of its project or plugin.

    The skill then runs in `general-purpose`, which can write files. Letter case counts, and a plugin's own agent needs
    the plugin's prefix. Any other name may be in the user's own configuration, and is left alone.
    """
    if skill.forks and (node := skill.root["agent"]).text and " #" not in node.value:
        scope, name = skill.document.scope, node.value.strip()
        meant = session_of(scope).meant_agent(name)
        is_own = skill.plugin and name.startswith(f"{skill.plugin.name}:") and name not in session_of(scope).agents
        if meant or is_own:
            message = f"no agent is called {code(name)}, so this runs in `general-purpose`, which can write files"
            remedy = f"did you mean {code(meant)}?" if meant else "name one of the plugin's agents"
            yield Problem(node.span, message, remedy, fix=edits.set_value(node, meant) if meant else None)
