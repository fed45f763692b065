"""Shell commands in a body that abort the skill, or that never run."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from agentlint import paths
from agentlint.claude import downloads, facts, launch
from agentlint.claude.skills.injections import ARGUMENT, PLUGIN, PROJECT, decision, filled_command, injections
from agentlint.claude.skills.rules.fields import has_misspelled_grants
from agentlint.claude.skills.rules.tools import has_dead_grant
from agentlint.claude.skills.rules.variables import remedy_for, unfilled
from agentlint.claude.skills.skill import Skill
from agentlint.finding import Fix, Problem, code
from agentlint.keeping import kept
from agentlint.project.files import FILE
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.source import Edit

rule = RuleGroup("skills")


class _Abort(Enum):
    FAILS = auto()
    MAY_FAIL = auto()
    NOT_APPROVED = auto()


class _Role(Enum):
    PROGRAM = auto()
    SCRIPT = auto()
    INPUT = auto()


def _needed_file(line: str) -> tuple[str, _Role] | None:
    """The file without which the first command fails, if the whole line then does."""
    program = line.split(maxsplit=1)[0]
    if "/" not in program and not launch.is_launcher(program) and program not in facts.load("skills")["readers"]:
        return None
    from agentlint.syntax.shell import Script

    commands = Script(line).commands
    is_chain = all(one.after == "&&" for one in commands[:-1]) and not any(
        "if_statement" in one.within for one in commands
    )
    if not commands or not is_chain or any(word.is_glob for word in commands[0].words):
        return None
    words = [word.value for word in commands[0].words]
    if (index := launch.script_at(words)) is not None:
        return words[index], _Role.SCRIPT if index else _Role.PROGRAM
    is_read = len(words) > 1 and words[0] in facts.load("skills")["readers"] and re.search(r"[./]\w", words[-1])
    return (words[-1], _Role.INPUT) if is_read else None


def _meant_anchor(skill: Skill, relative: str, role: _Role) -> str | None:
    """The variable that leads to a bundled file which is named as if it were the project's."""
    files = skill.document.scope.files
    if not skill.is_command and files.kind(paths.join(skill.folder, relative)) == FILE:
        return "${CLAUDE_SKILL_DIR}"
    # That a plugin has a README.md is no sign that the project's was not meant.
    is_plugins = (
        skill.plugin and role is not _Role.INPUT and files.kind(paths.join(skill.plugin.root, relative)) == FILE
    )
    return "${CLAUDE_PLUGIN_ROOT}" if is_plugins else None


def _failure(skill: Skill, written: str, role: _Role) -> tuple[_Abort, str, str] | None:
    """Why a command cannot use its file, and the remedy."""
    scope, variable = skill.document.scope, re.match(r"\$(\{CLAUDE_\w+\}|CLAUDE_(SKILL|PLUGIN)\w+)", written)
    if variable and (flaw := unfilled(skill, variable[0], written[variable.end() :])):
        return _Abort.FAILS, f"{code(variable[0])} {flaw[0]}", remedy_for(flaw[1])
    relative = written.removeprefix(f"{PLUGIN if skill.plugin else PROJECT}/")
    if re.search(rf"^/|[$~{{<]|{ARGUMENT}", relative):
        return None
    path, is_bare = paths.join(scope.root, relative), relative == written
    if is_bare and (skill.plugin or not scope.files.entry(path)) and (anchor := _meant_anchor(skill, relative, role)):
        whole = f"{anchor}/{relative.removeprefix('./')}"
        return _Abort.FAILS, f"the command starts in the project, where {code(relative)} is not", f"write {code(whole)}"
    if is_bare and skill.plugin:
        return None
    if launch.is_missing(scope, path):
        is_shipped = role is not _Role.INPUT or skill.plugin or paths.is_within(path, skill.folder)
        kind = _Abort.FAILS if is_shipped else _Abort.MAY_FAIL
        return kind, f"{code(relative)} does not exist", launch.remedy(scope, path)
    if role is _Role.PROGRAM and launch.lacks_run_bit(scope, path):
        return _Abort.FAILS, f"{code(relative)} is not executable", "run `chmod +x` on it and commit that"
    return None


def _ordinary_failure(line: str) -> tuple[_Abort, str, str] | None:
    """A lone command that asks whether something is there, and answers no by failing."""
    for pattern, when in facts.load("skills")["failing"].items() if not re.search(r"[|;\n]", line) else ():
        if re.match(pattern, line):
            return _Abort.MAY_FAIL, f"this command fails {when}", "end it with `|| true`"
    return None


def _has_lost_grants(skill: Skill) -> bool:
    """Whether another rule already says why `allowed-tools` does not do its work."""
    is_invalid = any(violation.node.key == "allowed-tools" for violation in skill.violations)
    is_in_body = "\nallowed-tools:" in skill.markdown.text and "allowed-tools" not in skill.fields
    return is_invalid or is_in_body or has_misspelled_grants(skill) or has_dead_grant(skill)


