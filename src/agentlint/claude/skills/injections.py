"""The shell commands that a skill runs as it is invoked, and whether they may run unasked."""

import re
from bisect import bisect_right
from typing import NamedTuple

from agentlint import paths
from agentlint.claude import facts
from agentlint.claude.permissions import Call, Decision, PermissionState, listed
from agentlint.claude.settings.merged import merged_settings
from agentlint.claude.skills.skill import Skill
from agentlint.keeping import kept
from agentlint.source import Span

PROJECT = "/project"
"""Stands for the user's project in a filled-in command, so that no verdict depends on where the checkout lies."""
PLUGIN = f"{PROJECT}/.plugin"
ARGUMENT = "ARGUMENT"


class Injection(NamedTuple):
    span: Span
    command: str
    """As `filled_command` gives it."""


@kept
def injections(skill: Skill) -> list[Injection]:
    """Code fences and comments hide nothing, but a code span does."""
    markdown, found, done = skill.markdown, [], 0
    pattern = re.compile(r"(?<=```)!\s*+((?:[^`]++|`(?!``))*+)```|(?<!\S)!`([^`]++)`")
    for mark in skill.injection_marks:
        match = pattern.match(markdown.text, mark.start()) if mark.start() >= done else None
        if match and (match[1] or not _is_in_code_span(markdown.before(match.start()))):
            group, done = 2 if match[2] else 1, match.end()
            if command := match[group].strip():
                found.append(Injection(markdown.span(match, group), filled_command(skill, command)))
    return found


def _is_in_code_span(before: str) -> bool:
    """Whether one backtick is open. Claude Code does not take two for the start of a span."""
    return re.search(r"(?<![!`])`[^`]*+$", re.sub(r"`[^`]++`", " ", before)) is not None


def is_injected(skill: Skill, offset: int) -> bool:
    found = injections(skill)
    index = bisect_right(found, offset, key=lambda injection: injection.span.start)
    return index > 0 and offset < found[index - 1].span.end


def is_filled_in(skill: Skill, variable: str) -> bool:
    where = facts.load("skills")["variables"].get(variable)
    return where == "any" or (where == "skill" and not skill.is_command) or (where == "plugin" and bool(skill.plugin))


def fill(skill: Skill, text: str) -> str:
    """The text with Claude Code's variables filled in."""
    if "${" not in text:
        return text
    root = PLUGIN if skill.plugin else PROJECT
    values = {
        "CLAUDE_PROJECT_DIR": PROJECT,
        "CLAUDE_PLUGIN_ROOT": PLUGIN,
        "CLAUDE_SKILL_DIR": paths.join(root, paths.relative(skill.folder, skill.document.scope.root)),
    }

    def value(match: re.Match[str]) -> str:
        is_option = skill.plugin and match[1].startswith("user_config.")
        return values.get(match[1], ARGUMENT) if is_option or is_filled_in(skill, match[1]) else match[0]

    return re.sub(r"\$\{([\w.]++)\}", value, text)


def filled_command(skill: Skill, command: str) -> str:
    """With variables filled in, and ARGUMENT for each argument."""
    names = {"ARGUMENTS", *skill.argument_names}
    return re.sub(
        r"(?<!\\)\$(\w++)(\[\d+\])?",
        lambda match: ARGUMENT if match[1] in names or match[1].isdigit() else match[0],
        fill(skill, command),
    )


@kept
def _policy(skill: Skill) -> PermissionState | None:
    """The skill's rules and the project's. None where no command can ask, or a sandbox or another shell decides."""
    settings = merged_settings(skill.document.scope)
    own = [fill(skill, entry.text).replace("Bash()", "Bash") for entry in skill.allowed]
    is_powershell = str(skill.fields.get("shell")).lower() == "powershell"
    if settings.is_on("sandbox", "enabled") or ("Bash" in own and not settings.rules) or is_powershell:
        return None
    mode = settings.starting_mode().name
    mode = mode if mode in ("acceptEdits", "bypassPermissions") else "default"
    policy = PermissionState([*listed("allow", own), *settings.rules], PROJECT, mode=mode)
    return policy._replace(directories=[policy.absolute(folder) for folder in settings.added_directories()])


def decision(skill: Skill, command: str) -> Decision | None:
    """None where there is nothing to decide, or it cannot be told from the files."""
    from agentlint.claude.permissions.procedure import decide

    policy = _policy(skill)
    return decide(Call("Bash", command), policy) if policy and not command.startswith(ARGUMENT) else None
