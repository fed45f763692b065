"""Patterns in a rule's `paths` and in `claudeMdExcludes` that cannot do what they were written for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from agentlint import paths
from agentlint.claude import facts
from agentlint.claude.instructions.patterns import Pattern, cover, fits
from agentlint.project.files import Files

_MAX_EXAMPLES = 10
# A space, `;` or `|` between two things that each look like a pattern.
_SEVERAL = r"\*[^\s;|]*[\s;|]+[^\s;|]*[*/]|\*\.\w+[\s;|]+\S|[;|]"


class PatternFlaw(NamedTuple):
    cause: str
    remedy: str
    mended: str | None = None
    """The pattern that was meant, if only one can have been."""


def flaw_in_paths(text: str, base: str, files: Files) -> PatternFlaw | None:
    """Why a rule's pattern matches nothing. It counts from `base`."""
    sign, bare = ("!", text[1:]) if text.startswith("!") else ("", text)

    def respelled(cause: str, mended: str) -> PatternFlaw:
        return PatternFlaw(cause, f"write `{sign}{mended}`", sign + mended)

    first = bare.lstrip("/").partition("/")[0]
    if (bare.startswith("[") and bare.count("[") > bare.count("]")) or re.fullmatch(r"\[.*[*/].*\]|[^\[]*\]", bare):
        return PatternFlaw("an unquoted list with `*` or `{` is read as text, brackets included", "quote each item")
    if re.search(r"\s#", bare):
        return PatternFlaw("the comment becomes part of the pattern", "quote the pattern, or move the comment")
    if "\n" in bare or ("(" not in bare and re.search(_SEVERAL, bare)):
        return PatternFlaw("only commas separate patterns, so this is one", "write a list, with one pattern an item")
    if bare.startswith("./"):
        return respelled("a pattern cannot start with `./`", "/" + bare[2:] if _loses_anchor(bare[2:]) else bare[2:])
    if variable := re.match(r"\$\{?[A-Z_a-z]+\}?/(?<!\$[a-z]/)", bare) if first not in files.entries(base) else None:
        return respelled("variables are not filled in", bare[variable.end() :])
    is_absolute = re.match(r"~/|[A-Za-z]:[/\\]|/(?:home|Users|root|mnt|workspaces?)/", bare) or bare.startswith(
        f"{base}/"
    )
    if bare == "." or bare.startswith("../") or (is_absolute and first not in files.entries(base)):
        return PatternFlaw(
            "a pattern counts from the folder that holds `.claude/`, and stays in it", "write it from there"
        )
    if re.search(r"^\^|\\\.|\.\*\$?$(?<![\w*]\.\*)|\w\$$|/\.[*+]\\", bare) and re.search(r"\.[*+]|^\^|\$$", bare):
        return PatternFlaw("a pattern is a glob, not a regular expression", "write it like `src/**/*.ts`")
    if re.search(r"\\(?:\w|\*\*|\*\.)", bare):
        return respelled("a backslash does not separate folders", bare.replace("\\", "/"))
    if "//" in bare:
        return respelled("`//` matches no path", re.sub("/+", "/", bare))
    if group := re.search(r"[@+?]?\(([^()]*\|[^()]*)\)|[@+!]\(([^()]*)\)", bare):
        cause = "`(a|b)` and its like are plain characters"
        if group[1] and not bare[: group.start()].endswith("!"):
            return respelled(cause, f"{bare[: group.start()]}{{{group[1].replace('|', ',')}}}{bare[group.end() :]}")
        return PatternFlaw(cause, "use `{a,b}` for alternatives, and a pattern that starts with `!` for an exception")
    if bare.count("{") > bare.count("}") or re.search(r"\{\w+\.\.\w+\}", bare):
        return PatternFlaw("braces must be closed, and hold alternatives between commas", "write them like `{a,b}`")
    if re.search(r"(?:^|/)\[+(?:\.\.\.)?[A-Za-z_]{2,}\]+(?:/|$|\.\w)", bare) and not re.search(
        r"\[(\w)(?i:\1)\]", bare
    ):
        return respelled("brackets stand for one of the characters in them", re.sub(r"([\[\]])", r"\\\1", bare))
    if re.fullmatch(r"(?:\*\*/)?\.\w+", bare) and _is_extension(bare.rpartition(".")[2]):
        return respelled("it is a file's whole name, not an extension", f"*.{bare.rpartition('.')[2]}")
    return None


def _loses_anchor(pattern: str) -> bool:
    """Whether it would match at any depth without a leading slash."""
    return "/" not in pattern.removesuffix("/**").rstrip("/") and not pattern.startswith("**")


def _is_extension(name: str) -> bool:
    return (
        name not in ("env", "config", "log", "gradle", "lock")
        and name in facts.load("instructions")["extensions"].split()
    )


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
        return None
    cause = "a folder's name does not cover its files" if is_absolute else "patterns are matched against absolute paths"
    if mended == "**/CLAUDE.md":  # That would exclude every one of them.
        mended = f"**/{paths.name(project)}/CLAUDE.md"
    return PatternFlaw(f"{cause}, so this excludes nothing", f"write `{mended}`", mended)