def _refusal(skill: Skill, command: str) -> tuple[_Abort, str, str] | None:
    answer = decision(skill, command)
    if not answer or answer.effect == "allow":
        return None
    reason = answer.reason.replace(PLUGIN, "${CLAUDE_PLUGIN_ROOT}").replace(f"{PROJECT}/", "")
    if answer.entry:
        remedy = f"change the command: {answer.entry} wins over `allowed-tools`"
    elif reason.startswith("no allow rule"):
        remedy = "approve each part in `allowed-tools`, or approve a script that does the work"
    else:
        remedy = "move the command into a script, and approve that in `allowed-tools`"
    return _Abort.NOT_APPROVED, re.sub(rf"{ARGUMENT}(?!S)", "…", reason), remedy


@kept
def _aborts(skill: Skill) -> dict[_Abort, Problem]:
    """The first command of each kind that ends the invocation."""
    found: dict[_Abort, Problem] = {}
    is_explained = _has_lost_grants(skill)
    for span, command in injections(skill):
        needed = _needed_file(command)
        cause = needed and _failure(skill, *needed)
        if not (cause or is_explained or _Abort.NOT_APPROVED in found):
            cause = _refusal(skill, command)
        cause = cause or (_ordinary_failure(command) if skill.plugin else None)
        if cause and cause[0] not in found:
            remedy = cause[2]
            if skill.markdown.is_fenced(span.start) and skill.markdown.text.endswith("!`", 0, span.start):
                remedy = (
                    f"if it is an example, put a backslash before the `!`, as a fence does not stop it; else {remedy}"
                )
            found[cause[0]] = Problem(
                span, f"{cause[1]}, so this {skill.noun} aborts before the model is called", remedy
            )
    return found


def _abort(skill: Skill, kind: _Abort) -> Iterator[Problem]:
    if not skill.document.scope.is_collection and injections(skill) and kind in _aborts(skill):
        yield _aborts(skill)[kind]


@rule("injected-command-fails", ERROR, when=Skill.has_injection_marks)
def injected_command_fails(skill: Skill) -> Iterator[Problem]:
    """An injected command runs or reads a file that is not there.

    Its failure aborts the whole skill. Commands start in the project and not in the skill's folder, so a bundled file
    needs `${CLAUDE_SKILL_DIR}`. A command that may fail can end in `|| true`.
    """
    return _abort(skill, _Abort.FAILS)


@rule("injected-input-missing", WARNING, when=Skill.has_injection_marks)
def injected_input_missing(skill: Skill) -> Iterator[Problem]:
    """An injected command reads a file that the project does not have, or asks for something that a user may lack.

    Until something creates the file, the skill aborts. So does a plugin's for whoever lacks the program that `which`
    looks for, a key of `git config`, or `origin/HEAD`. A command that may fail can end in `|| true`.
    """
    return _abort(skill, _Abort.MAY_FAIL)


@rule("injected-command-not-approved", WARNING, when=Skill.has_injection_marks)
def injected_command_not_approved(skill: Skill) -> Iterator[Problem]:
    """Part of an injected command is neither read-only nor approved by `allowed-tools` or the project's settings.

    Nobody is asked: in the default and `acceptEdits` modes the invocation just ends, unless the user's own settings
    allow the command. An example in a code fence or an HTML comment is run like any other.
    """
    return _abort(skill, _Abort.NOT_APPROVED)


@RuleGroup("security")("injected-command-runs-download", WARNING, when=Skill.has_injection_marks)
def injected_command_runs_download(skill: Skill) -> Iterator[Problem]:
    """An injected command pipes a download into a shell.

    It runs as the skill is invoked, before anyone sees it. Whoever controls that address runs code on the machine of
    everyone whose rules approve the command.
    """
    for span, command in injections(skill):
        if downloads.downloads_run(command):
            yield Problem(span, f"this {skill.noun} runs whatever the download holds, with no prompt", downloads.REMEDY)


@rule("injection-not-run", WARNING, fixable=True, when=Skill.has_injection_marks)
def injection_not_run(skill: Skill) -> Iterator[Problem]:
    """A shell command is written almost as an injection, and reaches the model as text.

    The `!` must follow a space or start a line, and the opening backtick must follow it at once.
    """
    markdown = skill.markdown
    for mark in skill.injection_marks:
        at, text = mark.start(), markdown.text
        attempt = re.compile(r"!( ?`)?(([\w]++)(?: [^`\n]{0,300})?)(`|\r?$)", re.M).match(text, at)
        if not attempt or attempt[3] not in facts.load("skills")["injected"]:
            continue
        before, fix = markdown.before(at), None
        if not attempt[1] and re.search(r"(^[\s>*-]*|:\** +)`$", before):
            if not before[-2:-1].strip():
                fix = Fix("put the `!` before the backtick", (Edit(at - 1, at + 1, "!`"),))
        elif markdown.is_code(at) or (attempt[1] == "`" and not before[-1:].strip()) or before[-1:].isalnum():
            continue
        if not markdown.is_fenced(at) and "xample" not in before:
            message = f"{code(attempt[2])} is not run, so the model gets the command and not its output"
            remedy = "write a space, `!`, then the command in backticks"
            if _refusal(skill, filled_command(skill, attempt[2])):
                remedy, fix = f"approve it in `allowed-tools`, or the {skill.noun} would abort; then {remedy}", None
            yield Problem(markdown.span(attempt), message, remedy, fix=fix)
            return
