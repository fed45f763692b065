"""The keys of a skill's or a command's header, and values that Claude Code ignores."""

import re
from collections.abc import Iterator

from agentlint.claude import facts
from agentlint.claude.skills.skill import Skill, meant_field
from agentlint.claude.tools import Standing, entries, judge
from agentlint.finding import Problem, code
from agentlint.keeping import kept
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.rules.violations import explain
from agentlint.schemas.validation import Violation
from agentlint.spelling import respelling
from agentlint.syntax.node import Node

rule = RuleGroup("skills")
_LOSSES = {
    "allowed-tools": "nothing is approved",
    "context": "this runs in the main conversation",
    "description": "the first line of the body stands in",
    "disable-model-invocation": "the model may run this by itself",
    "disallowed-tools": "nothing is denied",
    "effort": "the session's level is used",
    "model": "the session's model is used",
}
_NARROWING = ("disable-model-invocation", "disallowed-tools")
_DEFAULTS = {"disable-model-invocation": "false", "user-invocable": "true"}


@kept
def misspelled(skill: Skill) -> list[tuple[Node, str]]:
    """Each ignored key with the absent field that it stands for."""
    found = [(skill.root[key], meant) for key in skill.fields if (meant := meant_field(key))]
    if type(skill.fields.get("metadata")) is dict:
        found += [(node, key) for key in (*_DEFAULTS, "allowed-tools") if (node := skill.root["metadata"][key])]
    return [
        (node, meant)
        for node, meant in found
        if meant not in skill.fields
        and not skill.document.scope.knows("keys", node.key)
        and (
            node.key != "tools" or any(judge(entry.name)[0] in (Standing.TOOL, Standing.MCP) for entry in entries(node))
        )
    ]


def _costs_behaviour(node: Node, meant: str) -> bool:
    is_default = str(node.value).lower() == _DEFAULTS.get(meant) or node.value in (None, "", [])
    return not is_default and meant not in facts.load("skills")["descriptive"]


def _misspelling(skill: Skill, node: Node, meant: str, consequence: str) -> Problem:
    if len(node.pointer) > 1:
        return Problem(node.key_span, f"nothing under `metadata` is read, so {consequence}", "move it to the top level")
    fix = edits.rename_key(node, meant, safe=meant in _NARROWING and respelling(node.key, [meant]) is not None)
    message = f"{skill.noun}s have no {code(node.key)} field, so {consequence}"
    return Problem(node.key_span, message, f"write {code(meant)}", fix=fix)


@rule("misspelled-skill-key", ERROR, fixable=True, when=misspelled)
def misspelled_skill_key(skill: Skill) -> Iterator[Problem]:
    """A key of a skill or command is a misspelling of a field, or its name in agents.

    Claude Code ignores keys that it does not know. With `disable_model_invocation`, the model may run a deployment by
    itself. Plain metadata such as `version` or `tags` is left alone.
    """
    for node, meant in misspelled(skill):
        if _costs_behaviour(node, meant):
            yield _misspelling(skill, node, meant, _LOSSES.get(meant, "it is ignored"))


def _is_harmless(skill: Skill, violation: Violation) -> bool:
    """Whether falling back to the default does what the value asks for, or another rule says what is lost."""
    key, value = violation.node.pointer[0], str(violation.node.value).lower()
    if key == "user-invocable":
        return value in ("n", "never")
    if key == "context":
        return "agent" not in skill.fields and not re.fullmatch(r"\W*(fork\w*|true|sub-?agent|isolated?|new)\W*", value)
    is_off = value in ("none", "n", "never", "default", "inherit", "auto", "")
    return is_off or key in ("arguments", "paths", "shell") or (key == "description" and bool(skill.plugin))


@rule("invalid-skill-option", ERROR, fixable=True)
def invalid_skill_option(skill: Skill) -> Iterator[Problem]:
    """A field of a skill or command has a value that Claude Code does not take.

    Only `true`, `yes`, `on` and `1` switch a flag on, and only the exact word `fork` forks. `user-invocable` with any
    other value, or with none, hides the command.
    """
    for violation in skill.violations:
        node, key = violation.node, str(violation.node.pointer[0])
        if " #" not in (node.text or "") and not _is_harmless(skill, violation):
            loss = "this cannot be typed as a command" if key == "user-invocable" else _LOSSES.get(key, "it is ignored")
            yield explain(violation, "it is dropped" if len(node.pointer) > 1 else loss)


@rule("skill-key-ignored", WARNING, fixable=True)
def skill_key_ignored(skill: Skill) -> Iterator[Problem]:
    """A key of a skill or command has no effect, though little is lost by that.

    `when-to-use` and `globs` are no fields. `paths` counts only in a project's skill, `background` only in a fork, and
    a project's command is named by its file alone.
    """
    for node, meant in misspelled(skill):
        is_moot = (meant == "paths" and (skill.plugin or skill.is_command)) or meant == "description"
        if not is_moot and not _costs_behaviour(node, meant):
            yield _misspelling(skill, node, meant, "it is ignored")
    for key, message, remedy in _out_of_place(skill):
        yield Problem(skill.root[key].key_span, message, remedy)


def _out_of_place(skill: Skill) -> Iterator[tuple[str, str, str]]:
    fields = skill.fields
    for key, remedy in facts.load("skills")["unsupported"].items():
        if key in fields:
            yield key, f"{skill.noun}s have no {code(key)} field, so it has no effect", remedy
    if fields.get("paths") and (skill.plugin or skill.is_command):
        yield "paths", f"`paths` holds back only a project's skill, so this {skill.noun} is always offered", "remove it"
    if fields.get("shell") and any(violation.node.key == "shell" for violation in skill.violations):
        yield "shell", "`shell` takes only `bash` or `powershell`, so bash is used", "write `bash`"
    if skill.is_on("background") and "context" not in fields:
        yield "background", "`background` applies only to a fork", "add `context: fork`"
    if skill.is_command and not skill.plugin and not skill.document.scope.is_collection:
        name = str(fields.get("name", "")).removeprefix("/")
        if re.fullmatch(r"[a-z][\w:-]*", name) and name not in (skill.name, skill.name.rpartition(":")[2]):
            yield "name", f"a project's command ignores `name`, so this is {code(f'/{skill.name}')}", "rename the file"
