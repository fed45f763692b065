"""Chooses the reader for a piece of code. A script is read once, however many hooks run it."""

from collections.abc import Callable
from copy import copy
from functools import lru_cache, partial
from importlib import import_module

from agentlint.claude import facts
from agentlint.claude.hooks.code.parts import Code
from agentlint.claude.launch import program
from agentlint.keeping import kept
from agentlint.project.scope import Scope
from agentlint.source import Source, Span
from agentlint.syntax.shell import shebang

LINE = "(command line)"
MAX_LENGTH = 200_000
"""A longer script is a bundle, in which nothing can be told apart."""


def read(text: str, language: str, span: Callable[[int, int], Span], runner: str = "") -> Code:
    """`runner` is the interpreter, or `LINE` for a handler's `command`."""
    code = copy(_read(text, language, runner))
    code.span = span
    return code


@lru_cache(maxsize=64)
def _read(text: str, language: str, runner: str) -> Code:
    """Handlers often share a command, and plugins a script."""
    code = Code(text if len(text) <= MAX_LENGTH else "", language)
    code.is_line, code.is_posix = runner == LINE, runner in (LINE, "sh", "dash")
    code.is_too_large = len(text) > MAX_LENGTH
    if language and code.text:
        import_module(f"agentlint.claude.hooks.code.{language}").read(code)
        import_module("agentlint.claude.hooks.code.following").follow(code)
    else:
        code.is_partial = True
    return code


def script(scope: Scope, source: Source, interpreter: str) -> Code:
    """`interpreter` is empty where the script is started directly."""
    known, runner = facts.load("hooks"), interpreter or own_interpreter(source)
    language = known["interpreters"].get(runner, known["extensions"].get(source.path.rpartition(".")[2], ""))
    scripts, key = _scripts(scope), (source.path, language, runner)
    if key not in scripts:
        scripts[key] = read(source.text, language, partial(Span, source), runner)
    return scripts[key]


@kept
def _scripts(_: Scope) -> dict[tuple[str, str, str], Code]:
    return {}


def own_interpreter(source: Source) -> str:
    """The program that runs a script which is started directly."""
    return program(shebang(source.text))
