"""A command handler's line, and the scripts that it starts."""

import re
from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from agentlint import paths
from agentlint.claude import facts, kinds
from agentlint.claude.hooks.code import Code, readers
from agentlint.claude.launch import is_interpreter, is_script, program
from agentlint.claude.layout.projects import Project, UserFolder
from agentlint.source import Source, Span
from agentlint.syntax.node import Node
from agentlint.syntax.shell import Command, Word

if TYPE_CHECKING:
    from agentlint.claude.hooks.handler import Handler

PROJECT, PLUGIN = "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT"
HOME, CONFIG = "HOME", "CLAUDE_CONFIG_DIR"
REPOSITORY, ABSOLUTE = "(the repository)", "/"
_VARIABLES = f"{PROJECT}|{PLUGIN}|{HOME}|{CONFIG}"
_BRACED = rf"\{{({_VARIABLES})(?::?-(?:[^{{}}]|\{{\w+\}})*)?\}}"
_ANCHORED = rf"\$(?:({_VARIABLES})|{_BRACED}|\(git rev-parse --show-toplevel[^()]*\))(?:/+|$)"
# How a path leads into `~/.claude`, for which a copy in a dotfiles repository stands.
_IN_USER_FOLDER = {HOME: r"\.claude/", ABSOLUTE: r"(Users|home)/[^/]+/\.claude/"}
_HARMLESS_FLAGS = r"-[uBEIsOxe]{1,3}|run|--(script|quiet|no-project|no-warnings)"
_WRAPPERS = r"(/usr/bin/)?env|exec|npx|bunx|pnpm|poetry|pipenv|run|timeout|\d+s?|[A-Z_]+=[^/]*"
_CONDITIONAL = frozenset({"if_statement", "case_statement", "function_definition", "for_statement"})


class Launch(NamedTuple):
    """A script that a command starts."""

    anchor: str
    """The variable from which its path starts, `REPOSITORY` or `ABSOLUTE`. Empty for the working directory."""
    relative: str
    interpreter: str
    """Empty where it is started directly."""
    node: Node
    command: Command | None
    """None in exec form."""
    is_optional: bool = False
    """Whether the command provides for its absence."""

    @property
    def span(self) -> Span:
        return self.node.extent.find(self.relative)

    @property
    def is_on_path(self) -> bool:
        """Whether it is a bare name, which is looked up on PATH."""
        return not (self.anchor or self.interpreter or "/" in self.relative)


def locate(node: Node, start: int, end: int) -> Span:
    """A stretch of a string's value, in its file."""
    part = re.split(r"""(?<=.)["'\\\n]""", node.value[start:end].lstrip("\"'"))[0]
    return node.span_of(part, start)


