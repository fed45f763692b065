"""Files that a body points the model to. Claude Code notices none that is missing."""

import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.claude import facts, launch
from agentlint.claude.skills.injections import is_filled_in, is_injected
from agentlint.claude.skills.skill import Skill
from agentlint.finding import Problem, code
from agentlint.project.files import FILE, FOLDER
from agentlint.rules import edits
from agentlint.rules.registry import WARNING, RuleGroup
from agentlint.source import Span

rule = RuleGroup("skills")
_FILE = r"[\w./-]{1,200}\.[A-Za-z]{1,5}+(?![\w/*{<$-]|\.\w)"
_MAKING = (
    r"""(?i)(\b(write|save|store|append|output|log)\b[^.;]{0,60} (to|into|as|in|at)|\bcreates?|[^-]>|--out\w*| -o)"""
    r"""[ =]*[`"']?\$\{\w+\}/$"""
)
"""The words before a path at which the model is to make a file."""
_RUN = (
    r"""(?m)(?:\b(?:bash|sh|python3?|node|bun|tsx|run) |^ {0,8}(?:[A-Z_]{1,40}=)?)["']?"""
    r"((?:~|\$HOME|\$\{HOME\})?[\w./-]{0,200}/skills/[\w./-]{1,200}\.(?:sh|py|[mc]?js|ts))(?![\w.])"
)
_DIRECTIONS = r"(?i)CLAUDE_(PLUGIN_ROOT|SKILL_DIR)|(plugin|skill)('s)?[ _-](root|dir|folder)|relative to|plugins/cache"
"""Words by which a body tells the model where its paths really start."""
_BUNDLES = ("scripts", "references")


def _anchored(skill: Skill) -> Iterator[tuple[Span, str]]:
    """Paths from a variable. In code, one from the plugin's root may belong to a plugin that the model is to write."""
    markdown = skill.markdown
    folders = {"CLAUDE_SKILL_DIR": skill.folder, "CLAUDE_PLUGIN_ROOT": skill.document.scope.root}
    for match in skill.placeholders.get("variable", ()):
        name, rest = match[0][2:-1], re.compile(f"/({_FILE})").match(markdown.text, match.end())
        is_example = name == "CLAUDE_PLUGIN_ROOT" and markdown.is_code(match.start())
        if rest and name in folders and is_filled_in(skill, name) and not is_example:
            yield markdown.span(rest, 1), paths.join(folders[name], rest[1])


def _may_be_the_users(skill: Skill, path: str) -> bool:
    """Whether a skill that runs in other people's projects may mean one of their files."""
    scope, known = skill.document.scope, facts.load("skills")
    if not skill.plugin and not scope.is_home:
        return False
    top, _, below = path.removeprefix("./").partition("/")
    if not below:
        return top in known["project_files"]
    return top not in ("..", *known["bundles"]) and top not in scope.files.entries(skill.folder)


def _relative(skill: Skill) -> Iterator[tuple[Span, str]]:
    """Links, and files of the skill's own folders that the model is told to use. The project's root may have them."""
    markdown, scope = skill.markdown, skill.document.scope
    links = markdown.search("]", rf"\]\((?![/.]{{3}}\)|/|www\.)({_FILE})(?:#[^\s)]{{0,100}})?\)")
    for bundle in _BUNDLES:
        if scope.files.entries(skill.folder).get(bundle) == FOLDER:
            links += re.compile(rf"({bundle}/(?<=[\s`]{bundle}/){_FILE})").finditer(markdown.text, markdown.start)
    for match in links:
        path = paths.join(skill.folder, match[1])
        is_there = scope.files.entry(path) or scope.files.entry(paths.join(scope.root, match[1]))
        if not is_there and not _may_be_the_users(skill, match[1]):
            is_told = re.search(r"(?i)\b(run|read|see|python3?|bash|node) `?$", markdown.before(match.start())[-12:])
            if not markdown.is_code(match.start()) if match[0][0] == "]" else is_told:
                yield markdown.span(match, 1), path


