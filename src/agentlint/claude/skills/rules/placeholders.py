"""Arguments in the body of a skill or a command."""

import re
from collections.abc import Iterator

from agentlint.claude.skills.injections import is_injected
from agentlint.claude.skills.skill import Skill
from agentlint.finding import Fix, Problem, code
from agentlint.keeping import kept
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.source import Edit

rule = RuleGroup("skills")
_BEFORE_AMOUNT = r"(?i)(\b(costs?|price[ds]?|spend|pay):? |[~<])$"
_AFTER_AMOUNT = (
    r"/(mo|month|yr|year|hr?|hour|day|user|seat|\d*[MkK]|GB)\b|\+| ?[-\u2013] ?\d| (per|each|[mb]illion|USD)\b"
)


def _is_typed(skill: Skill) -> bool:
    """Whether it is made for a person to type, and so likely to get arguments."""
    return skill.is_command or "argument-hint" in skill.fields or "disable-model-invocation" in skill.fields


def _takes_arguments(skill: Skill) -> bool:
    if "argument-hint" in skill.fields or "arguments" in skill.fields or "arguments" in skill.placeholders:
        return True
    return _is_typed(skill) and any(match[0] == "$0" for match in _positions(skill)[0])


def _is_amount(skill: Skill, match: re.Match[str]) -> bool:
    after, before = match.string[match.end() : match.end() + 12], skill.markdown.before(match.start())[-12:]
    return bool(re.match(_AFTER_AMOUNT, after) or re.search(_BEFORE_AMOUNT, before))


def _is_script(skill: Skill, match: re.Match[str]) -> bool:
    """Whether a `$1` belongs to awk, sed, SQL or a shell script."""
    before = skill.markdown.before(match.start())
    is_quoted = before.count("'") % 2 and re.search(r"\b(awk|sed|perl)\b", before)
    if is_quoted or re.search(r"\b(replace\(|WHERE |VALUES ?\()", before):
        return True
    opening = match.string[max(match.start() - 1500, 0) : match.start()].rpartition("```")[2]
    is_in_script = "#!/" in opening or "() {" in opening or not re.match(r"(bash|sh|shell|!|text|markdown)?\s", opening)
    return skill.markdown.is_fenced(match.start()) and is_in_script


@kept
def _positions(skill: Skill) -> tuple[list[re.Match[str]], list[re.Match[str]]]:
    """The `$N` that are meant as arguments, and those that are meant as something else and replaced all the same."""
    markdown, found = skill.markdown, skill.placeholders
    awk = r"'\{ ?print (\$\w++,? ?)*+$"
    replaced = [match for match in found["position"] if not re.search(awk, markdown.before(match.start())[-60:])]
    meant = [match for match in replaced if not _is_amount(skill, match) and not _is_script(skill, match)]
    used = {int(match["position"]) for match in meant}
    meant = [match for match in meant if used >= set(range(1, int(match["position"])))]
    is_all_code = all(markdown.is_fenced(match.start()) and not is_injected(skill, match.start()) for match in meant)
    if "arguments" in found and 0 not in used and is_all_code:
        meant = []
    starts = {match.start() for match in meant}
    return meant, [match for match in replaced if match.start() not in starts]


@rule("arguments-count-from-zero", WARNING, fixable=True, when=Skill.has_placeholders)
def arguments_count_from_zero(skill: Skill) -> Iterator[Problem]:
    """A body uses `$1` and no `$0`.

    Positions count from 0, so `$1` is the second argument. With one argument, `$1` stays as written.
    """
    found = skill.placeholders
    if "position" not in found or not any(match[0] == "$1" for match in found["position"]):
        return
    meant, markdown = _positions(skill)[0], skill.markdown
    used = {match[0] for match in (*meant, *found.get("arguments", ()))}
    if "$1" not in used or used & {"$0", "$ARGUMENTS[0]"} or "arguments" in skill.fields:
        return
    in_prose = {match[0] for match in meant if not markdown.is_code(match.start())}
    if "argument-hint" in skill.fields or (in_prose and (_is_typed(skill) or in_prose >= {"$1", "$2"})):
        changes = tuple(Edit(*match.span("position"), str(int(match["position"]) - 1)) for match in meant)
        first = next(match for match in meant if match[0] == "$1")
        message = "positions count from 0, so `$1` is the second argument and the first is never used"
        yield Problem(markdown.span(first), message, "start at `$0`", fix=Fix("count from `$0`", changes))


