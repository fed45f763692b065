"""A rule's `paths`: whether it is read, and whether its patterns can match."""

import re
from collections.abc import Iterator
from itertools import islice

from agentlint import paths
from agentlint.claude.instructions.briefing import folder_served
from agentlint.claude.instructions.chain import Chain
from agentlint.claude.instructions.flaws import flaw_in_paths, is_covered, is_idle_negation
from agentlint.claude.instructions.patterns import Pattern, cover, patterns_in
from agentlint.finding import Problem, code
from agentlint.keeping import kept
from agentlint.project.files import FOLDER
from agentlint.project.scope import Scope
from agentlint.project.walk import Walk
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.source import Span
from agentlint.spelling import fold, near_miss
from agentlint.syntax.node import Cause, Node

rule = RuleGroup("instructions")
_ALWAYS = "so the rule is sent at the start of every session"
_OTHER_KEYS = (
    "globs",
    "glob",
    "applyto",
    "appliesto",
    "filematchpattern",
    "filepatterns",
    "files",
    "patterns",
    "include",
)
_VAGUE_KEYS = ("scope", "match", "matches", "filematch", "pattern", "filepattern", "filepaths", "includes", "when")
"""These name files only if they hold a wildcard."""
_MAX_PATTERNS = 100
_MAX_RETRIED = 5
_MAX_GLANCED = 200
_MAX_FILES = 5000


def _has_patterns(chain: Chain) -> bool:
    return bool(chain.root.patterns)


def _is_unscoped(chain: Chain) -> bool:
    return not chain.root.patterns


@rule("rule-scope-key-ignored", WARNING, fixable=True, when=_is_unscoped)
def rule_scope_key_ignored(chain: Chain) -> Iterator[Problem]:
    """A rule names its files under another tool's key, such as `globs` or `applyTo`.

    Claude Code reads only `paths`, and sends a rule without it always. If another tool reads the file too, keep both.
    """
    root = chain.root.document.root
    if root["paths"] or str(root["alwaysApply"].value).lower() == "true":
        return
    for entry in root.entries:
        patterns = patterns_in(entry)
        holds_globs = all("*" in pattern.text and " " not in pattern.text for pattern in patterns)
        is_other_key = fold(entry.key) in _OTHER_KEYS or (fold(entry.key) in _VAGUE_KEYS and holds_globs)
        if (is_other_key or near_miss(entry.key, ["paths"])) and _narrows(patterns):
            message = f"Claude Code does not read {code(entry.key)}, {_ALWAYS}"
            yield Problem(entry.key_span, message, "write `paths`", fix=edits.rename_key(entry, "paths"))
            return
    if root["alwaysApply"].value is False:
        message = f"Claude Code does not read `alwaysApply`, {_ALWAYS}"
        yield Problem(root["alwaysApply"].key_span, message, "give it `paths`, or make it a skill")


def _narrows(patterns: list[Pattern]) -> bool:
    return any(pattern.text.strip("*/") for pattern in patterns)


@rule("rule-scope-lost", ERROR, fixable=True, when=_is_unscoped)
def rule_scope_lost(chain: Chain) -> Iterator[Problem]:
    """A rule has `paths`, and Claude Code cannot read it.

    The header is not first, is not valid YAML, or `paths` holds no strings. The commonest cause is an unquoted item
    that starts with `*` or `{`. The rule is then sent always.
    """
    document = chain.root.document
    fault, field = document.fault, document.root["paths"]
    if fault and document.frontmatter and fault.cause not in (Cause.ENCODING, Cause.LIMIT, Cause.TOO_LARGE):
        start = re.sub(r"\A```\w*\s+(?=---)", "", document.source.text[:2000])
        text = document.frontmatter.text or start.partition("```")[0]
        if fault.cause is not Cause.NO_HEADER and re.search(r"(?m)^[ \t]*paths ?[:=]", text):
            yield Problem(fault.span, f"{fault.text}, {_ALWAYS}", fault.help, fix=fault.fix)
    elif field and field.value and not _holds_text(field):
        yield Problem(field.span, f"`paths` holds no string, {_ALWAYS}", "write a list of quoted patterns")


def _holds_text(node: Node) -> bool:
    return node.text is not None or node.value is None or any(map(_holds_text, node.items))


@rule("rule-pattern-never-matches", ERROR, fixable=True, when=_has_patterns)
def rule_pattern_never_matches(chain: Chain) -> Iterator[Problem]:
    """A pattern in a rule's `paths` can match no file.

    Patterns are read like the lines of a `.gitignore`, with `{a,b}` for alternatives. `./src/**` matches nothing,
    `app/[id]/**` misses the folder `[id]`, and an unquoted `[**/*.ts]` is one pattern with its brackets.
    """
    patterns, base = chain.root.patterns[:_MAX_PATTERNS], folder_served(chain.root.path)
    reported = set()
    for pattern in patterns:
        flaw = flaw_in_paths(pattern.text, base, chain.library.files)
        if flaw and not is_covered(flaw, patterns) and (pattern.node.pointer, flaw.cause) not in reported:
            reported.add((pattern.node.pointer, flaw.cause))
            fix = None
            if flaw.mended and pattern.text == pattern.node.text:
                fix = edits.set_value(pattern.node, flaw.mended)
            yield Problem(
                pattern.span, f"{code(pattern.text)} matches none of its files: {flaw.cause}", flaw.remedy, fix=fix
            )
    if all(pattern.is_negation for pattern in patterns) and not reported:
        message = "a `!` pattern only takes back what another has matched, so the rule is never sent"
        yield Problem(patterns[0].span, message, "put a pattern such as `**/*.ts` above it")


