"""The agent in which a skill runs."""

import re
from collections.abc import Iterator

from agentlint.claude.session.session import session_of
from agentlint.claude.skills.rules.fields import misspelled
from agentlint.claude.skills.skill import Skill
from agentlint.finding import Fix, Problem, code
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.source import Edit

rule = RuleGroup("skills")


def _is_unforked(skill: Skill) -> bool:
    is_inline = skill.fields.get("agent") and skill.fields.get("context") in (None, "inline")
    return bool(is_inline) and not any(meant == "context" for _, meant in misspelled(skill))


def _needs_main_conversation(skill: Skill) -> bool:
    """Whether it uses a tool that no subagent gets."""
    return any(tool in skill.document.source.text for tool in ("AskUserQuestion", "EnterPlanMode", "ExitPlanMode"))


def _would_fork(skill: Skill) -> bool:
    """Whether a fork is plainly the aim: the agent exists, the work suits it, and the body does not start it itself."""
    name, session = (skill.root["agent"].text or "").strip(), session_of(skill.document.scope)
    if name not in session.agent_ids and not session.meant_agent(name):
        return False
    own, body = name.rpartition(":")[2], skill.markdown.text[skill.markdown.start :]
    order = r"subagent_type|@agent-|\b(spawn|launch|delegate|invoke|start|use)\b"
    lines = (line for line in body.lower().split("\n") if own.lower() in line)
    starts_it = any(re.search(rf"({order}).{{0,60}}\b{re.escape(own.lower())}\b", line) for line in lines)
    return not starts_it and not _needs_main_conversation(skill)


def _ignored_agent(skill: Skill, remedy: str, fix: Fix | None = None) -> Problem:
    message = f"without `context: fork`, `agent` is ignored and this {skill.noun} runs in the main conversation"
    return Problem(skill.root["agent"].key_span, message, remedy, fix=fix)


@rule("agent-without-fork", ERROR, fixable=True, when=Skill.names_agent)
def agent_without_fork(skill: Skill) -> Iterator[Problem]:
    """A skill names an `agent` and has no `context: fork`.

    The key is ignored, and the skill runs in the main conversation with all of its tools.
    """
    if _is_unforked(skill) and _would_fork(skill):
        key = skill.root["agent"].key_span
        fix = Fix("add `context: fork`", (Edit(key.start, key.start, f"context: fork{key.source.newline}"),))
        can_add = "context" not in skill.fields and key.source.line_at(key.start).start == key.start
        yield _ignored_agent(skill, fix.title, fix if can_add else None)


@rule("skill-agent-ignored", WARNING, when=Skill.names_agent)
def skill_agent_ignored(skill: Skill) -> Iterator[Problem]:
    """A skill's `agent` is ignored, and a fork may not be what its author wants.

    The name is that of no agent here, the body starts the agent itself, or it asks the user, which a fork cannot do.
    """
    if _is_unforked(skill) and not _would_fork(skill):
        yield _ignored_agent(
            skill, "remove it, or add `context: fork` if that agent exists and can do all of the work alone"
        )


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
