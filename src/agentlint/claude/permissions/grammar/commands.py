"""Patterns in a Bash rule that Claude Code accepts and can never match."""

import re
from itertools import pairwise, product
from typing import TYPE_CHECKING

from agentlint.claude import facts
from agentlint.claude.permissions.grammar.rule import (
    GRANTING,
    ONE_EACH,
    Flaw,
    FlawKind,
    PermissionRule,
    RulePlace,
    alternatives,
)
from agentlint.claude.tools import PROGRAMS
from agentlint.finding import code

if TYPE_CHECKING:
    from agentlint.syntax.shell import Redirect

_MAX_OPTIONAL_STARS = 3


def command_flaw(rule: PermissionRule, pattern: str, place: RulePlace) -> Flaw | None:
    return _list_flaw(rule, pattern) or _pattern_flaw(rule, pattern) or _line_flaw(rule, pattern, place)


def is_program(word: str) -> bool:
    return word in PROGRAMS or word in facts.load("permissions")["read_only"]["always"]


def rule_for_command(command: str, place: RulePlace) -> str:
    """The rule for a command that was written without one. A program alone, or what is held back, takes arguments."""
    takes_more = "*" not in command and (place not in GRANTING or " " not in command)
    return f"Bash({command} *)" if takes_more else f"Bash({command})"


def _list_flaw(rule: PermissionRule, pattern: str) -> Flaw | None:
    """Several commands between commas or bars. One command may hold a comma too, as `cut -d, -f1` does."""
    if not re.search(r"[,|]", pattern) or re.search(r"""["'{]|\| """, pattern):
        return None
    parts = [
        part.strip() for part in re.split(r"(?<=\*),|(?<! -\w), " if "," in pattern else r"(?<=[: ]\*)\|", pattern)
    ]
    if len(parts) < 2 or not all(parts):
        return None
    programs = [re.split(r"[ :*]", part)[0] for part in parts]
    if "," not in pattern:
        is_list = pattern.endswith("*") and len(set(programs)) == 1
    elif any(part.endswith("*") for part in parts[:-1]):
        is_list = pattern.endswith("*") or ", " in pattern
    else:
        is_list = programs[0] not in ("echo", "printf") and (pattern.endswith("*") or all(map(is_program, programs)))
    if not is_list:
        return None
    # In `git add:*, commit:*` and in `touch, mkdir:*`, a part alone does not say what was meant.
    has_subcommands = programs[0] in facts.load("permissions")["with_subcommands"] and " " in parts[0].rstrip(" :*")
    is_clear = all(
        (part.endswith("*") or " " in part) and (is_program(program) or "/" in program or not has_subcommands)
        for part, program in zip(parts, programs, strict=True)
    )
    advice = "write a whole rule for each, such as `Bash(COMMAND *)`"
    return Flaw(
        FlawKind.JOINED, "a rule takes one command, not a list", rule.holding(*parts) if is_clear else (), advice
    )


def _with_any_arguments(pattern: str) -> list[str]:
    """Patterns that together read each `:*` as "any arguments, or none". Only a sole, final ` *` does that alone."""
    first, *others = re.split(r" ?:\*(?: \*)?(?= |$)", pattern)
    if len(others) > _MAX_OPTIONAL_STARS:
        return []
    # After an option such as `-C`, and before more words, the star stands for that option's value.
    choices = [
        (f" *{rest}",) if rest and re.search(r" -\w$", before) else (f" *{rest}", rest)
        for before, rest in pairwise((first, *others))
    ]
    found = [first + "".join(choice) for choice in product(*choices)]
    found = [re.sub(r"\* \*(?= |$)", "*", each) for each in found]
    return [each for each in dict.fromkeys(found) if "*" in each or f"{each} *" not in found]


