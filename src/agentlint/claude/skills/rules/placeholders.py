"""Arguments in the body of a skill or a command."""

import re
from collections.abc import Iterator

from agentlint.claude.skills.injections import is_injected
from agentlint.claude.skills.positions import is_typed, may_be_given, positions, takes_sentence
from agentlint.claude.skills.skill import Skill
from agentlint.finding import Fix, Problem, code
from agentlint.keeping import kept
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, INFO, WARNING, RuleGroup
from agentlint.source import Edit

rule = RuleGroup("skills")


@rule("arguments-count-from-zero", WARNING, fixable=True, when=Skill.has_placeholders)
def arguments_count_from_zero(skill: Skill) -> Iterator[Problem]:
    """A body uses `$1` and no `$0`.

    Positions count from 0, so `$1` is the second argument. With one argument, `$1` stays as written.
    """
    if "arguments" in skill.fields or not any(match[0] == "$1" for match in skill.placeholders.get("position", ())):
        return
    meant, _, unsure = positions(skill)
    indexed = [match[0] for match in skill.placeholders.get("arguments", ()) if "[" in match[0]]
    first = next((match for match in meant if match[0] == "$1"), None)
    if not first or "$ARGUMENTS[0]" in indexed or any(match[0] == "$0" for match in meant):
        return
    in_prose = {match[0] for match in meant if not skill.markdown.is_code(match.start())}
    if "argument-hint" in skill.fields or (in_prose and (is_typed(skill) or in_prose >= {"$1", "$2"})):
        remedy, shifted = "start at `$0`", [str(int(match["position"]) - 1) for match in meant]
        if set(shifted) == {"0"} and takes_sentence(skill) and "arguments" not in skill.placeholders:
            remedy, shifted = "write `$ARGUMENTS`, as `$0` is only the first word", ["ARGUMENTS"] * len(meant)
        changes = tuple(Edit(*match.span("position"), text) for match, text in zip(meant, shifted, strict=True))
        fix = None if unsure or indexed or _has_braced_positions(skill) else Fix(remedy, changes)
        message = "positions count from 0, so `$1` is the second argument and the first is never used"
        yield Problem(skill.markdown.span(first), message, remedy, fix=fix)


@rule("dollar-becomes-argument", WARNING, fixable=True, when=Skill.has_placeholders)
def dollar_becomes_argument(skill: Skill) -> Iterator[Problem]:
    """A price or a script's `$1` stands in a body that takes so many arguments.

    Claude Code replaces `$N` everywhere, in code fences too. `$1.00`, `\\$1` and a plain `awk '{print $1}'` are safe.
    """
    if "position" not in skill.placeholders:
        return
    meant, others, unsure = positions(skill)
    # Beside `$ARGUMENTS` alone, a `$1` is wrong as a script's parameter, as a price and as the first argument.
    doubtful = unsure if "arguments" in skill.placeholders and not meant else []
    given = {digit for digit in {match["position"] for match in others + doubtful} if may_be_given(skill, int(digit))}
    if match := next((match for match in others + doubtful if match["position"] in given), None):
        remedy, fix = f"write `\\{match[0]}`", None
        if match not in others:
            remedy += " if it is no placeholder; if it is one, the first argument is `$0`"
        elif not any(each[0] == match[0] for each in doubtful):
            fix = Fix("escape each", tuple(Edit(each.start(), each.start(), "\\") for each in others))
        message = f"{code(match[0])} is replaced by argument {int(match['position']) + 1} whenever that is given"
        yield Problem(skill.markdown.span(match), message, remedy, fix=fix)


def _counts_from_zero(skill: Skill) -> bool:
    found = skill.placeholders
    return any(match[0] in ("$0", "${0}") for match in (*found.get("lookalike", ()), *found.get("position", ())))


def _has_braced_positions(skill: Skill) -> bool:
    return any(match[0].strip("${}").isdigit() for match, _ in _lookalikes(skill))


def _shell_style(skill: Skill) -> Iterator[tuple[re.Match[str], str]]:
    """Such as `${ARGUMENTS}`, `$ARGS` and `${1}`."""
    markdown, found = skill.markdown, skill.placeholders
    written = found.get("lookalike", ())
    is_wanted = is_typed(skill) and "arguments" not in found
    counts_from_zero = _counts_from_zero(skill)
    set_by_script = {name for name in {match[0].strip("${}") for match in written} if f"{name}=" in markdown.text}
    for match in written:
        name = match[0].strip("${}")
        is_code = markdown.is_fenced if is_wanted and name != "HOME" else markdown.is_code
        if name in set_by_script or (is_code(match.start()) and "ARGUMENT" not in name):
            continue
        if name.isdigit():
            yield match, f"${name if counts_from_zero else int(name) - 1}"
        else:
            yield match, "~" if name == "HOME" else "$ARGUMENTS"


