"""The local files that a piece of code imports, starts or takes its settings from.

A path counts wherever the code names it, whatever is done with it. That finds too much sooner than too little.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from agentlint import paths
from agentlint.capabilities.programs import compiled
from agentlint.capabilities.programs.bare import Bare, bare, ending, language_of
from agentlint.capabilities.programs.mentions import (
    Mentions,
    appends,
    is_configured_by,
    lists,
    mentions_of,
    reads,
    sources,
)
from agentlint.capabilities.programs.tasks import files_of, task_code
from agentlint.keeping import kept
from agentlint.project.files import FILE, FOLDER, LINK
from agentlint.project.scope import Scope

_PROSE = ("md", "mdx", "rst", "html", "log", "jsonl", "lock", "png", "jpg", "gif", "svg", "mp3", "wav", "aiff", "ogg")
_JAVASCRIPT_ENDINGS = (".js", ".mjs", ".cjs", ".ts", ".tsx", ".json", "/index.js", "/index.ts")
# Hooks look at these to learn what sort of project it is, and they change with every dependency.
_MANIFESTS = ("package.json", "pyproject.toml", "tsconfig.json", "Cargo.toml", "go.mod", "composer.json", ".gitignore")


class Folders(NamedTuple):
    """Where the paths in a command start."""

    scope: Scope
    working: str | None = None
    """None where the command runs outside the repository."""
    variables: tuple[tuple[str, str], ...] = ()
    """Each variable that names a folder, with that folder."""
    own: str = ""
    """The folder of the set-up itself, in which data counts as part of the code that names it."""
    is_guard: bool = False
    """Whether data elsewhere counts too, since it may say what is blocked."""


class Part(NamedTuple):
    """A file to read."""

    path: str
    language: str = ""
    """That as which it is run, if an interpreter is given it."""
    tasks: tuple[str, ...] | None = None
    """For a task runner's file, the words that the runner is given."""