class Invocation:
    def __init__(self, handler: "Handler") -> None:
        self.owner = handler.owner
        self.node = handler.node["command"]
        self.text: str = self.node.value
        self.is_exec = bool(handler.node["args"])
        """With `args`, even an empty list, there is no shell."""
        self.words = [self.node, *handler.node["args"].items]
        self._sources: dict[tuple[str, str, str], Source | None] = {}

    @cached_property
    def line(self) -> Code | None:
        """The command as a shell reads it. None in exec form."""
        return None if self.is_exec else readers.read(self.text, "shell", partial(locate, self.node), readers.LINE)

    @property
    def commands(self) -> list[Command]:
        return self.line.shell.commands if self.line and self.line.shell and not self.line.shell.errors else []

    @cached_property
    def launches(self) -> list[Launch]:
        if self.is_exec:
            index, interpreter = _script_among([word.value for word in self.words])
            found = _anchored(self.words[index].value, ("", "")) if index is not None else None
            if found and found[0] in (HOME, CONFIG, REPOSITORY):  # Only a shell expands these.
                return []
            return [Launch(*found, interpreter, self.words[index or 0], None)] if found else []
        return list(self._in_shell())

    def _in_shell(self) -> Iterator[Launch]:
        folder: tuple[str, str] | None = ("", "")
        is_tested = False
        for command in self.commands:
            words = [_as_path(word) for word in command.words]
            if command.name in ("cd", "pushd"):
                folder = _anchored(words[-1], folder) if len(words) > 1 else None
                continue
            is_tested = is_tested or command.name in ("[", "[[", "test", "command", "which", "chmod")
            index, interpreter = _script_among(words)
            if index is not None and (found := _anchored(words[index], folder)):
                if "/" not in words[index] and not interpreter:
                    found = "", words[index]
                is_optional = (
                    is_tested
                    or "||" in (command.before, command.after)
                    or bool(_CONDITIONAL & command.within)
                    or found[0] == REPOSITORY
                )
                yield Launch(*found, interpreter, self.node, command, is_optional)

    @property
    def handed_on(self) -> Iterator[Launch]:
        """The scripts of the plugin or the project that a runner among `launches` gets as its first argument."""
        for launch in self.launches:
            words = [_as_path(word) for word in launch.command.words] if launch.command else []
            for word in words[(_script_among(words)[0] or 0) + 1 :][:1]:
                if is_script(word) and (found := _anchored(word, None)) and found[0] in (PROJECT, PLUGIN):
                    yield launch._replace(anchor=found[0], relative=found[1], interpreter="")

    def folder(self, anchor: str) -> str | None:
        """Where paths with an anchor start. None where that is not at hand."""
        owner, scope, user = self.owner, self.owner.scope, self.owner.user_folder
        if anchor in (HOME, ABSOLUTE):
            return {HOME: scope.workspace.home, ABSOLUTE: "/"}[anchor] if user and user.is_private else None
        if anchor == CONFIG:
            return user.claude_folder if user else None
        if anchor != PLUGIN:
            is_project = isinstance(scope, Project) and (not scope.is_home or is_also_a_project(scope))
            folder = scope.boundary if anchor == REPOSITORY else scope.root
            return folder if is_project else None
        if owner.plugin:
            return owner.plugin.root
        is_skill = owner.document.kind is kinds.SKILL and not scope.is_collection
        return paths.parent(owner.document.path) if is_skill else None

    def path(self, launch: Launch) -> str | None:
        folder, relative = None if launch.is_on_path else self.folder(launch.anchor), launch.relative
        user = self.owner.user_folder
        if not folder and user and (inside := re.match(_IN_USER_FOLDER.get(launch.anchor, "(?!)"), relative)):
            folder, relative = user.claude_folder, relative[inside.end() :]
        path = paths.join(folder, relative) if folder else None
        return path if path and self.owner.scope.may_read(self.owner.scope.files.real(path)) else None

    def source(self, launch: Launch) -> Source | None:
        key = launch.anchor, launch.relative, launch.interpreter
        if key not in self._sources:
            path = self.path(launch)
            self._sources[key] = self.owner.scope.read(path) if path else None
        return self._sources[key]

    def file_at(self, word: Word) -> Source | None:
        """The file of the project or the plugin that a word of shell code names."""
        found = _anchored(_as_path(word), ("", ""))
        is_shared = found and found[0] in ("", PROJECT, PLUGIN)
        return self.source(Launch(*found, "cat", self.node, None)) if found and is_shared else None

    def script(self, launch: Launch) -> Code | None:
        source = self.source(launch)
        return readers.script(self.owner.scope, source, launch.interpreter) if source else None

    @cached_property
    def codes(self) -> list[Code]:
        """The line, the code that it hands to `bash -c` and the like, and its scripts."""
        return list(self._starters)

    @cached_property
    def _starters(self) -> dict[Code, Command | None]:
        """Each piece of code, and the command of the line that starts it."""
        found = [(self.line, None), *self._embedded(), *((self.script(each), each.command) for each in self.launches)]
        return {code: command for code, command in found if code}

    def is_heard(self, code: Code) -> bool:
        """Whether the line leaves the code's stdout and stderr to Claude Code, each in its own stream."""
        command = self._starters[code]
        if not command:
            return True
        if command.after in ("|", "|&", "&") or "command_substitution" in command.within:
            return False
        outputs = (each for each in command.redirects if ">" in each.operator)
        return all(each.descriptor == "2" and each.operator != ">&" for each in outputs)

    def _embedded(self) -> Iterator[tuple[Code, Command | None]]:
        lines: list[tuple[list[tuple[str | None, Node]], Command | None]] = [
            ([(word.literal, self.node) for word in each.words[:3]], each) for each in self.commands
        ]
        if self.is_exec:
            lines = [([(word.value, word) for word in self.words], None)]
        for words, command in lines:
            if len(words) > 2:
                (name, _), (flag, _), (text, node) = words[:3]
                language = facts.load("hooks")["interpreters"].get(program(name or ""))
                if language and text and flag in (("-e",) if language == "javascript" else ("-c", "-lc")):
                    yield readers.read(text, language, partial(_locate_within, node, text)), command


def is_also_a_project(user: Project) -> bool:
    """Whether a copy of someone's `~/.claude` also loads for whoever opens its repository."""
    return isinstance(user, UserFolder) and not user.is_private and user.claude_folder == f"{user.root}/.claude"


def _as_path(word: Word) -> str:
    """A `~` without quotes is the home folder, and a `$` that single quotes keep literal names no variable."""
    text = word.value if word.computed else word.value.replace("$", "$$")
    return f"${HOME}{text[1:]}" if word.text.startswith("~/") else text


def _locate_within(node: Node, text: str, start: int, end: int) -> Span:
    offset = node.value.find(text)
    return locate(node, offset + start, offset + end) if offset >= 0 else node.span


def _script_among(words: list[str]) -> tuple[int | None, str]:
    """Which word of a command names a script, and the interpreter before it."""
    interpreter = ""
    for index, word in enumerate(words):
        if is_interpreter(word):
            interpreter = program(word)
        elif not (re.fullmatch(_HARMLESS_FLAGS, word) if interpreter else re.fullmatch(_WRAPPERS, word)):
            return (index if is_script(word) or "/" in word else None), interpreter
    return None, ""


def _anchored(word: str, folder: tuple[str, str] | None) -> tuple[str, str] | None:
    """The anchor of a path and the way from there, given the working directory. None where that is not written out."""
    if match := re.match(_ANCHORED, word):
        folder, word = (match[1] or match[2] or REPOSITORY, ""), word[match.end() :]
    elif word.startswith("/"):
        folder, word = (ABSOLUTE, ""), word.lstrip("/")
    if folder is None or re.search(r"^[-/~]|[$`*?{%\\:\"'\n\0]", word):
        return None
    return folder[0], f"{folder[1]}/{word}" if folder[1] else word
