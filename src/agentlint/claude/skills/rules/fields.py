"""The keys of a skill's or a command's header, and values that Claude Code ignores."""

import re
from collections.abc import Iterator

from agentlint.claude import facts
from agentlint.claude.permissions.grammar import parse
from agentlint.claude.permissions.remedies import needs_no_rule
from agentlint.claude.skills.skill import Skill, meant_field
from agentlint.claude.tools import Standing, ToolEntry, entries, judge
from agentlint.finding import Problem, Severity, code
from agentlint.keeping import kept
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, INFO, WARNING, RuleGroup
from agentlint.rules.violations import explain, violations_as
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
    "when_to_use": "the model never sees it",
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


def _asking(node: Node) -> list[ToolEntry]:
    """Of a list that was meant as `allowed-tools`, the entries for calls that ask."""
    return [entry for entry in entries(node) if entry.text != "Read" and not needs_no_rule(parse(entry.text))]


def _cost(node: Node, meant: str) -> Severity:
    """How much is lost with a key that stands for a field."""
    if str(node.value).lower() == _DEFAULTS.get(meant) or node.value in (None, "", []):
        return INFO
    if meant == "allowed-tools" and not _asking(node):
        return INFO
    if meant == "when_to_use" or (node.key == "tools" and not any(entry.pattern for entry in entries(node))):
        return WARNING
    return INFO if meant in facts.load("skills")["descriptive"] else ERROR


def has_misspelled_grants(skill: Skill) -> bool:
    return any(meant == "allowed-tools" and _asking(node) for node, meant in misspelled(skill))


def _misspellings(skill: Skill, cost: Severity) -> Iterator[Problem]:
    for node, meant in misspelled(skill):
        is_moot = (meant == "paths" and (skill.plugin or skill.is_command)) or meant == "description"
        if _cost(node, meant) is cost and not is_moot:
            yield _misspelling(
                skill, node, meant, "it is ignored" if cost is INFO else _LOSSES.get(meant, "it is ignored")
            )


def _misspelling(skill: Skill, node: Node, meant: str, consequence: str) -> Problem:
    is_needless = meant == "allowed-tools" and not _asking(node)
    if len(node.pointer) > 1:
        remedy = "remove it" if is_needless else "move it to the top level"
        return Problem(node.key_span, f"nothing under `metadata` is read, so {consequence}", remedy)
    lacking = f"{skill.noun}s have no {code(node.key)} field"
    if node.key == "tools" and any(not entry.pattern for entry in _asking(node)):
        # In an agent it is a limit. As `allowed-tools` it would be none, and would approve these tools whole.
        remedy = "take tools away with `disallowed-tools`; `allowed-tools` only approves calls, as `Bash(git status *)`"
        return Problem(node.key_span, f"{lacking}, so it neither limits nor approves any tool", remedy)
    message = f"{lacking}, so {consequence}"
    if is_needless:
        return Problem(node.key_span, message, "remove it: these tools need no approval")
    if meant == "paths":
        return Problem(node.key_span, message, "write `paths` only if it may be hidden until a matching file is read")
    if violations_as(node, (meant,), "skill"):
        return Problem(node.key_span, message, f"write {code(meant)}, with a value that this field takes")
    fix = edits.rename_key(node, meant, safe=meant in _NARROWING and respelling(node.key, [meant]) is not None)
    return Problem(node.key_span, message, f"write {code(meant)}", fix=fix)


@rule("misspelled-skill-key", ERROR, fixable=True, when=misspelled)
def misspelled_skill_key(skill: Skill) -> Iterator[Problem]:
    """A key of a skill or command is a misspelling of a field, or its name in agents.

    Claude Code ignores keys that it does not know. With `disable_model_invocation`, the model may run a deployment by
    itself. Plain metadata such as `version` or `tags` is left alone.
    """
    return _misspellings(skill, ERROR)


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


@rule("skill-option-lost", WARNING, fixable=True)
def skill_option_lost(skill: Skill) -> Iterator[Problem]:
    """A key of a skill or command promises a limit or a trigger, and has no effect.

    `tools`, `maxTurns` and `permissionMode` belong to agents. Text under `when-to-use` never reaches the model.
    """
    yield from _misspellings(skill, WARNING)
    for key, remedy in facts.load("skills")["unsupported"].items():
        if key in skill.fields:
            message = f"{skill.noun}s have no {code(key)} field, so it has no effect"
            yield Problem(skill.root[key].key_span, message, remedy)


@rule("skill-key-ignored", INFO, fixable=True)
def skill_key_ignored(skill: Skill) -> Iterator[Problem]:
    """A key of a skill or command has no effect, and nothing is lost by that.

    A misspelled key may ask for the default. `paths` counts only in a project's skill, `background` only in a fork, and
    a project's command is named by its file alone.
    """
    yield from _misspellings(skill, INFO)
    for key, message, remedy in _out_of_place(skill):
        yield Problem(skill.root[key].key_span, message, remedy)


def _out_of_place(skill: Skill) -> Iterator[tuple[str, str, str]]:
    fields = skill.fields
    if fields.get("paths") and (skill.plugin or skill.is_command):
        yield "paths", f"`paths` holds back only a project's skill, so this {skill.noun} is always offered", "remove it"
    if fields.get("shell") and any(violation.node.key == "shell" for violation in skill.violations):
        yield "shell", "`shell` takes only `bash` or `powershell`, so bash is used", "write `bash`"
    if skill.is_on("background") and "context" not in fields:
        yield "background", "`background` applies only to a fork", "remove it"
    if skill.is_command and not skill.plugin and not skill.document.scope.is_collection:
        name = str(fields.get("name", "")).removeprefix("/")
        if re.fullmatch(r"[a-z][\w:-]*", name) and name not in (skill.name, skill.name.rpartition(":")[2]):
            yield (
                "name",
                f"a project's command ignores `name`, so this is {code(f'/{skill.name}')}",
                "remove it, or rename the file",
            )
