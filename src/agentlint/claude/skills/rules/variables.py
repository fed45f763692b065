"""Claude Code's variables and a plugin's options in the body of a skill or a command."""

import re
from collections.abc import Iterator

from agentlint.claude import facts
from agentlint.claude.plugins.plugin import options
from agentlint.claude.skills.injections import is_filled_in, is_injected
from agentlint.claude.skills.skill import Skill
from agentlint.finding import Problem, code
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.spelling import slip_for

rule = RuleGroup("skills")


def unfilled(skill: Skill, written: str) -> tuple[str, str | None] | None:
    """Why one of Claude Code's variables stays as written, and what to write in its place if that is clear."""
    name = re.split(r"\W", written.lstrip("${"))[0]
    where = facts.load("skills")["variables"].get(name)
    if not where:
        is_near = name.startswith("CLAUDE_SKILL") and not skill.is_command
        return ("is no variable of Claude Code's", "${CLAUDE_SKILL_DIR}") if is_near else None
    if where == "plugin" and skill.may_be_a_plugins:
        return None
    if is_filled_in(skill, name):
        return None if written == f"${{{name}}}" else (f"is filled in only as `${{{name}}}`", f"${{{name}}}")
    if where == "skill":
        return "is filled in only in a skill, not in a command", None
    return "is filled in only in a plugin", None if skill.is_command or "DATA" in name else "${CLAUDE_SKILL_DIR}"


def _is_meant_here(skill: Skill, variable: re.Match[str]) -> bool:
    """Whether the body uses a variable. It may also talk about one, show a hook, or leave it to the shell."""
    markdown, at, files = skill.markdown, variable.start(), skill.document.scope.files
    path = re.compile(r"/[\w./-]{0,200}\w").match(markdown.text, variable.end())
    if not path or ":-" in variable[0] or "PROJECT" in variable[0]:
        return not markdown.is_code(at)
    is_there = files.entry(skill.folder + path[0]) or files.entry(skill.document.scope.root + path[0])
    return bool(is_there) or "SKILL" in variable[0] or not markdown.is_fenced(at)


@rule("skill-variable-literal", WARNING, fixable=True, when=Skill.has_placeholders)
def skill_variable_literal(skill: Skill) -> Iterator[Problem]:
    """A path in a body starts with a variable that is not filled in there.

    `${CLAUDE_PLUGIN_ROOT}` works only in a plugin, `${CLAUDE_SKILL_DIR}` not in a command, and all need their braces.
    Code that may be an example for a hook is left alone.
    """
    markdown = skill.markdown
    for match in skill.placeholders.get("variable", ()):
        flaw = unfilled(skill, match[0])
        if flaw and _is_meant_here(skill, match) and not is_injected(skill, match.start()):
            why, meant = flaw
            remedy = f"write {code(meant)}" if meant else "write a path from the project's root"
            fix = edits.respell(markdown.span(match), match[0], meant) if meant else None
            yield Problem(
                markdown.span(match), f"{code(match[0])} {why}, so the model gets it as written", remedy, fix=fix
            )
            return


@rule("option-not-filled-in", ERROR, when=Skill.has_placeholders)
def option_not_filled_in(skill: Skill) -> Iterator[Problem]:
    """A plugin's skill uses a `${user_config.KEY}` that is sensitive or not declared.

    A sensitive option is never put into text: the model gets a notice in its place. An undeclared one stays as written.
    """
    plugin = skill.plugin
    for match in skill.placeholders.get("option", ()):
        declared = options(plugin) if plugin else {}
        span, key = skill.markdown.span(match), match["option"]
        meant = slip_for(key, declared)
        if key in declared and declared[key]["sensitive"].value is True:
            message = f"{code(key)} is sensitive, so the model gets a notice in its place"
            yield Problem(span, message, "pass it to a server or a hook, which can use it without showing it")
        elif (
            key not in declared and not skill.may_be_a_plugins and (meant or not skill.markdown.is_code(match.start()))
        ):
            cause = f"`userConfig` declares no {code(key)}" if plugin else "only a plugin has options"
            remedy = f"did you mean {code(meant)}?" if meant else "declare it under `userConfig` in plugin.json"
            yield Problem(span, f"{cause}, so the model gets this as written", remedy)
