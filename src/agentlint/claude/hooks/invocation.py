"""A command handler's line, and the scripts that it starts."""

import re
from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from agentlint import paths
from agentlint.claude import facts, kinds
from agentlint.claude.hooks.code import Code, readers
from agentlint.claude.launch import is_interpreter, is_script, program
from agentlint.claude.layout.projects import Project
from agentlint.source import Source, Span
from agentlint.syntax.node import Node
from agentlint.syntax.shell import Command

if TYPE_CHECKING:
    from agentlint.claude.hooks.handler import Handler

PROJECT, PLUGIN = "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT"
_ANCHORED = rf"\$(?:({PROJECT}|{PLUGIN})|\{{({PROJECT}|{PLUGIN})\}}|\{{({PROJECT}):-[^}}]*\}})(?:/+|$)"
_HARMLESS_FLAGS = r"-[uBEIsOxe]{1,3}|run|--(script|quiet|no-project|no-warnings)"
_CONDITIONAL = frozenset({"if_statement", "case_statement", "function_definition", "for_statement"})


class Launch(NamedTuple):
    """A script that a command starts."""

    anchor: str
    """The variable from which its path starts. Empty for the working directory."""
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

    @cached_property
    def line(self) -> Code | None:
        """The command as a shell reads it. None in exec form."""
        return None if self.is_exec else readers.read(self.text, "shell", partial(locate, self.node))

    @property
    def commands(self) -> list[Command]:
        return self.line.shell.commands if self.line and self.line.shell and not self.line.shell.errors else []

    @cached_property
    def launches(self) -> list[Launch]:
        if self.is_exec:
            index, interpreter = _script_among([word.value for word in self.words])
            found = _anchored(self.words[index].value, ("", "")) if index is not None else None
            return [Launch(*found, interpreter, self.words[index or 0], None)] if found else []
        return list(self._in_shell())

    def _in_shell(self) -> Iterator[Launch]:
        folder: tuple[str, str] | None = ("", "")
        is_tested = False
        for command in self.commands:
            # A `$` that single quotes keep literal names no variable.
            words = [word.value if word.computed else word.value.replace("$", "$$") for word in command.words]
            if command.name in ("cd", "pushd"):
                folder = _anchored(words[-1], folder) if len(words) > 1 else None
                continue
            is_tested = is_tested or command.name in ("[", "[[", "test", "command", "which", "chmod")
            index, interpreter = _script_among(words)
            if index is not None and (found := _anchored(words[index], folder)):
                if "/" not in words[index] and not interpreter:
                    found = "", words[index]
                is_optional = (
                    is_tested or "||" in (command.before, command.after) or bool(_CONDITIONAL & command.within)
                )
                yield Launch(*found, interpreter, self.node, command, is_optional)

    def folder(self, anchor: str) -> str | None:
        """Where paths with an anchor start. None where that is not in the repository."""
        owner, scope = self.owner, self.owner.scope
        if anchor != PLUGIN:
            return scope.root if isinstance(scope, Project) and not scope.is_home else None
        if owner.plugin:
            return owner.plugin.root
        is_skill = owner.document.kind is kinds.SKILL and not scope.is_collection
        return paths.parent(owner.document.path) if is_skill else None

    def path(self, launch: Launch) -> str | None:
        folder = None if launch.is_on_path else self.folder(launch.anchor)
        path = paths.join(folder, launch.relative) if folder else None
        return path if path and self.owner.scope.may_read(self.owner.scope.files.real(path)) else None

    def source(self, launch: Launch) -> Source | None:
        path = self.path(launch)
        return self.owner.scope.read(path) if path else None

    def script(self, launch: Launch) -> Code | None:
        source = self.source(launch)
        return readers.script(self.owner.scope, source, launch.interpreter) if source else None

    @cached_property
    def codes(self) -> list[Code]:
        """The line, the code that it hands to `bash -c` and the like, and its scripts."""
        found = [self.line, *self._embedded(), *map(self.script, self.launches)]
        return [code for code in dict.fromkeys(found) if code]

    def _embedded(self) -> Iterator[Code]:
        lines = [[(word.literal, self.node) for word in each.words] for each in self.commands if len(each.words) > 2]
        for words in [[(word.value, word) for word in self.words]] if self.is_exec else lines:
            if len(words) > 2:
                (name, _), (flag, _), (text, node) = words[:3]
                language = facts.load("hooks")["interpreters"].get(program(name or ""))
                if language and text and flag in (("-e",) if language == "javascript" else ("-c", "-lc")):
                    yield readers.read(text, language, partial(_locate_within, node, text))


def _locate_within(node: Node, text: str, start: int, end: int) -> Span:
    offset = node.value.find(text)
    return locate(node, offset + start, offset + end) if offset >= 0 else node.span


def _script_among(words: list[str]) -> tuple[int | None, str]:
    """Which word of a command names a script, and the interpreter before it."""
    interpreter = ""
    for index, word in enumerate(words):
        name = program(word)
        if is_interpreter(word):
            interpreter = name
        elif not (re.fullmatch(_HARMLESS_FLAGS, word) if interpreter else name in ("exec", "env", "npx")):
            return (index if is_script(word) or "/" in word else None), interpreter
    return None, ""


def _anchored(word: str, folder: tuple[str, str] | None) -> tuple[str, str] | None:
    """The anchor of a path and the way from there, given the working directory. None where that is not written out."""
    if match := re.match(_ANCHORED, word):
        folder, word = (match[1] or match[2] or match[3], ""), word[match.end() :]
    if folder is None or re.search(r"^[-/~]|[$`*?{%\\:\"'\n\0]", word):
        return None
    return folder[0], f"{folder[1]}/{word}" if folder[1] else word