@rule("rule-negation-ignored", WARNING, when=_has_patterns)
def rule_negation_ignored(chain: Chain) -> Iterator[Problem]:
    """A `!` pattern in a rule's `paths` takes nothing back.

    It undoes only what an earlier pattern matched as a file. `src/**` matches the folder, and nothing in a matched
    folder can be taken back. Nor does `!src/gen/**` undo `**/*.ts`. Unquoted, the item is a YAML tag and is dropped.
    """
    patterns = chain.root.patterns[:_MAX_PATTERNS]
    for pattern in patterns:
        if pattern.is_negation and is_idle_negation(pattern, patterns):
            message = f"{code(pattern.text)} takes nothing back here, so the rule is sent for those files too"
            yield Problem(
                pattern.span, message, "end the patterns in file names, as in `src/**/*.ts` and then `!src/gen/**/*.ts`"
            )
    header = Span(chain.root.source, 0, chain.root.body.start)
    for item in re.finditer(r"(?m)^[ \t]*- +(![^\s!]\S*)[ \t]*\r?$", header.text):
        message = f"YAML takes the unquoted {code(item[1])} for a tag, so the rule is sent for those files too"
        yield Problem(header.find(item[1]), message, "quote it")


@rule("rule-matches-no-file", WARNING, when=_has_patterns)
def rule_matches_no_file(chain: Chain) -> Iterator[Problem]:
    """A rule's patterns match no file in the repository, and nearly match some.

    A pattern with a slash inside counts from the folder that holds `.claude/`, and not from the repository's root or
    from any depth. `src/*.ts` and `src/**.ts` stay out of sub-folders. A rule for absent files is left alone.
    """
    patterns, base, files = chain.root.patterns[:_MAX_PATTERNS], folder_served(chain.root.path), chain.library.files
    wanted = [pattern for pattern in patterns if not pattern.is_negation]
    if (
        chain.scope.is_home
        or base != chain.scope.root
        or any(_may_match_a_file(chain, base, pattern) for pattern in wanted)
    ):
        return
    if any(flaw_in_paths(pattern.text, base, files) for pattern in patterns):
        return
    present = _files_in(chain.scope)
    for pattern in wanted[:_MAX_RETRIED]:
        text = pattern.text.lstrip("/")
        for mended in _corrections(chain, base, text):
            retried = [pattern._replace(text=mended)]
            stem = max(re.split(r"[*?\\]", re.split(r"[{\[]", mended)[0].lower()), key=len)
            likely = (each for each in present if stem in f"/{each}/".lower()) if mended != text else ()
            if path := next((each for each in likely if cover(retried, each)), None):
                message = f"{code(pattern.text)} matches no file here, not even {code(path)}, so the rule is never sent"
                yield Problem(pattern.span, message, f"did you mean {code(mended)}?")
                return


def _corrections(chain: Chain, base: str, text: str) -> Iterator[str]:
    """The pattern less the path to `base`, and then reaching deeper."""
    files, (first, _, rest) = chain.library.files, text.partition("/")
    yield text.removeprefix(paths.relative(files.real(base), chain.library.boundary))
    if first == paths.name(base) and rest.strip("*/"):
        yield rest
    yield re.sub(r"/\*+(?=\.[^/]*$)", "/**/*", text)
    yield f"**/{text}"


@kept
def _files_in(project: Scope) -> list[str]:
    """The first _MAX_FILES, from the project's root."""
    folders, files = Walk(project.workspace, project.root).folders, project.files
    found = (f"{folder}/{name}" for folder in folders for name, kind in files.entries(folder).items() if kind != FOLDER)
    return sorted(paths.relative(path, project.root) for path in islice(found, _MAX_FILES))


def _may_match_a_file(chain: Chain, base: str, pattern: Pattern) -> bool:
    """It looks only in the folder that the pattern starts with, and says yes where that would take long."""
    for line in pattern.lines:
        head = re.match(r"/?((?:[\w.@ -]+/)+)", line)
        if not head or not line[head.end() :]:
            return True
        folder = chain.library.find(paths.join(chain.library.files.real(base), head[1]))
        below = list(islice(chain.scope.below(folder), _MAX_GLANCED)) if folder else []
        if len(below) == _MAX_GLANCED or any(
            cover([pattern], head[1] + paths.relative(each, str(folder))) for each in below
        ):
            return True
    return False
