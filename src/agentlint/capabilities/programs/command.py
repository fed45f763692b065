"""What a command line runs. Its quoting, and the way by which it names a script, are no part of that."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from agentlint import paths
from agentlint.capabilities.programs.bare import Bare, commands_in, ending, language_of, printing, working_text
from agentlint.capabilities.programs.following import Folders, Part, Reader, reader_for
from agentlint.capabilities.programs.mentions import addresses_in, mentions_of
from agentlint.keeping import kept
from agentlint.project.scope import Scope
from agentlint.syntax.shell import Command, Script, Word

_ANCHOR = r"\$(\w+)|\$\{(\w+)(?::?-[^}]*)?\}|(\$\(git rev-parse --show-toplevel\))"
_ENTRY_POINTS = {"javascript": r"(index|main)\.[mc]?[jt]s", "python": r"__main__\.py", "go": r".*(?<!_test)\.go"}


class Program(NamedTuple):
    key: Hashable
    """The same for two programs that do the same."""
    files: Mapping[str, str]
    """Each local file that it runs or leads to, with a digest of its code."""
    codes: Sequence[Bare]
    """The line, then those files."""
    is_anchored: bool = True
    """False if it names a script from the working directory, which may change."""
    sends: bool = False
    """Whether it is seen to use the network."""
    addresses: Sequence[str] = ()


def spelled(words: Iterable[str]) -> str:
    """The command line for a program and its arguments, in which only `${NAME}` is filled in."""
    return " ".join('"' + re.sub(r'(["\\`]|\$(?!\{[\w.:-]+\}))', r"\\\1", word) + '"' for word in words)


def program_of(line: str, folders: Folders) -> Program:
    known = _programs(folders.scope)
    if (line, folders) not in known:
        known[line, folders] = _CommandLine(line, reader_for(folders)).program()
    return known[line, folders]


def program_at(path: str, folders: Folders) -> Program:
    """A file that is started as it is."""
    reader = reader_for(folders)
    parts = reader.reach([Part(path)], paths.parent(path))
    return _program(reader, None, parts, [])


@kept
def _programs(_: Scope) -> dict[tuple[str, Folders], Program]:
    return {}


def _program(reader: Reader, shape: Hashable, parts: Sequence[Part], line: list[Bare], moved: int = 0) -> Program:
    """The first `moved` parts count by their code alone, and not by their names."""
    digests = [mentions_of(reader.read(part)).digest for part in parts]
    files: dict[str, str] = {}
    for part, digest in zip(parts, digests, strict=True):
        files[part.path] = files.get(part.path, "") + digest
    named = frozenset(zip((paths.name(part.path) for part in parts[moved:]), digests[moved:], strict=True))
    codes = [*line, *map(reader.read, parts)]
    senders = [code for code in codes if mentions_of(code).sends]
    addresses = addresses_in(code.text for code in (*line, *senders))
    return Program((shape, *digests[:moved], named), files, codes, sends=bool(senders), addresses=addresses)


class _CommandLine:
    def __init__(self, text: str, reader: Reader) -> None:
        self.text = text
        self.reader = reader
        self.script = Script(text)
        self.printing = set(printing(self.script))
        self.working = reader.folders.working
        self.has_moved = False
        self.is_anchored = True
        self.scripts: list[Part] = []
        self.entry_points: list[Part] = []
        self.outside: set[str] = set()
        """The programs that it starts and that are not in the repository."""

    def program(self) -> Program:
        shape = self.text if self.script.errors else tuple(self._tokens())
        commands = commands_in(self.script) if self.script.errors else frozenset(self.outside)
        text, working = (
            each.encode(errors="replace").decode("latin-1") for each in (self.text, working_text(self.script))
        )
        line = Bare(text, "shell", commands, working)
        scripts = list(dict.fromkeys(self.scripts))
        start = paths.parent(scripts[0].path) if scripts else self.working or self.reader.scope.root
        started = {part.path for part in scripts}
        named = self.entry_points + self.reader.named_in(line, self.working or self.reader.scope.root, start)
        parts = self.reader.reach([*scripts, *(part for part in named if part.path not in started)], start)
        return _program(self.reader, shape, parts, [line], len(scripts))._replace(is_anchored=self.is_anchored)

    def _tokens(self) -> Iterator[Hashable]:
        commands = self.script.commands
        skipped = self._way_home(commands)
        words: dict[int, tuple[int, Hashable]] = {}
        for command in commands[1:] if skipped else commands:
            words |= self._words(command)
        stack, done = [self.script.root], skipped
        while stack:
            node = stack.pop()
            if node.end_byte <= done or node.type == "comment":
                continue
            if node.type == "command":
                yield "\n"
            if node.parent and node.start_byte in words and words[node.start_byte][0] >= node.end_byte:
                done, token = words[node.start_byte]
                yield from () if token is None else [token]
            elif node.child_count and node.type not in ("string", "heredoc_body"):
                stack += reversed(node.children)
            else:
                yield self.script.token(node).text

    def _way_home(self, commands: Sequence[Command]) -> int:
        """Where the rest starts after a first `cd "$PROJECT" &&`, which only anchors it. 0 if there is none."""
        if len(commands) < 2 or commands[0].name != "cd" or commands[0].after != "&&" or len(commands[0].words) != 2:
            return 0
        if commands[0].start or not commands[0].words[1].computed or self._path(commands[0].words[1]) != self.working:
            return 0
        self.has_moved = True
        return self.text.index("&&", commands[0].end) + 2

    def _words(self, command: Command) -> dict[int, tuple[int, Hashable]]:
        """By where each word starts: where it ends, and what it stands for."""
        found: dict[int, tuple[int, Hashable]] = {}
        interpreter, is_local, is_printing = "", False, command in self.printing
        for index, word in enumerate(command.words):
            path = self._path(word) if index or "/" in word.value else None
            may_run = path and (not index or interpreter or (self.reader.is_code(path) and not is_printing))
            if path and may_run and self.reader.is_file(path):
                part = Part(path, language_of(interpreter))
                code = self.reader.read(part)
                can_start = index > 0 or code.language == "unread" or self.reader.files.is_executable(path)
                found[word.start] = word.end, (mentions_of(code).digest, ending(path), can_start)
                if index == 1 and re.match(rf"#!\S*/(env )?{re.escape(interpreter)}\n", code.text):  # As if by itself.
                    found[command.words[0].start] = command.words[0].end, None
                self.scripts.append(part)
                self.is_anchored &= self.has_moved or bool(word.computed)
                interpreter, is_local = "", is_local or not index or bool(interpreter)
                continue
            found[word.start] = word.end, (_plain(word), word.is_glob, word.has_braces, word.bare.startswith("~"))
            if path and all(each.value == "run" or each.value.startswith("-") for each in command.words[1:index]):
                self.entry_points += self._entry_points(path, paths.name(command.words[0].value))
            if not index and language_of(paths.name(word.value)) not in ("", "other"):
                interpreter = paths.name(word.value)
        if command.words and not is_local:
            self.outside.add(command.words[0].value)
        if command.name == "cd":
            self.working = self._path(command.words[-1])
            self.has_moved = bool(command.words[-1].computed)
        return found

    def _entry_points(self, path: str, interpreter: str) -> list[Part]:
        """What an interpreter runs when it is given a folder, or a script without its ending."""
        pattern = _ENTRY_POINTS.get(language_of(interpreter) if interpreter != "go" else "go")
        names = sorted(self.reader.files.entries(path)) if pattern and self.reader.scope.may_read(path) else []
        found = [Part(f"{path}/{name}") for name in names if re.fullmatch(str(pattern), name)]
        if language_of(interpreter) == "javascript":
            others = (Part(f"{path}.js"), Part(f"{path}/package.json", tasks=(".",)))
            found += (part for part in others if self.reader.is_file(part.path))
        return found

    def _path(self, word: Word) -> str | None:
        anchor = re.match(_ANCHOR, word.value) if word.computed else None
        folder, rest = self.working, word.value
        if anchor:
            variables = dict(self.reader.folders.variables)
            folder = self.reader.scope.boundary if anchor[3] else variables.get(anchor[1] or anchor[2])
            rest = word.value[anchor.end() :]
            if rest[:1] not in ("", "/"):
                return None
            rest = rest.lstrip("/")
        if not folder or len(word.computed) > bool(anchor) or rest.startswith(("/", "~", "-")) or "\0" in rest:
            return None
        return paths.join(folder, rest)


def _plain(word: Word) -> tuple[str, tuple[str, ...]]:
    """Its value, and which parts of that the shell works out."""

    def unbraced(text: str) -> str:
        return re.sub(r"\$\{(\w+)\}(?!\w)", r"$\1", text)

    return unbraced(word.value), tuple(unbraced(token.text) for token in word.computed)