class Reader:
    """Reads each file once for one set of folders."""

    def __init__(self, folders: Folders) -> None:
        self.folders = folders
        self.scope = folders.scope
        self.files = folders.scope.files
        anchors = (folders.working, *(folder for _, folder in folders.variables), self.scope.root, folders.own)
        self._roots = [folder for folder in dict.fromkeys(anchors) if folder]
        self._read: dict[Part, Bare] = {}
        self._named: dict[tuple[Part, str], list[Part]] = {}

    def read(self, part: Part) -> Bare:
        if part not in self._read:
            self._read[part] = self._bare(part)
        return self._read[part]

    def _bare(self, part: Part) -> Bare:
        real = self.files.real(part.path)
        if self.scope.may_read(real):
            with suppress(OSError):
                data = self.files.read(real)
                if part.tasks is not None:
                    return task_code(paths.name(part.path), data, list(part.tasks))
                return bare(ending(part.path), data, part.language)
        return Bare(self.files.version(real), "unread")

    def reach(self, parts: Iterable[Part], start: str) -> list[Part]:
        """These and all that they lead to. `start` is the folder of the script that is run."""
        found = list(dict.fromkeys(parts))
        seen = set(found)
        for part in found:
            if (part, start) not in self._named:
                folder = paths.parent(self.files.real(part.path))
                code = self.read(part)
                built_with = compiled.sources_of(part.path, code, self.scope)
                self._named[part, start] = [*self.named_in(code, folder, start), *map(Part, built_with)]
            fresh = [each for each in self._named[part, start] if each not in seen]
            seen.update(fresh)
            found += fresh
        return found

    def named_in(self, code: Bare, folder: str, start: str) -> list[Part]:
        """What one piece of code names. `folder` is where it lies."""
        mentions = mentions_of(code)
        words = mentions.words
        roots = list(dict.fromkeys([folder, start, *self._roots]))
        # Code may put a path together, or add a folder to those that it imports from.
        inner = (path for word in words for path in self._places(word, [*roots, paths.parent(folder)]))
        named = [path for path in dict.fromkeys(inner) if self.files.kind(path) == FOLDER][:50]
        roots = list(dict.fromkeys([*roots, *named]))
        found = [part for word in words for part in self._files(word, code, folder, roots)]
        listed = (each for each in named if self._is_near(each, folder) and lists(code, each))
        found += (Part(path) for each in listed for path in self._code_in(each))
        found += self._tasks(mentions, roots)
        found += map(Part, self._modules(mentions.modules, folder, roots))
        return list(dict.fromkeys(found))

    def is_file(self, path: str) -> bool:
        """A link to the outside counts, whatever is there."""
        is_linked_out = self.files.entry(path) == LINK and not self.scope.may_read(self.files.real(path))
        return self.scope.may_read(path) and (self.files.kind(path) == FILE or is_linked_out)

    def is_code(self, path: str) -> bool:
        return bool(language_of(ending(path)) or (not ending(path) and self.read(Part(path)).language))

    def _code_in(self, folder: str) -> list[str]:
        names = sorted(self.files.entries(folder)) if self.scope.may_read(self.files.real(folder)) else []
        return [path for name in names if self.is_file(path := f"{folder}/{name}") and self.is_code(path)]

    def _places(self, word: str, roots: list[str]) -> Iterator[str]:
        """Where a word may lead. An absolute path may be that of a checkout somewhere else."""
        steps = word.lstrip("/").split("/")
        is_absolute = word.startswith("/") and len(steps) > 1
        for skipped in range(min(len(steps) - 1, 10) if is_absolute else 1):
            for root in roots:
                if steps[skipped] in (".", "..") or steps[skipped] in self.files.entries(root):
                    path = paths.join(root, "/".join(steps[skipped:]))
                    if self.scope.may_read(path):
                        yield path

    def _files(self, word: str, code: Bare, folder: str, roots: list[str]) -> Iterator[Part]:
        is_shown = word in mentions_of(code).shown
        if is_shown and not self.folders.is_guard and ending(word) != "json":  # What a hook prints is its answer.
            return
        if "*" in word:
            yield from self._matches(word, code, folder, roots)
            return
        is_sourced = code.language == "shell" and "/" not in word.strip("./") and ending(word) in ("", "env")
        for path in self._places(word, roots):
            if not self.is_file(path):
                continue
            if self.is_code(path):
                if not is_shown and self._may_run(path, code, folder):
                    yield Part(path)
            elif self._is_setting(path, word, code, folder):
                yield Part(path)
            elif (is_sourced or "/" in word) and sources(code, word):
                yield Part(path, "shell")
        if code.language == "javascript" and word.startswith(("./", "../")):
            stem = paths.join(folder, re.sub(r"\.[mc]?js$", "", word))
            files = (stem + each for each in ("", *_JAVASCRIPT_ENDINGS))
            yield from (Part(path) for path in files if self.is_file(path) and (self.is_code(path) or path != stem))
        elif code.language in ("script", "other"):
            endings = (".rb", ".pm", ".lua")
            yield from (Part(path) for each in endings if self.is_file(path := paths.join(folder, word + each)))

    def _may_run(self, path: str, code: Bare, folder: str) -> bool:
        """Hooks often name a project's source files, to guard them or to speak of them, and have no way to run them."""
        if language_of(ending(path)) not in mentions_of(code).cannot_run:
            return True
        return self._is_near(path, folder) or self.read(Part(path)).text.startswith("#!")

    def _matches(self, pattern: str, code: Bare, folder: str, roots: list[str]) -> Iterator[Part]:
        """The files that a glob or a name with a variable may stand for: those of the set-up, and those it may run."""
        above, slash, name = pattern.rpartition("/")
        if slash and "*" not in above and (above.strip("/.") or name.strip("*")):
            for parent in self._places(above or ".", roots):
                names = (each for each in sorted(self.files.entries(parent)) if fnmatchcase(each, name))
                for path in filter(self.is_file, (f"{parent}/{each}" for each in names)):
                    if self._is_near(path, folder):
                        is_used = ending(path) not in _PROSE and path not in self._documents
                    else:
                        may_run = mentions_of(code).runs_variables and above.strip("/.")
                        is_used = bool(may_run) and self.is_code(path) and self._may_run(path, code, folder)
                    if is_used:
                        yield Part(path)

    def _is_near(self, path: str, folder: str) -> bool:
        outermost = (self.scope.boundary, self.folders.working)
        return any(
            each and each not in outermost and paths.is_within(path, each) for each in (folder, self.folders.own)
        )

    def _is_setting(self, path: str, word: str, code: Bare, folder: str) -> bool:
        is_guard = self.folders.is_guard
        if path in self._documents:
            return False
        if ending(path) == "jsonl":  # Most often a log, which changes with every run.
            return is_guard and reads(code, word) and not appends(code, word)
        if ending(path) in _PROSE:
            is_beside = paths.parent(path) == folder and self._is_near(path, folder)
            return is_guard and is_beside and ending(path) == "md" and reads(code, word)
        if paths.name(path) in _MANIFESTS:
            return self._is_near(path, folder) and reads(code, word)
        if self._is_near(path, folder) or (is_guard and "/" in word.removeprefix("./")):
            return True
        return is_configured_by(code, word) or (is_guard and reads(code, word))

    @cached_property
    def _documents(self) -> set[str]:
        """These are compared for what they say."""
        return {document.path for document in self.scope.documents}

    def _tasks(self, mentions: Mentions, roots: list[str]) -> Iterator[Part]:
        """What a task runner would look up, in any folder in which it may be started."""
        for runner in dict.fromkeys(runner for runner, _ in mentions.tasks):
            names = files_of(runner)
            words = tuple(dict.fromkeys(word for own, words in mentions.tasks if own == runner for word in words))
            given = (path for word in mentions.words if paths.name(word) in names for path in self._places(word, roots))
            for path in (*(f"{root}/{name}" for root in roots for name in names), *given):
                if self.is_file(path) and self.read(part := Part(path, tasks=words)).text:
                    yield part

    def _modules(self, modules: list[str], folder: str, roots: list[str]) -> Iterator[str]:
        """The files of the Python modules that it imports or runs, with the packages on the way."""
        above = [folder]
        while len(above) < 5 and self.scope.may_read(paths.parent(above[-1])):
            above.append(paths.parent(above[-1]))
        search = list(dict.fromkeys([*roots, *above, *(f"{root}/src" for root in self._roots)]))
        for module in modules:
            level = len(module) - len(module.lstrip("."))
            for path in above[level - 1 : level] if level else search:
                for step in module.lstrip(".").split("."):
                    if not step and not level:
                        yield from self._code_in(path)
                    path = f"{path}/{step}"
                    yield from filter(self.is_file, (f"{path}.py", f"{path}/__init__.py"))


def reader_for(folders: Folders) -> Reader:
    readers = _readers(folders.scope)
    if folders not in readers:
        readers[folders] = Reader(folders)
    return readers[folders]


@kept
def _readers(_: Scope) -> dict[Folders, Reader]:
    return {}
