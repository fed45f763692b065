"""Reads the words of a shell script, and the texts that `echo` and `printf` make of them."""

import re
from typing import TYPE_CHECKING

from agentlint.claude.hooks.code import steps
from agentlint.claude.hooks.code.parts import Code
from agentlint.claude.hooks.code.steps import Step
from agentlint.claude.hooks.code.values import HOLE
from agentlint.syntax.shell import Redirect, Script, Word
from agentlint.syntax.shell.parts import read_word

if TYPE_CHECKING:
    from tree_sitter import Node

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\"}


class WordReader:
    def __init__(self, code: Code, script: Script) -> None:
        self.code = code
        self.script = script
        self.substitutions = {node.end_byte: node for node in script.nodes("command_substitution")}

    def substitution(self, node: "Node") -> Step:
        raise NotImplementedError

    def text_of(self, node: "Node") -> Step:
        return self.word(read_word(node, self.code.text))

    def pattern_of(self, node: "Node") -> Step:
        return self.pattern(read_word(node, self.code.text))

    def pattern(self, word: Word) -> Step:
        if word.computed or re.search(r"[?\[(|]", word.bare):
            return steps.Derived([self.word(word)])
        return re.sub(r"\*+", HOLE, word.value) if "*" in word.bare else word.value

    def word(self, word: Word) -> Step:
        if not word.computed:
            return _unescaped(word.value) if word.text.startswith("$'") else word.value
        parts: list[Step] = []
        rest = word.value
        for token in word.computed:
            before, _, rest = rest.partition(token.text)
            node = self.substitutions.get(token.end) if token.text.startswith(("$(", "`")) else None
            parts += before, self.substitution(node) if node else _expansion(token.text)
        return steps.Joined([*parts, rest])

    def here_document(self, redirect: Redirect) -> Step:
        if redirect.target and re.search(r"""["'\\]""", redirect.target.text):
            return redirect.body
        pieces = re.split(r"(\\[$`\\]|\$\w+|\$\{[^}\n]*\}|\$\(.*\)|`[^`\n]*`)", redirect.body)
        parts: list[Step] = list(pieces)
        parts[1::2] = [special[1] if special[0] == "\\" else _expansion(special) for special in pieces[1::2]]
        return steps.Joined(parts)

    def echo(self, words: list[Word]) -> Step:
        flags = "".join(word.value for word in words[:2] if re.fullmatch(r"-[neE]+", word.value))
        parts = [self.word(word) for word in words if not re.fullmatch(r"-[neE]+", word.value)]
        text = steps.Joined([piece for part in parts for piece in (part, " ")][:-1])
        return _with_escapes(text) if "e" in flags or self.code.is_posix else text

    def printf(self, words: list[Word]) -> Step:
        words = [word for word in words if word.value != "--"]
        if not words or words[0].computed:
            return steps.Joined([self.word(word) for word in words])
        values = [self.word(word) for word in words[1:]]
        parts: list[Step] = []
        for at, piece in enumerate(re.split(r"(%[-\d.]*[a-zA-Z%])", words[0].value)):
            if piece == "%%" or not at % 2:
                parts.append(_unescaped(piece).replace('\\"', '"'))
            else:
                value = values.pop(0) if values else ""
                parts.append(value if piece == "%s" else steps.Derived([value]))
        return steps.Joined(parts + values)


def _expansion(text: str) -> Step:
    if plain := re.fullmatch(r"\$(?:([\w@*?#]+)|\{([\w@*]+)\})", text):
        return steps.EnvVariable(plain[1] or plain[2])
    if defaulted := re.fullmatch(r"\$\{(\w+):?-([^$`\\]*)\}", text):
        return steps.Or(steps.EnvVariable(defaulted[1]), defaulted[2].strip("\"'"))
    return steps.Derived([steps.EnvVariable(name) for name in re.findall(r"\$\{?[#!]?(\w+)", text)])


def _unescaped(text: str) -> str:
    return re.sub(r"\\([ntr\\])", lambda match: _ESCAPES[match[1]], text)


def _with_escapes(step: Step) -> Step:
    if isinstance(step, steps.Joined):
        return steps.Joined([_with_escapes(part) for part in step.parts])
    return _unescaped(step) if isinstance(step, str) else step
