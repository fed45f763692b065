"""Tells an import that fails from the many `@` words that are no import, by the file that it was meant for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agentlint import paths
from agentlint.claude.instructions.file import InstructionFile, can_be_imported, extension_of, written_path
from agentlint.claude.instructions.library import Library
from agentlint.claude.instructions.markdown import Markup
from agentlint.claude.instructions.mentions import Mention
from agentlint.finding import code
from agentlint.project.files import FILE, FOLDER
from agentlint.source import Span

IN_BACKTICKS = "it stands between backticks"
_MAX_READINGS = 6
# What people put between the `@` and the path, and before the path to stand for the project's root.
_LEAD = r"""(?:(?:import|include|file)(?::\s*|\s+|(?=\())|\s+|\[[^\]]*\](?=\())?(?:["'<(`]{1,2}|[\[{](?=[^\]}]*\.))?"""
_IN_ANY_PACKAGE = ("README.md", "CHANGELOG.md", "LICENSE.md", "CLAUDE.md", "AGENTS.md")
_PROJECT = r"(?:\$\{?\w+\}?)?/"


class FailedImport(NamedTuple):
    """A mention of a file or folder that exists, and that it does not import."""

    span: Span
    meant: str
    cause: str
    remedy: str
    is_certain: bool
    """Whether the author plainly wanted an import, and no machine gives one."""
    respelled: str | None = None
    """What to write in place of the span, if that is all that it takes."""


class _Reading(NamedTuple):
    """A stretch after the `@` that names something. `written` is its path part, and `end` is where that ends."""

    written: str
    end: int
    meant: str
    base: str


def miss_of(mention: Mention, library: Library) -> FailedImport | None:
    """None unless the text names a file or a folder in the repository, in a way that looks meant to import it."""
    reading = next(_readings(mention, library), None)
    if not reading or not _is_meant_as_import(mention, reading):
        return None
    span, meant = mention.span(reading.end), reading.meant
    is_certain = mention.fills_line(reading.end) and mention.markup is not Markup.CODE_SPAN
    if library.files.kind(meant) == FOLDER:
        what = "a pattern" if "*" in reading.written else "a folder"
        return FailedImport(span, meant, f"{what} imports nothing", "give each file an import of its own", False)
    if not can_be_imported(meant):
        cause = f"a {code('.' + extension_of(meant))} file cannot be imported"
        return FailedImport(span, meant, cause, "drop the `@`, and tell the model to read it", is_certain)
    if fault := _fault_of_place(mention):
        return FailedImport(span, meant, *fault, is_certain)
    proper = _spelled(paths.relative(meant, mention.file.folder))
    if flaw := _fault_of_path(mention, reading):
        is_whole = not mention.after[reading.end : reading.end + 1].strip()
        is_certain = is_certain and span.text.lower() != proper.lower()
        return FailedImport(span, meant, flaw, f"write {code(proper)}", is_certain, proper if is_whole else None)
    if tail := mention.word[reading.end :] or mention.after[reading.end : reading.end + 1].strip():
        cause = f"the {code(tail[0])} after it counts as part of the path"
        return FailedImport(span, meant, cause, "put a space after the path", is_certain)
    cause = "Markdown takes part of the path for emphasis"
    return FailedImport(
        span, meant, cause, "make the import an item of a list, where the raw text is searched", is_certain
    )


def _readings(mention: Mention, library: Library) -> Iterator[_Reading]:
    """The longest first, each from the file's own folder and then from those above it."""
    after = mention.after
    start = match.end() if (match := re.match(_LEAD, after)) else 0
    ends = [each.end() for each in re.finditer(r"\.[A-Za-z0-9]+", after)][:_MAX_READINGS]
    if plain := re.compile(r"[\w./*-]*[\w/*]", re.ASCII).match(after, start):
        ends = [end for end in (*ends, plain.end()) if end >= plain.end()]
    for end in sorted(set(ends), reverse=True):
        written = after[start:end]
        path = re.sub(r"\\(?=[ _])", "", written).replace("\\", "/").replace("%20", " ")
        path = re.sub(rf"^{_PROJECT}|(?<=/)[^/]*\*.*", "", path)
        for base in _bases(mention.file, library) if path.strip("./") else ():
            place = paths.join(base, path)
            if meant := library.find(place) or library.find(f"{place}.md"):
                yield _Reading(written, end, meant, base)


def _bases(file: InstructionFile, library: Library) -> Iterator[str]:
    top = library.boundary or file.folder
    yield from (folder for folder in paths.upwards(file.folder) if paths.is_within(folder, top))
    yield library.files.real(paths.parent(file.path))  # Where a link to it lies.


def _is_meant_as_import(mention: Mention, reading: _Reading) -> bool:
    """Packages, path aliases, decorators and people have an `@` too, and may share a name with a file."""
    written, files = reading.written, mention.file.document.scope.files
    fills_line = mention.fills_line(reading.end)
    is_alone = fills_line and not mention.before.strip()
    is_markdown = reading.meant.lower().endswith(".md")
    if mention.after[:1].isspace() and not fills_line:
        return False
    if files.kind(reading.meant) == FOLDER:
        notes = {name for name in files.entries(reading.meant) if name.endswith(".md")}
        if written.endswith("/") or "*" in written:
            is_path = bool(notes) or is_alone
        else:  # As a package's name is written.
            is_path = bool(notes) if is_alone else "/" in written and bool(notes.difference(_IN_ANY_PACKAGE))
        is_path = is_path and not written.startswith("/")
    elif written.startswith("/"):
        is_path = is_markdown or fills_line
    else:
        is_like_makefile = written.istitle() and written == paths.name(reading.meant)
        is_path = "/" in written or "." in written or written.isupper() or is_like_makefile or is_alone
    if not is_path or (re.search(r"[A-Za-z0-9]\Z", mention.before) and not is_markdown):
        return False
    if mention.markup is Markup.INDENTED_CODE:
        return fills_line and is_markdown
    if mention.markup is Markup.CODE_SPAN:
        # Backticks are how to name an import without making one, so this is a slip only from one who makes none.
        is_about_imports = "import" in (mention.before + mention.after).lower()
        knows_how = any(files.kind(each.target) == FILE for each in mention.file.imports)
        return is_markdown and mention.before.endswith("`") and not is_about_imports and not knows_how
    return mention.markup in (Markup.TEXT, Markup.HTML_BLOCK) or (mention.is_link_target and is_markdown)


def _fault_of_place(mention: Mention) -> tuple[str, str] | None:
    """The cause and the remedy."""
    if mention.markup is Markup.HTML_BLOCK:
        return "it stands in an HTML block, which runs to the next blank line", "put a blank line above it"
    if mention.is_link_target:
        return "it is the target of a link", "write the import in place of the link"
    if mention.markup is Markup.INDENTED_CODE:
        return "its indent makes it a block of code", "remove the indent"
    if mention.markup is Markup.CODE_SPAN:
        return (
            IN_BACKTICKS,
            "remove the backticks, or the `@` if the file is to be read only when needed",
        )
    if not mention.starts_import and mention.word and mention.before[-1:].strip():
        return (
            f"an `@` directly after {code(mention.before[-1])} starts no import",
            "put a space on both sides of the import",
        )
    return None


def _fault_of_path(mention: Mention, reading: _Reading) -> str | None:
    written = reading.written
    if reading.end > len(written):
        return "the path must follow the `@` directly"
    if re.search(r"(?<!\\) ", written):
        return "the path ends at the space"
    if re.search(r"\\(?! )|%20|\$", written):
        return "a path may hold no backslash, escape or variable"
    if written.startswith("/"):
        return "a leading `/` is the root of the disk"
    if reading.base != mention.file.folder:
        return "a path counts from the folder of the file that holds it"
    if (path := written_path(written)) is None:
        return f"a path cannot start with {code(written[0])}"
    if (named := mention.file.locate(path)) != reading.meant:
        is_case = len(named) == len(reading.meant)
        return "the letter case differs, which counts on Linux" if is_case else "no `.md` is added"
    return None


def _spelled(relative: str) -> str:
    word = relative.replace(" ", "\\ ")
    return f"@{word}" if written_path(word) else f"@./{word}"