@rule("linked-file-missing", WARNING, when=Skill.has_neighbours)
def linked_file_missing(skill: Skill) -> Iterator[Problem]:
    """A skill links to a file, or names one of its scripts, that does not exist.

    The skill loads without complaint, and the model's attempt to read or run the file fails.
    """
    scope = skill.document.scope
    missing: dict[str, Span] = {}
    made = set()
    for span, path in (*_anchored(skill), *(() if skill.is_command else _relative(skill))):
        if re.search(_MAKING, skill.markdown.before(span.start)[-120:]):
            made.add(path)
        elif path not in missing and launch.is_missing(scope, path) and not is_injected(skill, span.start):
            missing[path] = span
    for path, span in missing.items():
        if path not in made:
            message = f"{code(span.text)} does not exist, so the model cannot use it"
            yield Problem(span, message, launch.remedy(scope, path))


def _own_script(skill: Skill, written: str) -> str | None:
    """How to name the script in the plugin's `skills/` that a path means.

    One that is named from the plugin's root, as `scripts/a.sh` is, may be a copy that a set-up put in the project.
    """
    scope = skill.document.scope
    path = paths.join(scope.root, written[written.rindex("/skills/") + 1 :])
    if written.startswith("..") or not paths.is_within(path, scope.root) or scope.files.kind(path) != FILE:
        return None
    if not skill.is_command and paths.is_within(path, skill.folder):
        return f"${{CLAUDE_SKILL_DIR}}/{paths.relative(path, skill.folder)}"
    return f"${{CLAUDE_PLUGIN_ROOT}}/{paths.relative(path, scope.root)}"


@rule("bundled-script-not-reached", WARNING, when=Skill.has_neighbours)
def bundled_script_not_reached(skill: Skill) -> Iterator[Problem]:
    """A plugin's skill or command runs one of the plugin's scripts by the path that it has in another kind of install.

    An installed plugin lies neither in the project nor in `~/.claude/skills`. The command fails, and the model has to
    search for the script.
    """
    markdown = skill.markdown
    if not skill.plugin or "/skills/" not in markdown.text:
        return
    for match in re.compile(_RUN).finditer(markdown.text, markdown.start):
        meant = _own_script(skill, match[1])
        if meant and markdown.is_code(match.start(1)) and not is_injected(skill, match.start(1)):
            if not re.search(_DIRECTIONS, markdown.text):
                message = "this script comes with the plugin and lies elsewhere, so the command fails"
                yield Problem(markdown.span(match, 1), message, f"write {code(meant, 200)}")
            return


@rule("mentioned-file-missing", WARNING, fixable=True, when=Skill.has_neighbours)
def mentioned_file_missing(skill: Skill) -> Iterator[Problem]:
    """An `@file` in a body names nothing in the project.

    The path counts from the project and not from the skill's folder. Nothing is attached, and no message says so.
    """
    scope, markdown = skill.document.scope, skill.markdown
    for match in markdown.search("@", rf"@(?<!\S@)({_FILE})"):
        path, span = paths.join(scope.root, match[1]), markdown.span(match)
        if (
            (scope.files.entry(path) and not skill.plugin)
            or match[1].startswith("/")
            or markdown.is_code(match.start())
        ):
            continue
        if not skill.is_command and scope.files.kind(paths.join(skill.folder, match[1])) == FILE:
            meant = f"@${{CLAUDE_SKILL_DIR}}/{match[1].removeprefix('./')}"
            message = (
                f"{code(match[0])} counts from the project and not from the skill's folder, so nothing is attached"
            )
            yield Problem(span, message, f"write {code(meant)}", fix=edits.respell(span, match[0], meant))
            return
        if not skill.plugin and ("/" in match[1] or match[1].endswith(".md")) and launch.is_missing(scope, path):
            yield Problem(span, f"{code(match[1])} does not exist, so nothing is attached", launch.remedy(scope, path))
            return