@kept
def _lookalikes(skill: Skill) -> list[tuple[re.Match[str], str]]:
    """Each text that only looks like a placeholder, with the real one."""
    markdown = skill.markdown
    found = list(_shell_style(skill)) if "lookalike" in skill.placeholders else []
    if is_typed(skill) and "arguments" not in skill.placeholders and "{{" in markdown.text:
        found += ((match, "$ARGUMENTS") for match in markdown.search("{", r"(?i)\{\{ ?(args|arguments) ?\}\}"))
    if "arguments" in skill.fields:
        names = set(skill.argument_names) - {"ARGUMENTS", "ARGS", "arguments", "args"}
        named = markdown.search("$", r"\$\{(\w++)\}(?!\w)")
        found += ((match, f"${match[1]}") for match in named if match[1] in names and not match[1].isdigit())
    has_files = not skill.is_command and len(skill.document.scope.files.entries(skill.folder)) > 1
    if has_files and "{baseDir}/" in markdown.text:
        found += ((match, "${CLAUDE_SKILL_DIR}") for match in markdown.search("{", r"\{(?<!\$\{)baseDir\}(?=/)"))
    return found


@kept
def _drops_the_rest(skill: Skill) -> bool:
    """Whether some arguments are filled in and not all. Only where none is are they added at the end of the text."""
    if any(match[0] == "$ARGUMENTS" for match in skill.placeholders.get("arguments", ())):
        return False
    declared = set(skill.argument_names)
    is_named = declared and any(match[1] in declared for match in skill.markdown.search("$", r"\$(\w++)"))
    return bool(is_named or "arguments" in skill.placeholders or positions(skill).arguments)


def _loses_argument(skill: Skill, match: re.Match[str], meant: str) -> bool:
    is_argument = not meant.startswith(("~", "${"))
    return is_argument and (is_injected(skill, match.start()) or _drops_the_rest(skill))


def _lookalike(skill: Skill, match: re.Match[str], meant: str, consequence: str) -> Problem:
    """One fix mends them all, as positions have to shift together."""
    changes = tuple(Edit(*each.span(), real) for each, real in _lookalikes(skill))
    is_mixed = _has_braced_positions(skill) and "position" in skill.placeholders and not _counts_from_zero(skill)
    fix = None if is_mixed else Fix(f"write {code(meant)}", changes)
    message = f"{code(match[0])} is no placeholder, so {consequence}"
    return Problem(skill.markdown.span(match), message, f"write {code(meant)}", fix=fix)


def _first_loss(skill: Skill) -> tuple[re.Match[str], str] | None:
    return next((found for found in _lookalikes(skill) if _loses_argument(skill, *found)), None)


@rule("argument-not-passed", WARNING, fixable=True, when=_lookalikes)
def argument_not_passed(skill: Skill) -> Iterator[Problem]:
    """An injected command, or a body with real positions, has a false placeholder such as `${ARGUMENTS}` or `${2}`.

    The command finds an empty variable. Where another argument is filled in, the rest are not added at the end.
    """
    if found := _first_loss(skill):
        yield _lookalike(skill, *found, "the argument never gets here")


@rule("not-a-placeholder", INFO, fixable=True, when=_lookalikes)
def not_a_placeholder(skill: Skill) -> Iterator[Problem]:
    """A body has something that only looks like a placeholder, such as `${ARGUMENTS}`, `$ARGS` or `{baseDir}`.

    The model gets it as written. It is told the arguments and the skill's folder anyway, so it can fill them in.
    """
    if not _first_loss(skill):
        yield _lookalike(skill, *_lookalikes(skill)[0], "the model gets it as written")


@kept
def _lost_name(skill: Skill) -> tuple[Problem, bool] | None:
    """A name that the body uses and `arguments` fails to declare, and whether its argument is lost with it."""
    if "arguments" not in skill.fields:
        return None
    field = skill.root["arguments"]
    maps = [node for node in field.one_or_many if node.is_map]
    meant = [str(name) for node in maps for name in ([node["name"].value] if node["name"] else node.value)]
    meant += re.findall(r"\w[\w-]*", field.text or "")
    uses, declared = skill.markdown.search("$", r"\$(\w++)"), set(skill.argument_names)
    undeclared = {name for name in meant if name not in declared and not name.isdigit()}
    if not (lost := [match for match in uses if match[1] in undeclared]):
        return None
    cause = "is split at spaces only" if field.text else "takes only plain names"
    fix = edits.respell(field.span, field.value, " ".join(meant)) if field.text else None
    message = f"`arguments` {cause}, so {code(lost[0][0])} is never replaced"
    problem = Problem(field.span, message, f"write {code('arguments: ' + ' '.join(meant))}", fix=fix)
    return problem, any(is_injected(skill, match.start()) for match in lost) or _drops_the_rest(skill)


@rule("argument-name-lost", ERROR, fixable=True, when=_lost_name)
def argument_name_lost(skill: Skill) -> Iterator[Problem]:
    """The body uses a name that `arguments` fails to declare, and that argument never arrives.

    A string is split at spaces only, so `old, new` declares `old,`.
    """
    if (found := _lost_name(skill)) and found[1]:
        yield found[0]


@rule("arguments-not-declared", WARNING, when=_lost_name)
def arguments_not_declared(skill: Skill) -> Iterator[Problem]:
    """`arguments` is a map or a list of maps, which declares nothing.

    Each `$name` stays as written. The model still gets the arguments, and has to guess which is which.
    """
    if (found := _lost_name(skill)) and not found[1]:
        yield found[0]._replace(fix=None)
