"""A file's code without its comments and blank lines. What cannot be told from code stays in."""

import json
import re
import warnings
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from agentlint import paths
from agentlint.syntax.shell import Command, Script, shebang

if TYPE_CHECKING:
    import ast

Stretch = tuple[int, int]

REMEMBERED = 1024
"""Most files are the same in both states, so what is worked out is kept for so many."""
_MAX_PARSED = 200_000
_LANGUAGES = {
    "shell": "sh bash dash zsh ksh bats",
    "python": "py python uv",
    "javascript": "js mjs cjs jsx ts mts cts tsx node bun deno",
    "script": "rb ruby pl pm perl ps1 psm1 pwsh powershell fish",
    "other": "php lua go rs swift java kts exs awk jq sed bat cmd rego mk",
}
_LANGUAGE_OF = {name: language for language, names in _LANGUAGES.items() for name in names.split()}
_JAVASCRIPT_PIECE = (
    r"""(?s)"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|(?P<template>`(?:[^`\\]++|\\.)*+`)"""
    r"|(?P<comment>//[^\n]*+|/\*.*?(?:\*/|\Z))"
)
# With one of these, what looks like a comment could be code if a regular expression had misled the reading.
_JAVASCRIPT_DOUBT = r"\$\{|\*/.|\r.|\xe2\x80[\xa8\xa9]"
_SCRIPT_PIECE = (
    r"""(?m)(?P<comment>^[ \t]*+#(?![!>]|(?i:requires))[^\n]*+)"""
    r"""|<<[~-]?['"]?(?P<end>[A-Z_]++)(?s:.*?)(?:^[ \t]*+(?P=end)$|\Z)"""
    r"""|"(?:[^"\\]++|\\[\s\S]?)*+"?|'(?:[^'\\]++|\\[\s\S]?)*+'?|#[^\n]*+"""
)
_SHOWING = r"(?:echo|printf(?! -v)|cat|head|tail|wc|ls|git (?:log|diff|status|blame)) "
# Within any other node, something may read what a command prints.
_PASSING_ON = {"program", "if_statement", "elif_clause", "else_clause", "case_statement", "case_item"}


class Bare(NamedTuple):
    text: str
    language: str
    """Empty for data."""
    commands: frozenset[str] = frozenset()
    """In shell, the programs that it starts."""
    working_text: str | None = None
    """In shell, the text less the commands that only print."""


def language_of(word: str) -> str:
    """By an interpreter's name or a file's ending. Empty if it names neither."""
    return _LANGUAGE_OF.get(word.removesuffix(".exe").rstrip("0123456789."), _LANGUAGE_OF.get(word, ""))


def ending(path: str) -> str:
    _, dot, letters = paths.name(path).rpartition(".")
    return letters.lower() if dot else ""


@lru_cache(maxsize=REMEMBERED)
def bare(file_ending: str, data: bytes, language: str = "") -> Bare:
    """`language` is that of the interpreter that is given the file, if one is."""
    text = data.decode("latin-1")  # One character for each byte, so that no two files read alike.
    language = language or language_of(shebang(text)) or language_of(file_ending) or ("other" if shebang(text) else "")
    if len(text) > _MAX_PARSED:
        return Bare(text, language)
    if language == "shell":
        return _shell(text)
    if language == "python":
        return Bare(_python(text, data), language)
    if language in ("javascript", "script") and "#!" not in text[:5]:  # Only a `#!` line minds these.
        text = text.removeprefix("\xef\xbb\xbf").replace("\r\n", "\n")
    if language == "javascript":
        return Bare(_javascript(text), language)
    if language == "script":
        return Bare(_script(text), language)
    if file_ending in ("yaml", "yml", "toml", "mk"):
        return Bare(_indented(text), language)
    return Bare(_json(text) if file_ending == "json" else text, language)


def printing(script: Script) -> list[Command]:
    """The commands that show a text or a file to the user or the model, and to no other command."""
    is_piped = bytearray(len(script.text) + 1)
    for start, end in (node.byte_range for node in script.nodes("pipeline")):
        is_piped[start:end] = b"\1" * (end - start)

    def only_prints(command: Command) -> bool:
        written = "".join(f"{word.text} " for word in command.words)
        targets = {each.target.value for each in command.redirects if each.target and ">" in each.operator}
        return (
            bool(re.match(_SHOWING, written))
            and not re.search(r"[$<]\(|`", written)
            and command.within <= _PASSING_ON
            and not is_piped[command.start]
            and "|" not in command.after.replace("||", "")
            and targets <= {"1", "2", "/dev/null"}
        )

    return [] if script.errors else list(filter(only_prints, script.commands))