def _pattern_flaw(rule: PermissionRule, pattern: str) -> Flaw | None:
    stem = pattern.removesuffix(":*")
    if not pattern.strip():
        return Flaw(FlawKind.MALFORMED, "its parentheses hold no command", advice="put a command between them")
    if stem != pattern and stem != stem.strip():
        return Flaw(FlawKind.COLON_STAR, "the blank counts as part of the prefix", rule.holding(f"{stem.strip()} *"))
    # A star in quotes or in `*.py` may well be typed as it stands.
    if stem != pattern and "*" in stem and not re.search(r"""["']|\*\.\w""", stem):
        meant = rule.holding(*_with_any_arguments(pattern))
        return Flaw(FlawKind.COLON_STAR, "before a final `:*` every other `*` is a literal star", meant)
    if re.match(r"[\w-]+:[a-z-]", stem) and is_program(stem.partition(":")[0]):
        first, space, rest = stem.partition(" ")
        meant = rule.holding(first.replace(":", " ") + space + rest + (" *" if stem != pattern else ""))
        return Flaw(FlawKind.COLON_STAR, "a colon between words is a literal colon", meant)
    if re.fullmatch(r"[\w ./-]+: \*", pattern) and _takes_no_colon(pattern.partition(":")[0]):
        return Flaw(FlawKind.COLON_STAR, "the colon in `: *` is a literal colon", rule.holding(f"{pattern[:-3]} *"))
    if re.match(r"[\w ./-]+:\* ", pattern) and _takes_no_colon(pattern.partition(":")[0]):
        meant = rule.holding(*_with_any_arguments(pattern))
        return Flaw(FlawKind.COLON_STAR, "`:*` means a prefix only at the end, so this colon is literal", meant)
    if "*" not in pattern and pattern != pattern.strip():
        meant = rule.holding(pattern.strip() + (" *" if pattern.endswith(" ") and pattern[0] != " " else ""))
        return Flaw(
            FlawKind.COMMAND, "an exact command is not trimmed, and no command starts or ends with a blank", meant
        )
    if re.match(r"\^\w|[\w -]*\([\w -]+(\|[\w -]+)+\)|[\w -]+(\\s[+*]|\.\+|\.\*\$$)", pattern):
        return Flaw(FlawKind.COMMAND, "only `*` is special, and this is no regular expression", advice=ONE_EACH)
    if re.match(r"([\w-]+ )?\{[\w ,-]+\}( \*|:\*)$", pattern) and (choices := alternatives(pattern)):
        return Flaw(FlawKind.COMMAND, "braces are literal characters, not a list", rule.holding(*choices), ONE_EACH)
    return None


def _takes_no_colon(command: str) -> bool:
    """Whether its last word is a program, subcommand or option. A script such as `test:unit` does have a colon."""
    words = command.split() or [""]
    is_subcommand = len(words) == 2 and words[0] in facts.load("permissions")["with_subcommands"]
    return len(words) == 1 or words[-1].startswith("-") or is_subcommand


def _line_flaw(rule: PermissionRule, pattern: str, place: RulePlace) -> Flaw | None:
    """A pattern meets one simple command at a time, so the shell's operators and redirects are not there to match."""
    if not re.search(r"[&;|>$]", pattern):
        return None
    from agentlint.syntax.shell import Script

    stem, granting = rule.pattern.removesuffix(":*"), place in GRANTING
    script = Script(stem)
    commands = [command for command in script.commands if "command_substitution" not in command.within]
    if script.errors or not commands:
        return None
    is_exact = "*" not in pattern.replace("\\*", "")
    if granting and not is_exact and stem.lstrip('"').startswith("$"):
        advice = "write the command as it is run, such as a path from the project's root"
        return Flaw(
            FlawKind.VARIABLE, "variables are not expanded, and a command that starts with one asks", advice=advice
        )
    # Where Claude Code gives up on judging the parts, deny and ask rules and exact allow rules meet the whole line.
    if "$" in stem and (is_exact or not granting):
        return None
    programs = {command.name for command in commands}
    writes = len(commands) > 1 and not programs.isdisjoint(facts.load("permissions")["commands"]["writing"])
    is_met_whole = place in ("deny", "ask") and (writes or {"cd", "git"} <= programs)
    # "Don't ask again" saves a line as it ran, so in an allow rule a star within a word is the line's own glob.
    has_wildcard = re.search(r"(^| )\*( |$)|\*$", stem) if granting else "*" in stem
    kind = FlawKind.COMMAND if has_wildcard or place in ("ask", "if") else FlawKind.COMMAND_LINE
    for operator in filter(None, (command.after for command in commands)):
        works = place in ("deny", "ask") if operator == "|" else is_exact and place not in ("ask", "if")
        if not works and not is_met_whole:
            return Flaw(kind, f"each side of `{operator}` is judged on its own, never the whole line", advice=ONE_EACH)
    is_piped = any(command.after == "|" for command in commands)
    spaced = re.sub(r" ?\| ?", " | ", pattern)
    if is_piped and not is_exact and spaced != pattern and not re.search(r"""["'\\]|\|[|&]""", pattern):
        return Flaw(kind, "a pipeline is compared with a space on each side of `|`", rule.holding(spaced))
    redirect = next((one for command in commands for one in command.redirects if ">" in one.operator), None)
    if redirect and not is_met_whole and (place == "if" or not is_exact):
        return _redirect_flaw(redirect, kind, place)
    return None


def _redirect_flaw(redirect: "Redirect", kind: FlawKind, place: RulePlace) -> Flaw:
    if place in GRANTING or place == "if":
        advice = "name the command alone; an `Edit(PATH)` rule governs what it writes to"
    else:
        target = re.sub("^/", "//", redirect.target.text) if redirect.target else "PATH"
        advice = f"write {code(f'Edit({target})')}, which governs redirects too"
    return Flaw(kind, f"a command is compared without its `{redirect.operator}` redirect", advice=advice)
