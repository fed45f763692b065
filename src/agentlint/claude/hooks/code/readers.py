"""Chooses the reader for a piece of code. A script is read once, however many hooks run it."""

import re
from collections.abc import Callable
from functools import partial
from importlib import import_module

from agentlint.claude import facts
from agentlint.claude.hooks.code.parts import Code
from agentlint.claude.launch import program
from agentlint.keeping import kept
from agentlint.project.scope import Scope
from agentlint.source import Source, Span

# A larger script is a bundle, in which nothing can be told apart.
_MAX_LENGTH = 200_000


def read(text: str, language: str, span: Callable[[int, int], Span]) -> Code:
    code = Code(text if len(text) <= _MAX_LENGTH else "", span)
    if language and code.text:
        import_module(f"agentlint.claude.hooks.code.{language}").read(code)
    else:
        code.is_partial = True
    return code


def script(scope: Scope, source: Source, interpreter: str) -> Code:
    """`interpreter` is empty where the script is started directly."""
    known = facts.load("hooks")
    by_extension = known["extensions"].get(source.path.rpartition(".")[2], "")
    language = known["interpreters"].get(interpreter or shebang(source), by_extension)
    scripts = _scripts(scope)
    if (source.path, language) not in scripts:
        scripts[source.path, language] = read(source.text, language, partial(Span, source))
    return scripts[source.path, language]


@kept
def _scripts(_: Scope) -> dict[tuple[str, str], Code]:
    return {}


def shebang(source: Source) -> str:
    """The interpreter that a script names in its first line."""
    line = re.match(r"#!\s*(?:\S*/env\s+(?:-S\s+)?)?(\S+)", source.text[:200])
    return program(line[1]) if line else ""