def working_text(script: Script) -> str:
    characters = list(script.text)
    for word in (word for command in printing(script) for word in command.words):
        characters[word.start : word.end] = " " * (word.end - word.start)
    return "".join(characters)


def commands_in(script: Script) -> frozenset[str]:
    """The programs that it starts, as written, apart from its own functions."""
    names = (node.child_by_field_name("name") for node in script.nodes("function_definition"))
    own = {script.token(name).text for name in names if name}
    return frozenset(command.words[0].value for command in script.commands if command.words) - own


def _shell(text: str) -> Bare:
    script = Script(text)
    if script.errors:
        return Bare(text, "shell", commands_in(script))
    comments = (node.byte_range for node in script.nodes("comment"))
    certain = [
        (start, end)
        for start, end in comments
        if re.search(r"(?:^|(?<!\\)[ \t\n;])\Z", text[max(start - 2, 0) : start])
    ]
    quoted = [node.byte_range for node in script.nodes("string", "raw_string", "ansi_c_string", "heredoc_redirect")]
    code = _without(text, certain, quoted)
    return Bare(code, "shell", commands_in(script), working_text(Script(code)))


def _script(text: str) -> str:
    """Ruby, Perl, PowerShell and fish. `#{` is code within a string, which a regular expression may have hidden."""
    pieces = list(re.finditer(_SCRIPT_PIECE, text))
    comments = [piece.span() for piece in pieces if piece["comment"] and not re.search(r"#[{>]|\$\(", piece[0])]
    return _without(text, comments, [piece.span() for piece in pieces if not piece[0].lstrip().startswith("#")])


def _indented(text: str) -> str:
    """Where a text may span lines, only a comment in the first column is sure to be one."""
    if '"""' in text or "'''" in text:
        return text
    indent = "" if re.search(r"(?m)[|>][-+]?\r?$", text) else " *"
    return re.sub(rf"(?m)^(?<!\\\n)(?:{indent}#(?!!).*(?<!\\))?\r?\n", "", text)


def _javascript(text: str) -> str:
    comments, templates = [], []
    for piece in re.finditer(_JAVASCRIPT_PIECE, text):
        if piece["template"]:
            templates.append(piece.span())
        elif piece["comment"] and not re.search(_JAVASCRIPT_DOUBT, piece[0]):
            before = text[max(piece.start() - 500, 0) : piece.start()].rpartition("\n")[2]
            # After a slash it may lie in a regular expression.
            if "/" not in re.sub(r"""^(?:[^/"']|"[^"]*"|'[^']*')*+""", "", before) and len(before) < 500:
                comments.append(piece.span())
    return _without(text, comments, templates)


def _without(text: str, comments: Iterable[Stretch], quoted: Iterable[Stretch]) -> str:
    """Blank space at the ends of lines goes too, unless it is quoted or follows a backslash. A `#!` line stays."""
    characters = list(text)
    is_quoted = bytearray(len(text) + 1)
    for start, end in quoted:
        is_quoted[start:end] = b"\1" * (end - start)
    for start, end in comments:
        if not text.startswith("#!") or start > 0:
            characters[start:end] = re.sub(r"[^\n]", " ", text[start:end])
    lines: list[str] = []
    start = 0
    for line in "".join(characters).split("\n"):
        end = start + len(line)
        is_continued = bool(lines) and lines[-1].endswith("\\")
        if is_quoted[start] or is_quoted[end] or is_continued or line.rstrip(" \t").endswith("\\"):
            lines.append(line)
        elif start and line.startswith("#!"):  # Below the first line it starts nothing.
            lines.append(f" {line}")
        elif line.strip(" \t"):
            lines.append(line.strip(" \t"))
        start = end + 1
    return "\n".join(lines)


def _python(text: str, data: bytes) -> str:
    import ast

    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(data)
        if "__doc__" not in text:
            _drop_docstrings(tree)
        code = ast.unparse(tree)
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # It may be for a newer Python.
        return text
    # `uv run` installs what a `# /// script` block names.
    headers = re.findall(r"(?m)\A#!.*|^# /// .*(?:\n#(?! ///\r?$).*)*", text)
    return "\n".join([*headers, code])


def _drop_docstrings(tree: "ast.Module") -> None:
    import ast

    documented = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
    for node in ast.walk(tree):
        if isinstance(node, documented) and ast.get_docstring(node) is not None:
            del node.body[0]


def _json(text: str) -> str:
    try:
        return json.dumps(json.loads(text), ensure_ascii=False)
    except (ValueError, RecursionError):
        return text
