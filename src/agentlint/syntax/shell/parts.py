"""The pieces of a shell script, and how a word's quoting is undone."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from agentlint import paths

if TYPE_CHECKING:
    from tree_sitter import Node

EXPANSIONS = frozenset({"simple_expansion", "expansion"})
SUBSTITUTIONS = frozenset({"command_substitution", "process_substitution", "arithmetic_expansion"})


class Token(NamedTuple):
    text: str
    start: int
    end: int


class Word(NamedTuple):
    text: str  # As written.
    start: int
    end: int
    value: str  # Without quotes and escapes. Variables and substitutions stay as written.
    bare: str  # The characters that nothing quotes, to which globbing and brace expansion apply.
    computed: tuple[Token, ...]  # The variables and substitutions in it.

    @property
    def literal(self) -> str | None:
        """The value, unless part of it is only known when the command runs."""
        return None if self.computed else self.value

    @property
    def is_glob(self) -> bool:
        return "*" in self.bare or "?" in self.bare or "]" in self.bare.partition("[")[2]

    @property
    def has_braces(self) -> bool:
        """Whether bash makes several words of it, as of `{a,b}` and `{1..3}`."""
        inside = self.bare.partition("{")[2].rpartition("}")[0]
        return "," in inside or ".." in inside


class Assignment(NamedTuple):
    name: str
    value: Word | None  # None in `NAME=`, and for the variable of a `for` loop.
    start: int
    end: int


class Redirect(NamedTuple):
    operator: str  # `>`, `>>`, `>&`, `&>`, `<`, `<<`, `<<<` and so on.
    descriptor: str  # The `2` of `2>`, or empty.
    target: Word | None  # For a here-document, its delimiter.
    start: int
    end: int
    body: str = ""  # The text of a here-document.


class Expansion(NamedTuple):
    """One use of a variable."""

    name: str
    start: int
    end: int
    quoted: bool  # Safe from word splitting: in double quotes, a here-document, an assignment or `[[ ]]`.
    braced: bool
    operator: str  # The `:-` of `${NAME:-x}`, or empty.

    @property
    def defaulted(self) -> bool:
        """Whether it provides for the variable being unset."""
        return self.operator.lstrip(":") in ("-", "=", "+", "?")


class Command:
    """A simple command. `[ ]`, `[[ ]]`, `export` and a lone assignment (which has no words) count as such."""

    def __init__(self, node: Node, within: frozenset[str]) -> None:
        self.node = node
        self.start = node.start_byte
        self.end = node.end_byte
        self.within = within  # The types of the nodes around it, such as `if_statement` or `command_substitution`.
        self.words: list[Word] = []
        self.assignments: list[Assignment] = []
        self.redirects: list[Redirect] = []  # Its own, and those of the groups and loops around it.
        self.before = ""  # `&&`, `||`, `|`, `|&`, `;` or `&`. Empty at a line break and at either end of a group.
        self.after = ""

    @property
    def name(self) -> str | None:
        """The program, where it is written out."""
        return self.words[0].literal if self.words else None


def shebang(text: str) -> str:
    """The interpreter that a script names in its first line."""
    line = re.match(r"#!\s*(?:\S*/env\s+(?:-S\s+)?)?(\S+)", text[:200])
    return paths.name(line[1]) if line else ""


def read_word(node: Node, text: str) -> Word:
    start, end = node.byte_range
    if node.type == "word" and "\\" not in (plain := text[start:end]):
        return Word(plain, start, end, plain, plain, ())
    value: list[str] = []
    bare: list[str] = []
    computed: list[Token] = []
    stack = [node]
    while stack:
        part = stack.pop()
        written = text[part.start_byte : part.end_byte]
        if part.type in EXPANSIONS or part.type in SUBSTITUTIONS:
            value.append(written)
            computed.append(Token(written, part.start_byte, part.end_byte))
        elif part.type in ("raw_string", "ansi_c_string"):
            value.append(written.removeprefix("$")[1:-1])
        elif part.type == "string":
            position = part.start_byte + 1
            for child in part.named_children:
                if child.type != "string_content":
                    # The grammar counts blanks after the opening quote as part of the expansion.
                    inner = text[child.start_byte : child.end_byte].lstrip()
                    value += _unescape(text[position : child.end_byte - len(inner)]), inner
                    computed.append(Token(inner, child.end_byte - len(inner), child.end_byte))
                    position = child.end_byte
            value.append(_unescape(text[position : part.end_byte].removesuffix('"')))
        elif part.type in ("concatenation", "command_name", "translated_string", "variable_assignment"):
            stack += reversed(part.children)
        elif "\\" in written:
            value.append(re.sub(r"\\\n|\\(.)", r"\1", written))
            bare.append(re.sub(r"(?s)\\.", "", written))
        else:
            value.append(written)
            bare.append(written)
    return Word(text[start:end], start, end, "".join(value), "".join(bare), tuple(computed))


def _unescape(quoted: str) -> str:
    return re.sub(r'\\\n|\\([$`"\\])', r"\1", quoted) if "\\" in quoted else quoted
