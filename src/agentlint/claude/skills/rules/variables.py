"""Claude Code's variables and a plugin's options in the body of a skill or a command."""

import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.claude import facts
from agentlint.claude.plugins.plugin import options
from agentlint.claude.skills.injections import is_filled_in, is_injected
from agentlint.claude.skills.skill import Skill
from agentlint.finding import Fix, Problem, code
from agentlint.keeping import kept
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.source import Edit
from agentlint.spelling import slip_for

rule = RuleGroup("skills")


def _path_after(text: str) -> str:
    found = re.match(r"""["']?(/[\w./-]{0,200}\w)""", text)
    return found[1] if found else ""


def _anchor_of(skill: Skill, path: str) -> str | None:
    """What to write before a path such as `/scripts/a.sh` so that it leads to a file that is there."""
    root = skill.document.scope.root
    anchors = {} if skill.is_command else {"${CLAUDE_SKILL_DIR}": skill.folder}
    if skill.plugin:
        anchors["${CLAUDE_PLUGIN_ROOT}"] = root
    elif skill.has_neighbours():
        anchors |= {"${CLAUDE_PROJECT_DIR}/.claude": f"{root}/.claude", "${CLAUDE_PROJECT_DIR}": root}
    files = skill.document.scope.files
    return next(
        (anchor for anchor, folder in anchors.items() if path and files.entry(paths.join(folder, path[1:]))), None
    )


def unfilled(skill: Skill, written: str, following: str) -> tuple[str, str | None] | None:
    """Why a variable stays as written, and what to write in its place if the text that follows makes that clear."""
    name = re.split(r"\W", written.lstrip("${"))[0]
    where, path = facts.load("skills")["variables"].get(name), _path_after(following)
    if not where:
        is_near = name.startswith("CLAUDE_SKILL") and not skill.is_command
        names_own_folder = name.removeprefix("CLAUDE_").startswith(("SKILL", "PLUGIN")) and _anchor_of(skill, path)
        if is_near or (names_own_folder and name not in _explained_names(skill)):
            return "is no variable of Claude Code's", _anchor_of(skill, path) if path else "${CLAUDE_SKILL_DIR}"
        return None
    if where == "plugin" and skill.may_be_a_plugins:
        return None
    if is_filled_in(skill, name):
        plain = f"${{{name}}}"
        keeps_meaning = re.fullmatch(rf"\${name}|\$\{{{name}:?[-?].*", written)
        return None if written == plain else (f"is filled in only as `{plain}`", plain if keeps_meaning else None)
    why = "is filled in only in a skill, not in a command" if where == "skill" else "is filled in only in a plugin"
    return why, None if "DATA" in name else _anchor_of(skill, path)


def remedy_for(meant: str | None) -> str:
    return f"write {code(meant)}" if meant else "start the path with a variable that is filled in here, in plain braces"


@kept
def _explained_names(skill: Skill) -> set[str]:
    """The variables that the file sets or explains: they stand somewhere other than at the start of a path."""
    return set(re.findall(r"""\b[A-Z][A-Z_]++(?!\}?["']?/)""", skill.markdown.text))


def _is_meant_here(skill: Skill, variable: re.Match[str]) -> bool:
    """Whether the body uses a variable. It may also talk about one, show a hook, or leave a fallback to the shell."""
    markdown, at = skill.markdown, variable.start()
    inner = re.search(r":\+\$\{?\w+\}?(.*)\}", variable[0])
    path = _path_after(inner[1] if inner else _following(variable))
    # The shell starts in the user's project, so falling back on that finds no file of a plugin.
    falls_on_project = skill.plugin and re.search(r":-(\.?|\$PWD|\$\(pwd\))\}", variable[0])
    if not path or (":-" in variable[0] and not falls_on_project) or "PROJECT" in variable[0]:
        return not markdown.is_code(at)
    return bool(_anchor_of(skill, path)) or "SKILL" in variable[0] or not markdown.is_fenced(at)


def _following(variable: re.Match[str]) -> str:
    return variable.string[variable.end() : variable.end() + 210]


@rule("skill-variable-literal", WARNING, fixable=True, when=Skill.has_placeholders)
def skill_variable_literal(skill: Skill) -> Iterator[Problem]:
    """A path in a body starts with a variable that is not filled in there.

    `${CLAUDE_PLUGIN_ROOT}` works only in a plugin, `${CLAUDE_SKILL_DIR}` not in a command, and all need their braces.
    Nothing sets `$SKILL_DIR`. Code that may be an example for a hook is left alone.
    """
    markdown, found = skill.markdown, []
    for match in skill.placeholders.get("variable", ()):
        flaw = unfilled(skill, match[0], _following(match))
        if flaw and _is_meant_here(skill, match) and not is_injected(skill, match.start()):
            found.append((match, *flaw))
    for match, why, meant in found[:1]:
        changes = tuple(Edit(*each.span(), real) for each, _, real in found if real)
        message = f"{code(match[0])} {why}, so the model gets it as written"
        fix = Fix(remedy_for(meant), changes) if meant else None
        yield Problem(markdown.span(match), message, remedy_for(meant), fix=fix)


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
