"""Tells an import that fails from the many `@` words that are no import, by the file that it was meant for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agentlint import paths
from agentlint.claude.instructions import markdown
from agentlint.claude.instructions.file import InstructionFile, can_be_imported, extension_of, written_path
from agentlint.claude.instructions.library import Library
from agentlint.claude.instructions.markdown import Setting
from agentlint.finding import code
from agentlint.project.files import FILE, FOLDER
from agentlint.source import Span

_REACH = 300
_MAX_READINGS = 6
# What people put between the `@` and the path, and before the path to stand for the project's root.
_LEAD = r"""(?:(?:import|include|file)(?::\s*|\s+|(?=\())|\s+)?["'<(]{0,2}"""
_PROJECT = r"(?:\$\{?\w+\}?)?/"
_BULLET = r"[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?"
_LABEL = r"(?:[^:\uff1a.!?@]{1,60}[:\uff1a][*_]*\s*)?"


class Mention(NamedTuple):
    """An `@` with the rest of its line."""

    file: InstructionFile
    offset: int
    before: str
    after: str

    @property
    def word(self) -> str:
        """What Claude Code would take after the `@`, were it plain text."""
        match = re.match(markdown.WORD, self.after)
        return match[0] if match else ""

    @property
    def setting(self) -> Setting | None:
        return self.file.at_signs.settings.get(self.offset)

    def span(self, length: int) -> Span:
        """The `@` and so many characters."""
        return Span(self.file.source, self.offset, self.offset + 1 + length)

    def fills_line(self, length: int) -> bool:
        """Whether nothing but a bullet and punctuation stands beside it, so that it can only be meant as an import."""
        return bool(re.fullmatch(rf"{_BULLET}\W{{0,3}}", self.before)) and not re.search(r"\w", self.after[length:])

    def heads_line(self) -> bool:
        """Whether at most a bullet and a label stand before it."""
        return bool(re.fullmatch(rf"{_BULLET}{_LABEL}\W{{0,3}}", self.before))


class Miss(NamedTuple):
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


def idle_mentions(file: InstructionFile, library: Library) -> Iterator[Mention]:
    """Each `@` that does not lead to a file which can be imported."""
    text, files = file.source.text, library.files
    targets = (each for each in file.imports if library.find(each.target))
    working = {each.offset for each in targets if files.kind(each.target) == FILE and can_be_imported(each.target)}
    for offset in file.at_offsets:
        if offset not in working:
            line = file.source.line_at(offset)
            before, after = text[max(offset - _REACH, line.start) : offset], text[offset + 1 : min(offset + _REACH, line.end)]
            yield Mention(file, offset, before, after.rstrip())


def miss_of(mention: Mention, library: Library) -> Miss | None:
    """None unless the text names a file or a folder in the repository, in a way that looks meant to import it."""
    reading = next(_readings(mention, library), None)
    if not reading or not _is_meant_as_import(mention, reading):
        return None
    span, meant = mention.span(reading.end), reading.meant
    is_certain = mention.fills_line(reading.end) and mention.setting is not Setting.CODE_SPAN
    if library.files.kind(meant) == FOLDER:
        what = "a pattern" if "*" in reading.written else "a folder"
        return Miss(span, meant, f"{what} imports nothing", "give each file an import of its own", False)
    if not can_be_imported(meant):
        cause = f"a {code('.' + extension_of(meant))} file cannot be imported"
        return Miss(
            span, meant, cause, "drop the `@` and tell the model to read it, or link a `.md` name to it", is_certain
        )
    if fault := _fault_of_place(mention):
        return Miss(span, meant, *fault, is_certain)
    proper = _spelled(paths.relative(meant, mention.file.folder))
    if flaw := _fault_of_path(mention, reading):
        is_whole = not mention.after[reading.end : reading.end + 1].strip()
        is_certain = is_certain and span.text.lower() != proper.lower()
        return Miss(span, meant, flaw, f"write {code(proper)}", is_certain, proper if is_whole else None)
    if tail := mention.word[reading.end :] or mention.after[reading.end : reading.end + 1].strip():
        cause = f"the {code(tail[0])} after it counts as part of the path"
        return Miss(span, meant, cause, "put a space after the path", is_certain)
    cause = "Markdown takes part of the path for emphasis"
    return Miss(span, meant, cause, "make the import an item of a list, where the raw text is searched", is_certain)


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
    folder = file.folder
    while paths.is_within(folder, library.boundary or file.folder):
        yield folder
        folder = paths.parent(folder)
    yield library.files.real(paths.parent(file.path))  # Where a link to it lies.


def _is_meant_as_import(mention: Mention, reading: _Reading) -> bool:
    """Packages, path aliases, decorators and people have an `@` too, and may share a name with a file."""
    written, files = reading.written, mention.file.document.scope.files
    fills_line = mention.fills_line(reading.end)
    is_markdown = reading.meant.lower().endswith(".md")
    if mention.after[:1].isspace() and not fills_line:
        return False
    if files.kind(reading.meant) == FOLDER:
        holds_notes = any(name.endswith(".md") for name in files.entries(reading.meant))
        is_path = (
            holds_notes and ((fills_line and not mention.before.strip()) or "/" in written[1:]) and written[0] != "/"
        )
    elif written.startswith("/"):
        is_path = is_markdown or fills_line
    else:
        is_path = "/" in written or "." in written or written.isupper() or (fills_line and not mention.before.strip())
    if not is_path or (re.search(r"[A-Za-z0-9]\Z", mention.before) and not is_markdown):
        return False
    if mention.setting in (Setting.CODE_SPAN, Setting.INDENTED_CODE):
        return fills_line and is_markdown
    return mention.setting in (Setting.TEXT, Setting.HTML_BLOCK)


def _fault_of_place(mention: Mention) -> tuple[str, str] | None:
    """The cause and the remedy."""
    if mention.setting is Setting.HTML_BLOCK:
        return "it stands in an HTML block, which runs to the next blank line", "put a blank line above it"
    if mention.setting is Setting.INDENTED_CODE:
        return "its indent makes it a block of code", "remove the indent"
    if mention.setting is Setting.CODE_SPAN:
        return (
            "it stands between backticks",
            "remove the backticks, or the `@` if the file is to be read only when needed",
        )
    is_seen = any(offset == mention.offset for offset, _ in mention.file.at_signs.words)
    if not is_seen and mention.word and mention.before[-1:].strip():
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
        return (
            "the letter case differs, which counts on Linux"
            if len(named) == len(reading.meant)
            else "no `.md` is added"
        )
    return None


def _spelled(relative: str) -> str:
    word = relative.replace(" ", "\\ ")
    return f"@{word}" if written_path(word) else f"@./{word}"


def lost_target(mention: Mention, library: Library) -> tuple[Span, str] | None:
    """The word and its path, if it is plainly an import of a file that is not there or lies outside the repository."""
    path = written_path(mention.word.rstrip("*_")) or ""
    folder = library.find(paths.join(mention.file.folder, path.partition("/")[0])) if "/" in path[1:] else None
    is_local = path.startswith(("./", "../", "~/")) or (folder is not None and not path.startswith("/"))
    is_markdown = path.lower().endswith(".md")
    is_code = extension_of(path) in (
        "js",
        "jsx",
        "ts",
        "tsx",
        "mjs",
        "vue",
        "svelte",
        "css",
        "scss",
    )  # Or a path alias.
    is_file = is_markdown or (
        is_local and extension_of(path) and can_be_imported(path) and (not is_code or mention.fills_line(len(path)))
    )
    if not is_file or re.search(r"[<{*$\[]|path/to/|\.\.\.", path):
        return None
    is_package = not is_local and path.count("/") == 2 and paths.name(path)[:-3].isupper() and not mention.heads_line()
    target = mention.file.locate(path)
    if is_package or library.find(target) or not any(each == mention.offset for each, _ in mention.file.at_signs.words):
        return None
    return mention.span(len(path.replace(" ", "\\ "))), target
