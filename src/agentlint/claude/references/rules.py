"""Calls in a prompt that fail when the model makes them as written."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from agentlint.claude import kinds
from agentlint.claude.definition import Definition
from agentlint.finding import Fix, Label, Problem, code
from agentlint.keeping import kept
from agentlint.rules.registry import WARNING, RuleGroup
from agentlint.source import Edit
from agentlint.syntax.markdown import Markdown

if TYPE_CHECKING:
    from agentlint.claude.references.calls import OrderedCall, Way
    from agentlint.claude.references.resolution import Reach

rule = RuleGroup("references")


def _may_call(definition: Definition) -> bool:
    document = definition.document
    if document.scope.is_collection or not definition.body:
        return False
    text = document.source.text
    return (
        "subagent_type" in text
        or "` skill" in text
        or ("@" in text and ("@agent-" in text or ' (agent)"' in text))
        or ("Skill" in text and re.search(r"Skill(\(|[`*]{0,2} tool)", text) is not None)
    )


@kept
def _calls(definition: Definition) -> "list[tuple[OrderedCall, Reach]]":
    from agentlint.claude.references.calls import calls_in

    if not definition.body or not (calls := calls_in(Markdown(definition.body))):
        return []
    from agentlint.claude.references.resolution import reach_of

    return [(call, reach) for call in calls if (reach := reach_of(definition.document.scope, call))]


def _misses(definition: Definition, way: "Way", consequence: str) -> Iterator[Problem]:
    wanted, other = ("skill", "an agent") if way == "skill" else ("agent", "a skill")
    for call, reach in _calls(definition):
        is_this_way = call.is_for_skill if way == "skill" else call.way == way
        if not is_this_way or not (miss := reach.miss(call)):
            continue
        message = f"no {wanted} is called {code(call.name)}, so {consequence}"
        if miss.meant:
            fix = Fix(f"write {code(miss.meant)}", tuple(Edit(span.start, span.end, miss.meant) for span in call.spans))
            yield Problem(call.spans[0], message, fix.title, fix=fix)
        elif miss.is_other_kind:
            tool = "Agent" if way == "skill" else "Skill"
            yield Problem(call.spans[0], message, f"it is {other}: call it with the {tool} tool")
        elif "::" in call.name:
            yield Problem(call.spans[0], message, "write `PLUGIN:NAME`, with one colon")
        else:
            yield Problem(call.spans[0], message, f"name one that exists, or add the {wanted}")


@rule("called-agent-not-found", WARNING, fixable=True, when=_may_call)
def called_agent_not_found(definition: Definition) -> Iterator[Problem]:
    """A prompt gives a `subagent_type` that no agent has.

    A plugin's agent is `PLUGIN:SUBFOLDER:NAME`, even to the plugin's own prompts, and a project's is its `name` alone.
    The failed call costs a turn, and the model then guesses. A name that may be in the user's own folder is left alone,
    except under `--user`.
    """
    return _misses(definition, "spawn", "this call fails")


@rule("called-skill-not-found", WARNING, fixable=True, when=_may_call)
def called_skill_not_found(definition: Definition) -> Iterator[Problem]:
    """A prompt gives the Skill tool a name that no skill or command has.

    The name must be exact. A plugin's needs its prefix, unless the file has that `name` in its header.
    """
    return _misses(definition, "skill", "this call fails")


@rule("mention-not-found", WARNING, fixable=True, kinds=[kinds.SKILL, kinds.COMMAND], when=_may_call)
def mention_not_found(definition: Definition) -> Iterator[Problem]:
    """An `@agent-` mention in a skill or a command names no agent.

    A mention orders the model to start the agent only if it has the whole name, in exact case.
    """
    return _misses(definition, "mention", "this mention is plain text")


@rule("called-skill-refused", WARNING, when=_may_call)
def called_skill_refused(definition: Definition) -> Iterator[Problem]:
    """A prompt tells the model to call a skill that has `disable-model-invocation`.

    Only a person can run such a skill, so the Skill tool refuses the call.
    """
    for call, reach in _calls(definition):
        skill = reach.skills.get(call.name.removeprefix("/")) if call.is_for_skill else None
        if skill and not skill.model_may_run and skill.document.real_path != definition.document.real_path:
            yield Problem(
                call.spans[0],
                f"only a person may run {code(call.name)}, so the Skill tool refuses this call",
                "ask the user to type it, or have the model read its file",
                [Label(skill.root["disable-model-invocation"].key_span, "set here")],
            )
