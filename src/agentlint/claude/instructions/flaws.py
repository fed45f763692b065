"""Patterns in a rule's `paths` and in `claudeMdExcludes` that cannot do what they were written for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from agentlint import paths
from agentlint.claude import facts, kinds
from agentlint.claude.instructions.globs import LONGEST_PATTERN, expand_braces
from agentlint.claude.instructions.patterns import Pattern, cover, fits
from agentlint.finding import code
from agentlint.project.files import Files

_MAX_EXAMPLES = 10
_LIST = "write a list, with one pattern an item"
# Each shape of pattern that cannot match what it was written for, with the cause and the remedy.
_SHAPES = (
    (
        r"^\[[^\]]*$|^\[[^\]]*[*/].*\]$|^[^\[]*\]$",
        "an unquoted list with `*` or `{` is read as text",
        "quote each item",
    ),
    (r"\s#", "the comment becomes part of the pattern", "quote the pattern, or move the comment"),
    (r"^\^|\\\.|\w\$$", "a pattern is a glob, not a regular expression", "write it like `src/**/*.ts`"),
    (r"\([^()]*\||[@+!]\(", "`(a|b)` and its like are plain characters", "write alternatives like `{a,b}`"),
    (r"[\n;|]|(?:\*|/|\*\.\w+) +\S| \*", "only commas separate patterns, so this is one", _LIST),
    (r"\{[^}]*$|\{\w+\.\.\w+\}", "braces must be closed, and hold no range", "write them like `{a,b}`"),
    (r"(?<!\\)\[[!^]", "`[!a]` and `[^a]` do not negate", "take files back with a pattern that starts with `!`"),
    (
        r"^\.\./|^\.$|^~/|^[A-Za-z]:[/\\]|^/(?:home|Users)/[^*]+/",
        "a pattern counts from the folder that holds `.claude/`",
        "write it from there",
    ),
)
# The same where one substitution mends it: the shape, what takes its place, and the cause.
_SLIPS = (
    (r"^\./(?=[^/*]+(?:/|/\*\*)?$)", "/", "a pattern cannot start with `./`"),
    (r"^\./", "", "a pattern cannot start with `./`"),
    (r"^\$(?:\{\w+\}|[A-Z_]+)/", "", "variables are not filled in"),
    (r"\\(?=\w|\*[*.])|(?<=\*)\\", "/", "a backslash does not separate folders"),
    (r"//+", "/", "`//` matches no path"),
)
# A whole name in brackets, as routers have them, but not `[Dd]` or `[ch]`.
_ROUTE = r"(?:^|/)\[+(?:\.\.\.)?(?!(\w)(?i:\1)\])[A-Za-z_]{2,}\]+(?:/|$|\.\w)"


class PatternFlaw(NamedTuple):
    cause: str
    remedy: str
    mended: str | None = None
    """The pattern that was meant, if only one can have been."""


def flaw_in_paths(text: str, base: str, files: Files) -> PatternFlaw | None:
    """Why a rule's pattern misses the files that it was written for. It counts from `base`."""
    bare = text.removeprefix("!")

    def respelled(cause: str, mended: str) -> PatternFlaw:
        whole = text.removesuffix(bare) + mended
        return PatternFlaw(cause, f"write {code(whole)}", whole)

    if len(bare) > LONGEST_PATTERN:
        return None
    for shape, cause, remedy in _SHAPES:
        if re.search(shape, bare):
            return PatternFlaw(cause, remedy)
    for shape, replacement, cause in _SLIPS:
        if re.search(shape, bare):
            return respelled(cause, re.sub(shape, replacement, bare))
    if re.search(_ROUTE, bare):
        return respelled("brackets stand for one of the characters in them", re.sub(r"[\[\]]", r"\\\g<0>", bare))
    if bare.startswith(f"{base}/"):
        return respelled("a pattern counts from the folder that holds `.claude/`", bare.removeprefix(base))
    if len(words := bare.split()) > 1 and all(files.entry(f"{base}/{word.partition('/')[0]}") for word in words):
        return PatternFlaw("only commas separate patterns, so this is one", _LIST)
    if (name := re.fullmatch(r"(?:\*\*/)?\.(\w+)", bare)) and _is_only_an_extension(name[1]):
        return respelled("it is a file's whole name, not an extension", f"*.{name[1]}")
    return None


def _is_only_an_extension(name: str) -> bool:
    """`.env` and its like are the names of files and folders too."""
    known = facts.load("instructions")["extensions"].split()
    return name in known and name not in ("env", "config", "log", "gradle", "lock", "dart", "astro", "java", "vue")


def is_covered(flaw: PatternFlaw, patterns: Sequence[Pattern]) -> bool:
    """Whether another pattern does the work of the flawed one."""
    meant = expand_braces(flaw.mended) if flaw.mended and not flaw.mended.startswith("!") else []
    return bool(meant) and all(cover(patterns, _example(each.replace("\\", ""))) for each in meant[:_MAX_EXAMPLES])


def is_idle_negation(negation: Pattern, patterns: Sequence[Pattern]) -> bool:
    """Whether the files that it names still bring the rule in. It is judged on made-up paths that both sides match."""
    wanted = [_example(line) for pattern in patterns if not pattern.is_negation for line in pattern.lines]
    for line in [each.removeprefix("!") for each in negation.lines][:_MAX_EXAMPLES]:
        own = _example(line)
        names_file = "." in paths.name(own)
        for other in wanted[:_MAX_EXAMPLES]:
            folder, _, name = other.rpartition("/") if "." in paths.name(other) else (other, "", "x")
            for path in (own, f"{folder}/{own}".lstrip("/")):
                is_named = fits(line, path.split("/"), is_folder=not names_file)
                if is_named and cover(patterns, path if names_file else f"{path}/{name}"):
                    return True
    return False


def _example(line: str) -> str:
    return re.sub(r"\*+|\?", "x", line.replace("**/", "")).strip("/")


def flaw_in_exclude(pattern: str, project: str, files: Files) -> PatternFlaw | None:
    """Why an item of `claudeMdExcludes` does not do what it was meant to."""
    if pattern.startswith("!"):
        return PatternFlaw(
            "`!` excludes every instruction file that the rest does not match", "name only what is to be left out"
        )
    first = pattern.lstrip("/").partition("/")[0]
    is_from_project = (
        pattern.startswith("/") and first in files.entries(project) and not paths.is_within(pattern, project)
    )
    rest = re.sub(r"^(?:\$\{?\w+\}?/|~/|\./|\*/|/)|^\*(?=\w)", "", pattern)
    is_absolute = re.match(r"/|\*\*(?:/|$)|[A-Za-z]:[/\\]|[{(@]", pattern) and not is_from_project
    mended = pattern if is_absolute else f"**/{rest}"
    name = paths.name(pattern)
    is_folder = not re.search(r"[*?\]})]$|.\.", name) and (not name or name.lower() == name)
    if is_folder:
        mended = f"{mended.rstrip('/')}/**"
    if mended == pattern:
        proper = next((each for each in kinds.INSTRUCTIONS.anywhere if each.lower() == name.lower()), name)
        mended = pattern.removesuffix(name) + proper
        return (
            None
            if proper == name
            else PatternFlaw("letter case counts, so this excludes nothing", f"write {code(mended)}", mended)
        )
    cause = "a folder's name does not cover its files" if is_absolute else "patterns are matched against absolute paths"
    if mended == "**/CLAUDE.md":  # That would exclude every one of them.
        mended = f"**/{paths.name(project)}/CLAUDE.md"
    return PatternFlaw(f"{cause}, so this excludes nothing", f"write {code(mended)}", mended)