@rule("dollar-becomes-argument", WARNING, fixable=True, when=Skill.has_placeholders)
def dollar_becomes_argument(skill: Skill) -> Iterator[Problem]:
    """A price or a script's `$1` stands in a body that takes arguments.

    Claude Code replaces `$N` everywhere, in code fences too. `$1.00`, `\\$1` and a plain `awk '{print $1}'` are safe.
    """
    if "position" in skill.placeholders and _takes_arguments(skill):
        others = _positions(skill)[1]
        for match in others[:1]:
            fix = Fix("escape each", tuple(Edit(each.start(), each.start(), "\\") for each in others))
            message = f"{code(match[0])} is replaced by argument {int(match['position']) + 1} whenever that is given"
            yield Problem(skill.markdown.span(match), message, f"write `\\{match[0]}`", fix=fix)


@kept
def _sets_arguments(skill: Skill) -> bool:
    return "ARGUMENTS=" in skill.markdown.text or "ARGUMENT=" in skill.markdown.text


def _false_placeholders(skill: Skill) -> Iterator[tuple[re.Match[str], str]]:
    markdown, found = skill.markdown, skill.placeholders
    expects = _is_typed(skill)
    for match in found.get("lookalike", ()):
        is_unmistakable = "ARGUMENT" in match[0] and not _sets_arguments(skill)
        is_wanted = expects and "arguments" not in found and "HOME" not in match[0]
        if is_unmistakable or not (markdown.is_fenced if is_wanted else markdown.is_code)(match.start()):
            name = match[0][2:-1]
            yield match, f"${max(int(name) - 1, 0)}" if name.isdigit() else "~" if name == "HOME" else "$ARGUMENTS"
    if expects and "arguments" not in found and "{{" in markdown.text:
        yield from ((match, "$ARGUMENTS") for match in markdown.search("{", r"(?i)\{\{ ?(args|arguments) ?\}\}"))
    if "arguments" in skill.fields:
        names = set(skill.argument_names)
        yield from ((match, f"${match[1]}") for match in markdown.search("$", r"\$\{(\w++)\}") if match[1] in names)
    has_files = not skill.is_command and len(skill.document.scope.files.entries(skill.folder)) > 1
    if has_files and "{baseDir}/" in markdown.text:
        yield from ((match, "${CLAUDE_SKILL_DIR}") for match in markdown.search("{", r"\{(?<!\$\{)baseDir\}(?=/)"))


@rule("not-a-placeholder", WARNING, fixable=True)
def not_a_placeholder(skill: Skill) -> Iterator[Problem]:
    """A body has something that only looks like a placeholder, such as `${ARGUMENTS}`, `$ARGS` or `{baseDir}`.

    The model gets it as written. Arguments that replace nothing are added at the end, so it may work by luck.
    """
    for match, meant in _false_placeholders(skill):
        span = skill.markdown.span(match)
        message = f"{code(match[0])} is no placeholder, so the model gets it as written"
        yield Problem(span, message, f"write {code(meant)}", fix=edits.respell(span, match[0], meant))
        return


@rule("argument-name-lost", ERROR, fixable=True)
def argument_name_lost(skill: Skill) -> Iterator[Problem]:
    """The body uses a name that `arguments` fails to declare.

    A string is split at spaces only, so `old, new` declares `old,`. A map or a list of maps declares nothing.
    """
    if "arguments" not in skill.fields:
        return
    field = skill.root["arguments"]
    maps = [node for node in field.one_or_many if node.is_map]
    meant = [name for node in maps for name in ([str(node["name"].value)] if node["name"] else node.value)]
    meant += re.findall(r"\w[\w-]*", field.text or "")
    used = {match[1] for match in skill.markdown.search("$", r"\$(\w++)")} - set(skill.argument_names)
    if lost := next((name for name in meant if name in used and not name.isdigit()), None):
        cause = "is split at spaces only" if field.text else "takes only plain names"
        fix = edits.respell(field.span, field.value, " ".join(meant)) if field.text else None
        message = f"`arguments` {cause}, so {code(f'${lost}')} is never replaced"
        yield Problem(field.span, message, "write the names with spaces between them", fix=fix)
